// The tablet's own keyboard. A real input lies unseen over each of the app's text boxes, and shows while it is in use.

import { randomName } from "/common.js";
import { layout } from "/touch.js";

const SMALLEST_FONT_PX = 16; // Safari zooms the page to an input with smaller letters.

export class TextBoxes {
  constructor(surface, canvas, outbox) {
    Object.assign(this, { surface, canvas, outbox, shown: new Map(), stamp: null });
  }

  get isTyping() {
    return document.activeElement instanceof HTMLInputElement;
  }

  update(boxes, stamp) {
    if (stamp === this.stamp || !boxes.length) this.stamp = null; // The app has all that was typed here.
    for (const [id, { input }] of this.shown) {
      if (boxes.some((box) => box.id === id)) continue;
      this.shown.delete(id);
      input.remove();
    }
    for (const box of boxes) {
      const { input, box: before } = this.shown.get(box.id) ?? { input: this.make(box) };
      this.shown.set(box.id, { input, box });
      if ((!before || this.stamp === null) && input.value !== box.text) input.value = box.text;
      if (box.focused && !before?.focused) input.focus({ preventScroll: true });
      if (!box.focused && before?.focused) input.blur();
    }
    this.place();
  }

  make({ id, hint, longest }) {
    const input = document.createElement("input");
    Object.assign(input, { placeholder: hint, ariaLabel: hint, maxLength: longest, autocomplete: "off" });
    Object.assign(input, { spellcheck: false, enterKeyHint: "done" });
    input.setAttribute("autocorrect", "off");
    input.oninput = () => {
      this.stamp = randomName();
      const text = input.value.replace(/\p{Surrogate}/gu, ""); // Half an emoji is not valid JSON text.
      this.outbox.send({ type: "typed", box: id, text, stamp: this.stamp });
    };
    return this.surface.appendChild(input);
  }

  place() {
    const picture = layout(this.canvas);
    for (const { input, box } of this.shown.values()) {
      const [left, top, width, height] = box.place.map((length) => length * picture.scale);
      const fontSize = Math.max(SMALLEST_FONT_PX, box.font_px * picture.scale);
      const lengths = { left: picture.left + left, top: picture.top + top, width, height, fontSize };
      for (const [name, length] of Object.entries(lengths)) input.style[name] = `${length}px`;
    }
  }
}
