// Passing touches and keys to the app, each once and in order, with what the page showed when it was made.

import { RETRY_MS, parse, randomName, request, sleep } from "/common.js";

const MOST_IN_A_BATCH = 32;
const PATIENCE_MS = 3000;
const GAP_MS = 10; // Keeps a drag within the server's rate limit.
const WHEEL_PX = 50; // A trackpad's scrolling, to one click of a wheel.
const KEY_NAMES = { " ": "spacebar", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };

// Numbers the inputs and sends them until they are acknowledged. The computer ignores a number that it has had.
export class Outbox {
  constructor(client, reconnect) {
    Object.assign(this, { client, reconnect, page: randomName(), waiting: [], first: 0, offered: 0, sending: false });
  }

  send(input) {
    // Of a finger's moves that have not left yet, only the last matters once there is a queue.
    const last = this.waiting.length > Math.max(this.offered, MOST_IN_A_BATCH) ? this.waiting[this.waiting.length - 1] : null;
    if (input.phase === "move" && last?.phase === "move" && last.finger === input.finger) this.waiting.pop();
    this.waiting.push(input);
    if (!this.sending) this.flush();
  }

  async flush() {
    this.sending = true;
    while (this.waiting.length) {
      const { client, page, first } = this;
      const inputs = this.waiting.slice(0, MOST_IN_A_BATCH);
      this.offered = inputs.length;
      const body = JSON.stringify({ page, first, inputs });
      const gap = sleep(GAP_MS);
      const { status, bytes } = await request("POST", "/screen/input", { client }, body, PATIENCE_MS);
      if (status === 0 || status === 408 || status === 429) {
        await sleep(RETRY_MS / 4);
        continue;
      }
      this.waiting.splice(0, inputs.length);
      [this.first, this.offered] = [first + inputs.length, 0];
      if (status === 200 && !parse(bytes).connected) this.reconnect();
      await gap;
    }
    this.sending = false;
  }
}

// Where the picture lies on the page, and the page's pixels to each of the picture's.
export function layout(canvas) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const scale = Math.min(width / canvas.width, height / canvas.height);
  return { left: left + (width - canvas.width * scale) / 2, top: top + (height - canvas.height * scale) / 2, scale };
}

// `seen` gives the picture's version and the last heartbeat, or null while this page may not play.
export function sendTouches(surface, canvas, outbox, seen) {
  const down = new Set();
  let scrolled = 0;

  function send(phase, { pointerId = 0, clientX, clientY }) {
    const { left, top, scale } = layout(canvas);
    const [x, y] = [(clientX - left) / scale, (clientY - top) / scale];
    const picture = [canvas.width, canvas.height];
    if (seen()) outbox.send({ type: "touch", phase, finger: pointerId, x, y, picture, ...seen() });
    else if (down.delete(pointerId) || phase === "up" || phase === "cancel") outbox.send({ type: "let-go" });
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !seen()) return;
    down.add(event.pointerId);
    send("down", event);
  });
  addEventListener("pointermove", (event) => down.has(event.pointerId) && send("move", event));
  addEventListener("pointerup", (event) => down.delete(event.pointerId) && send("up", event));
  addEventListener("pointercancel", (event) => down.delete(event.pointerId) && send("cancel", event));
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    scrolled += event.deltaY;
    if (Math.abs(scrolled) < WHEEL_PX || !seen()) return;
    send(scrolled < 0 ? "wheel-up" : "wheel-down", event);
    scrolled = 0;
  });
  // The app decides what has the focus, and what a long press or a pinch means.
  for (const name of ["mousedown", "contextmenu", "gesturestart"]) {
    canvas.addEventListener(name, (event) => event.preventDefault());
  }
}

export function sendKeys(outbox, seen) {
  addEventListener("keydown", (event) => {
    const name = KEY_NAMES[event.key] ?? event.key.toLowerCase();
    const control = event.ctrlKey || event.metaKey;
    const isForTheBrowser = event.altKey || /^f\d+$/.test(name) || (control && !["z", "y"].includes(name));
    const isTyping = event.target instanceof HTMLInputElement && !["enter", "escape", "tab"].includes(name);
    if (!seen() || isForTheBrowser || isTyping || event.isComposing) return;
    event.preventDefault();
    const modifiers = [control && "ctrl", event.shiftKey && "shift"].filter(Boolean);
    outbox.send({ type: "key", name, modifiers, ...seen() });
  });
}
