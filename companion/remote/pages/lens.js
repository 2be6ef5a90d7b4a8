// The rear camera: opening it again after a locked screen, one orientation, and held focus and exposure.

const WANTED = { facingMode: { ideal: "environment" }, width: { ideal: 1920 }, height: { ideal: 1080 } };
const LONGEST_SIDE_PX = 3840;
const JPEG_QUALITY = 0.85;
const TURNING_MS = 800; // The video turns a moment after the screen does.
const LIGHT_CHANGE = 1.4; // A held exposure is let go when the picture is this many times brighter or darker.
// Each automatic control, with the settings that must be given to hold it where it is.
const CONTROLS = {
  focusMode: ["focusDistance"],
  exposureMode: ["exposureTime", "iso"],
  whiteBalanceMode: ["colorTemperature"],
};

const screenAngle = () => window.orientation ?? screen.orientation?.angle ?? 0;

export class Lens {
  constructor(video) {
    this.video = video;
    this.canvas = document.createElement("canvas");
    this.angle = screenAngle();
    this.turnedAt = -Infinity;
  }

  async open() {
    this.track?.stop();
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    [this.track] = this.video.srcObject.getVideoTracks();
    this.held = null;
  }

  // Whether the video shows the table as it is now. A hidden page's video is frozen, and must not be sent.
  async isFilming() {
    if (document.hidden) return false;
    if (this.track.readyState === "ended") await this.open();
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
    return new Promise((done) => canvas.toBlob(done, "image/jpeg", JPEG_QUALITY));
  }

  // Hold the controls for a game, so that a passing hand does not set them hunting. If the light then changes much,
  // or holding them changed it, they go back to automatic for the rest of the game.
  async hold(wanted, brightness) {
    if (wanted && !this.held) {
      this.held = { brightness, released: false };
      await this.setControls("manual");
    } else if (this.held) {
      const ratio = (brightness + 1) / (this.held.brightness + 1);
      if (!this.held.released && (!wanted || Math.max(ratio, 1 / ratio) > LIGHT_CHANGE)) {
        this.held.released = true;
        await this.setControls("continuous");
      }
      if (!wanted) this.held = null;
    }
  }

  async setControls(mode) {
    const able = this.track.getCapabilities?.() ?? {};
    const now = this.track.getSettings();
    const advanced = Object.entries(CONTROLS)
      .filter(([control]) => able[control]?.includes(mode))
      .map(([control, values]) => {
        const kept = mode === "manual" ? values.filter((name) => now[name] > 0) : [];
        return { [control]: mode, ...Object.fromEntries(kept.map((name) => [name, now[name]])) };
      });
    // Some cameras refuse what they advertise. They stay automatic, which the referee copes with.
    if (advanced.length) await this.track.applyConstraints({ advanced }).catch(() => {});
  }
}
