// The name tags over the drawing. They let the pen through, and the keyboard can reach them.

import { covers, html } from "./dom.js";
import { overlap, placeTag } from "./placement.js";

/** Tags keep their size on screen, so they are laid out for no less than this share of the natural scale. */
const LEAST_ZOOM = 0.6;

function pin(element, [x, y], [across, down] = [0, 0]) {
  for (const [name, value] of Object.entries({ x, y, across, down }))
    element.style.setProperty(`--${name}`, value);
  return element;
}

export class Labels {
  element = html("div", { class: "fs-labels" });
  #readouts = this.element.appendChild(html("div"));
  #tags = new Map();

  constructor(viewport, choose) {
    Object.assign(this, { viewport, choose });
  }

  /** Show or refresh the tag of one of `items`. `caption` is its name and value, or its text, once read. */
  show(item, caption, items) {
    if (!item.label && !caption) return this.remove(item.id);
    if (!this.#tags.has(item.id)) {
      const element = html("button", {
        class: "fs-label",
        "data-item": item.id,
        onclick: () => this.choose(item.id),
      });
      this.#tags.set(item.id, { element: this.element.appendChild(element) });
    }
    const tag = Object.assign(this.#tags.get(item.id), { item });
    tag.element.dataset.kind = item.kind;
    tag.element.style.setProperty("--hue", item.hue);
    tag.element.replaceChildren(html("span", {}, item.label), " ", html("b", {}, caption));
    this.#place(tag, items);
  }

  /** Move the tags that new ink may have run into. */
  makeRoom(box, items) {
    for (const tag of this.#tags.values()) if (overlap(tag.place.room, box)) this.#place(tag, items);
  }

  remove(id) {
    this.#tags.get(id)?.element.remove();
    this.#tags.delete(id);
  }

  /** The id of the item whose tag shows at a point in client coordinates. */
  at(point) {
    return [...this.#tags.values()].find(({ element }) => covers(element, point))?.item.id;
  }

  /** Mark the tags of these items as doubtful. */
  flag(ids) {
    for (const [id, { element }] of this.#tags) element.classList.toggle("fs-doubtful", ids.includes(id));
  }

  /** Show node voltages: each has `net`, `text`, `hue` and `at`. */
  showReadouts(readouts) {
    const tag = ({ net, text, hue, at }) =>
      pin(
        html(
          "span",
          { class: "fs-readout", "data-net": net, "--hue": hue },
          html("span", {}, net),
          " ",
          html("b", {}, text),
        ),
        at,
      );
    this.#readouts.replaceChildren(...readouts.filter(({ at }) => at).map(tag));
  }

  #place(tag, items) {
    const scale = Math.max(this.viewport.scale, LEAST_ZOOM * this.viewport.natural);
    const taken = [...this.#tags.values()].filter((other) => other !== tag).map((other) => other.place.room);
    const letters = Math.min(tag.element.textContent.length, 36);
    tag.place = placeTag(tag.item.box, letters, scale, items, taken, tag.place?.way);
    pin(tag.element, tag.place.at, tag.place.way);
  }
}
