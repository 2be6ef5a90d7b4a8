// The rear camera's picture: opened again after a locked screen, in one orientation, with its white balance held.

import { jpegOf } from "/jpeg.js";
import { Lenses } from "/lenses.js";

const LONGEST_SIDE_PX = 3840;
const TURNING_MS = 800; // The video turns a moment after the screen does.
const LIGHT_CHANGE = 1.25; // The white balance is let go when red against blue has changed this many times over.

const screenAngle = () => window.orientation ?? screen.orientation?.angle ?? 0;

export class Lens {
  constructor(video) {
    this.video = video;
    this.canvas = document.createElement("canvas");
    this.angle = screenAngle();
    this.turnedAt = -Infinity;
    this.lenses = new Lenses();
    this.wantsNext = false; // Set it to change the lens between two pictures.
  }

  get track() {
    return this.lenses.track;
  }

  async open() {
    const { lenses, wantsNext } = this;
    [this.wantsNext, this.held] = [false, null];
    this.video.srcObject = await (wantsNext ? lenses.next() : lenses.open());
  }

  // Whether the video shows the table as it is now. A hidden page's video is frozen, and must not be sent.
  async isFilming() {
    if (document.hidden) return false;
    if (this.wantsNext || this.track.readyState === "ended") await this.open();
    if (this.video.paused) await this.video.play();
    if (this.angle !== screenAngle()) [this.angle, this.turnedAt] = [screenAngle(), performance.now()];
    return !this.track.muted && this.video.readyState >= 2 && performance.now() - this.turnedAt > TURNING_MS;
  }

  get videoSize() {
    return [this.video.videoWidth, this.video.videoHeight];
  }

  // A phone that lies flat turns its screen at a touch, and the video with it. These quarter turns, clockwise, bring
  // the video back to the same landscape picture however the screen is turned.
  get turns() {
    const [width, height] = this.videoSize;
    const toPhone = Math.round(this.angle / 90) + 4;
    const isUpright = toPhone % 2 ? width > height : height > width;
    return (toPhone - (isUpright ? 1 : 0)) % 4;
  }

  // From a point of the picture that is sent to the same point of the video, both as shares of their sides.
  inVideo([x, y]) {
    for (let turn = 0; turn < this.turns; turn++) [x, y] = [y, 1 - x];
    return [x, y];
  }

  jpeg() {
    const { canvas, turns } = this;
    const shrink = Math.min(1, LONGEST_SIDE_PX / Math.max(...this.videoSize));
    const [width, height] = this.videoSize.map((side) => Math.round(side * shrink));
    const [across, down] = turns % 2 ? [height, width] : [width, height];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const pen = canvas.getContext("2d", { alpha: false });
    pen.setTransform(1, 0, 0, 1, across / 2, down / 2);
    pen.rotate((turns * Math.PI) / 2);
    pen.drawImage(this.video, -width / 2, -height / 2, width, height);
    return jpegOf(canvas);
  }

  // Hold the white balance for a game, so that a sleeve does not tint the armies. If the light's colour then changes
  // much, it goes back to automatic for the rest of the game. Focus and exposure are never held: Android reports
  // neither as the sensor has it, and "manual" would move them to what it reports.
  async hold(wanted, warmth) {
    if (wanted && !this.held) {
      this.held = { warmth, released: false };
      await this.setWhiteBalance("manual");
    } else if (this.held) {
      const ratio = warmth / this.held.warmth;
      if (!this.held.released && (!wanted || Math.max(ratio, 1 / ratio) > LIGHT_CHANGE)) {
        this.held.released = true;
        await this.setWhiteBalance("continuous");
      }
      if (!wanted) this.held = null;
    }
  }

  // With no colour temperature, since Android would swap its lock for the nearest preset.
  async setWhiteBalance(whiteBalanceMode) {
    const modes = this.track.getCapabilities?.().whiteBalanceMode ?? [];
    if (modes.includes(whiteBalanceMode)) await this.lenses.control({ whiteBalanceMode });
  }
}
