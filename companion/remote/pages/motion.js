// Whether anything on the table is moving, judged from a thumbnail, so that a still table costs little Wi-Fi.

const [WIDTH, HEIGHT] = [240, 136];
const CELL_PX = 4; // Each cell is the mean of this many pixels each way, which evens out the noise.
const CHANGE = 8; // Grey levels. Noise stays below it, and a hand on pine is above it.
const MOVING_CELLS = 2;
const SHAKEN_SHARE = 0.25; // Two arms cover less of the picture than this.
const REST_MS = 3000; // The referee needs a run of pictures after a hand leaves, to see that it has.
const STEADY_MS = 1500;

export class MotionSensor {
  constructor() {
    const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
    this.pen = canvas.getContext("2d", { willReadFrequently: true });
    this.before = null; // The cells when something last moved, so that slow movement adds up.
    this.movedAt = this.shakenAt = -Infinity;
    this.isStill = false;
    this.warmth = 1; // The picture's red against its blue.
  }

  // Gives "still", "moving", or "shaken" while the phone itself is being moved.
  look(video, now) {
    const cells = this.cells(video);
    const changed = this.before ? cells.filter((grey, at) => Math.abs(grey - this.before[at]) > CHANGE).length : 0;
    if (!this.before || changed >= MOVING_CELLS) [this.before, this.movedAt] = [cells, now];
    if (changed > SHAKEN_SHARE * cells.length) this.shakenAt = now;
    this.isStill = now - this.movedAt > REST_MS;
    return this.isStill ? "still" : now - this.shakenAt < STEADY_MS ? "shaken" : "moving";
  }

  cells(video) {
    this.pen.drawImage(video, 0, 0, WIDTH, HEIGHT);
    const { data } = this.pen.getImageData(0, 0, WIDTH, HEIGHT);
    const across = WIDTH / CELL_PX;
    const cells = new Float32Array((across * HEIGHT) / CELL_PX);
    let [red, blue] = [data.length, data.length]; // A floor, so that the ratio is steady in the dark.
    for (let y = 0, at = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++, at += 4) {
        const grey = (data[at] + 2 * data[at + 1] + data[at + 2]) / 4;
        cells[Math.floor(y / CELL_PX) * across + Math.floor(x / CELL_PX)] += grey / CELL_PX ** 2;
        red += data[at];
        blue += data[at + 2];
      }
    }
    this.warmth = red / blue;
    return cells;
  }
}
