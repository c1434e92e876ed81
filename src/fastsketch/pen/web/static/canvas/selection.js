// The chosen items: their frame, and dragging them to move or resize.

import { contains, pathData, svg } from "./dom.js";

const MARGIN_PX = 8;
const HANDLE_PX = 16;
const SLOP_PX = 4;
const SMALLEST_FACTOR = 0.1;

export class Selection {
  ids = [];
  #ghost = svg("path", { class: "fs-selected" });
  #frame = svg("path", { class: "fs-frame" });
  #handle = svg("path", { class: "fs-handle" });
  group = svg("g", {}, this.#ghost, this.#frame, this.#handle);

  constructor(drawing, viewport) {
    Object.assign(this, { drawing, viewport });
    viewport.on("change", () => this.ids.length && this.set(this.ids));
  }

  get box() {
    return this.drawing.boxOf(this.ids);
  }

  set(ids) {
    this.ids = ids.filter((id) => this.drawing.items.has(id));
    this.group.removeAttribute("transform");
    this.#ghost.setAttribute("d", pathData(this.ids.flatMap((id) => this.drawing.items.get(id).lines)));
    const corners = this.ids.length ? this.#corners() : null;
    this.#frame.setAttribute("d", corners ? `${pathData([corners])}Z` : "");
    this.#handle.setAttribute("d", corners ? pathData([[corners[2]]]) : "");
  }

  /** Return a contact that drags the selection, or null if `start` is not on it. It ends in `edit` or `tap`. */
  grab(start, edit, tap) {
    if (!this.ids.length) return null;
    const { scale } = this.viewport;
    const [first, , last] = this.#corners();
    const resizing = contains([...last, ...last], start, HANDLE_PX / scale);
    if (!resizing && !contains([...first, ...last], start)) return null;
    const [items, about] = [this.ids, this.box.slice(0, 2)];
    let action = null;
    const move = (points) => {
      const [x, y] = points.at(-1);
      const by = [x - start[0], y - start[1]];
      if (!action && Math.hypot(...by) * scale < SLOP_PX) return;
      if (resizing) {
        const stretch = (x + y - about[0] - about[1]) / (start[0] + start[1] - about[0] - about[1]);
        const factor = Math.max(stretch, SMALLEST_FACTOR);
        action = { type: "resize", items, factor, about };
        this.group.setAttribute(
          "transform",
          `translate(${about.map((c) => c * (1 - factor))}) scale(${factor})`,
        );
      } else {
        action = { type: "move", items, by };
        this.group.setAttribute("transform", `translate(${by})`);
      }
    };
    return { move, end: () => (action ? edit(action) : tap()), cancel: () => this.set(this.ids) };
  }

  #corners() {
    const margin = MARGIN_PX / this.viewport.scale;
    const [left, top, right, bottom] = this.box.map((side, i) => side + (i < 2 ? -margin : margin));
    return [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
  }
}
