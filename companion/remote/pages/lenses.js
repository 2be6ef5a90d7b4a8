// Which rear lenses a phone has, and which one the players chose. Ids can change between visits, so a lens is kept by
// its label. Labels are in the phone's language, so their words are only ever a hint.

import { remember } from "/common.js";

const SIZE = { width: { ideal: 1920 }, height: { ideal: 1080 } };
const WIDE = /ultra/i;
const SEVERAL_LENSES = /dual|doble|doppi|doub|dubbel|dupla|tripl|desk view/i; // An iPhone switches these by itself.

const isRear = (device) => device.getCapabilities?.().facingMode?.includes("environment") ?? /back/i.test(device.label);
const isSame = (one, other) => one.label === other?.label && one.zoom === other?.zoom;

// The main lens first: an iPhone gives it the shortest label, and Android lists it last. Then any that is called wide.
async function rearCameras() {
  const all = await navigator.mediaDevices.enumerateDevices();
  const rear = all.filter((device) => device.kind === "videoinput" && device.label && isRear(device));
  const single = rear.filter(({ label }) => !SEVERAL_LENSES.test(label));
  const [main, ...others] = (single.length ? single : rear).reverse().sort((a, b) => a.label.length - b.label.length);
  return main ? [main, ...others.sort((a, b) => WIDE.test(b.label) - WIDE.test(a.label))] : [];
}

export class Lenses {
  constructor() {
    this.all = []; // Each has a label, and a zoom if it is the wide end of another.
    this.chosen = JSON.parse(remember("localStorage", "lens"));
    this.widestZoom = 1; // Of the main camera, which must be open to tell.
  }

  get index() {
    return this.all.findIndex((lens) => isSame(lens, this.chosen));
  }

  // Whether it is known that none is wider than the one in use.
  get isWidest() {
    return this.all.length < 2 || Boolean(this.chosen.zoom) || WIDE.test(this.chosen.label);
  }

  // Gives the chosen lens's stream. Most Androids open one camera at a time, so the last is let go first.
  async open() {
    this.track?.stop();
    let cameras = await rearCameras();
    if (!cameras.length) {
      // Until it has been allowed a camera, a page is told nothing about them.
      const any = await this.start({ facingMode: { ideal: "environment" } });
      if (!(cameras = await rearCameras()).length) return any;
      this.track.stop();
    }
    const camera = cameras.find(({ label }) => label === this.chosen?.label) ?? cameras[0];
    const stream = await this.start({ deviceId: { exact: camera.deviceId } });
    if (camera === cameras[0]) this.widestZoom = this.track.getCapabilities?.().zoom?.min ?? 1;
    this.all = cameras.map(({ label }) => ({ label }));
    if (this.widestZoom < 1) this.all.splice(1, 0, { label: cameras[0].label, zoom: this.widestZoom });
    if (this.index < 0) this.chosen = { label: camera.label };
    await this.control();
    return stream;
  }

  // Opens the next lens that will open, and keeps it for next time. Some that Android lists give no picture.
  async next() {
    const [lenses, from] = [this.all, this.index];
    for (let step = 1; ; step++) {
      this.chosen = lenses[(from + step) % lenses.length];
      try {
        const stream = await this.open();
        remember("localStorage", "lens", JSON.stringify(this.chosen));
        return stream;
      } catch (error) {
        if (step >= lenses.length) throw error;
      }
    }
  }

  // Each call replaces the last, so the zoom goes with every one. A camera that refuses stays as it was.
  async control(...controls) {
    const zoom = this.widestZoom < 1 && this.index < 2 ? [{ zoom: this.chosen.zoom ?? 1 }] : [];
    const advanced = [...zoom, ...controls];
    if (advanced.length) await this.track.applyConstraints({ advanced }).catch(() => {});
  }

  async start(which) {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...which, ...SIZE } });
    [this.track] = stream.getVideoTracks();
    return stream;
  }
}
