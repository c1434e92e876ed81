// Pan and zoom: screen = page * scale + offset, in CSS pixels from the canvas's corner.

import { Emitter } from "./dom.js";

const ZOOM_RANGE = 20;
/** Wider at the sides, where name tags stick out further. */
const [MARGIN_X, MARGIN_Y] = [100, 48];

export class Viewport extends Emitter {
  x = 0;
  y = 0;
  scale = 1;
  /** The scale that reads as 100%. Ink files come in every unit. */
  natural = 1;
  /** Pixels at the left, top, right and bottom that a host's own controls cover. */
  insets = () => [0, 0, 0, 0];

  constructor(element) {
    super();
    this.element = element;
  }

  toPage(clientX, clientY, frame = this.element.getBoundingClientRect()) {
    return [(clientX - frame.left - this.x) / this.scale, (clientY - frame.top - this.y) / this.scale];
  }

  toClient([x, y]) {
    const frame = this.element.getBoundingClientRect();
    return [x * this.scale + this.x + frame.left, y * this.scale + this.y + frame.top];
  }

  /** The uncovered part of the canvas: its centre, width and height. */
  get room() {
    const [left, top, right, bottom] = this.insets();
    const [width, height] = [
      this.element.clientWidth - left - right,
      this.element.clientHeight - top - bottom,
    ];
    return { x: left + width / 2, y: top + height / 2, width, height };
  }

  get pageCenter() {
    const { x, y } = this.room;
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  set({ x = this.x, y = this.y, scale = this.scale, natural = this.natural }) {
    Object.assign(this, { x, y, scale, natural });
    this.emit("change");
  }

  pan(dx, dy) {
    this.set({ x: this.x + dx, y: this.y + dy });
  }

  /** Zoom about a point in client coordinates, or about the middle. */
  zoom(factor, client) {
    const [x, y] = client ? this.toPage(...client) : this.pageCenter;
    const scale = Math.min(
      Math.max(this.scale * factor, this.natural / ZOOM_RANGE),
      this.natural * ZOOM_RANGE,
    );
    this.set({ x: this.x + x * (this.scale - scale), y: this.y + y * (this.scale - scale), scale });
  }

  /** Centre a box, at the largest scale up to `limit` that shows all of it. */
  fit([left, top, right, bottom], limit = this.natural * 1.5) {
    const { x, y, width, height } = this.room;
    const across = (pixels, margin, span) => Math.max(pixels - 2 * margin, pixels / 2, 1) / span;
    const fitting = Math.min(
      across(width, MARGIN_X, right - left),
      across(height, MARGIN_Y, bottom - top),
      limit,
    );
    const scale = Number.isFinite(fitting) ? fitting : 1;
    this.set({ x: x - (scale * (left + right)) / 2, y: y - (scale * (top + bottom)) / 2, scale });
  }

  /** Fit a box, but only if part of it is out of sight or at the very edge. */
  reveal(box) {
    const { width, height } = this.room;
    const [x, y] = this.pageCenter;
    const beyond = (low, high, middle, pixels) =>
      Math.max(middle - low, high - middle) * this.scale > pixels / 2;
    if (beyond(box[0], box[2], x, width - 1.8 * MARGIN_X) || beyond(box[1], box[3], y, height - MARGIN_Y))
      this.fit(box, this.scale);
  }
}
