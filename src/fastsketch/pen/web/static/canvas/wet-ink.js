// Ink that the server has not answered yet. It has a layer of its own, so drawing repaints nothing else.

import { pathData, svg } from "./dom.js";

export class WetInk {
  #waiting = new Map();
  group = svg("g");

  /** Start a trail; `extend` adds points to it. */
  trail(role, points) {
    let data = pathData([points]);
    const path = this.group.appendChild(svg("path", { class: `fs-wet-${role}`, d: data }));
    const extend = (more) => {
      data += more.map(([x, y]) => `L${x} ${y}`).join("");
      path.setAttribute("d", data);
    };
    return { extend, remove: () => path.remove() };
  }

  /** Keep a trail until `dry` is called with the id of its edit. */
  hold(id, trail) {
    this.#waiting.set(id, trail);
  }

  dry(id) {
    this.#waiting.get(id)?.remove();
    this.#waiting.delete(id);
  }

  dryAll() {
    for (const id of this.#waiting.keys()) this.dry(id);
  }
}
