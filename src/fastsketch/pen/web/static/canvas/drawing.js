// The recognised drawing in its three views: ink, fitted lines and arcs, and tidy.

import { covers, pathData, svg, union } from "./dom.js";

const LINE_HEIGHT = 1.25;
const [HEAD_SIZE, HEAD_SPREAD] = [0.6, 0.38];

export class Drawing {
  /** By id: `kind`, `label`, `hue`, `lines` and `box`. */
  items = new Map();
  #paths = new Map();
  #captions = {};
  #hidden = new Set();
  #glow = svg("path", { class: "fs-glow" });
  #ink = svg("g", { class: "fs-ink" });
  #formal = svg("g", { class: "fs-formal" });
  group = svg("g", {}, this.#glow, this.#ink, this.#formal);

  constructor(labels) {
    this.labels = labels;
  }

  boxOf(ids = this.items.keys()) {
    return union([...ids].filter((id) => this.items.has(id)).map((id) => this.items.get(id).box));
  }

  update({ items, gone }) {
    for (const id of gone) {
      this.#paths.get(id)?.remove();
      for (const holder of [this.items, this.#paths, this.#hidden]) holder.delete(id);
      delete this.#captions[id];
      this.labels.remove(id);
    }
    for (const item of items) {
      const path = svg("path", { class: `fs-${item.kind}`, d: pathData(item.lines), "--hue": item.hue });
      this.#paths.get(item.id)?.remove();
      this.#paths.set(item.id, this.#ink.appendChild(path));
      this.#hidden.delete(item.id);
      this.items.set(item.id, item);
    }
    const all = [...this.items.values()];
    for (const item of items) this.labels.show(item, this.#captions[item.id], all);
    if (items.length) this.labels.makeRoom(union(items.map((item) => item.box)), all);
  }

  /** Add what takes longer than a stroke's answer: captions, and the fitted or the tidy view. */
  showDetails({ captions, fitted, tidy }) {
    const before = this.#captions;
    this.#captions = captions;
    const all = [...this.items.values()];
    for (const item of all) {
      if (captions[item.id] !== before[item.id]) this.labels.show(item, captions[item.id], all);
    }
    const replaced = fitted ? this.items.keys() : (tidy?.replaces ?? []);
    for (const id of this.#hidden) this.#paths.get(id).classList.remove("fs-replaced");
    this.#hidden = new Set([...replaced].filter((id) => this.#paths.has(id)));
    for (const id of this.#hidden) this.#paths.get(id).classList.add("fs-replaced");
    this.#formal.replaceChildren(...(fitted ? fittedView(fitted) : tidy ? tidyView(tidy) : []));
  }

  ownerOfCaptionAt(point) {
    return [...this.#formal.querySelectorAll("text")].find((caption) => covers(caption, point))?.dataset
      .owner;
  }

  /** Light up some ink, given as polylines. */
  glow(lines) {
    this.#glow.setAttribute("d", pathData(lines));
  }
}

function fittedView(segments) {
  const path = (name, lines) => svg("path", { class: name, d: pathData(lines) });
  return [
    path(
      "fs-fitted-line",
      segments.filter((segment) => segment.length <= 2),
    ),
    path(
      "fs-fitted-arc",
      segments.filter((segment) => segment.length > 2),
    ),
    path(
      "fs-fitted-cut",
      segments.flatMap((segment) => [[segment[0]], [segment.at(-1)]]),
    ),
  ];
}

function tidyView({ symbols, lines, heads, ink, junctions, captions, textSize }) {
  const caption = ({ owner, at: [x, y], text }) => {
    const rows = text.split("\n");
    // Browsers round tiny font sizes, so text is set at 16 and scaled.
    const transform = `translate(${x} ${y}) scale(${textSize / 16})`;
    const row = (words, i) =>
      svg("tspan", { x: 0, y: `${(i - (rows.length - 1) / 2) * LINE_HEIGHT}em` }, words);
    return svg("text", { transform, "data-owner": owner }, rows.map(row));
  };
  const head = ([[fromX, fromY], [x, y]]) => {
    const barb = (turn) => {
      const angle = Math.atan2(fromY - y, fromX - x) + turn;
      return [x + HEAD_SIZE * textSize * Math.cos(angle), y + HEAD_SIZE * textSize * Math.sin(angle)];
    };
    return [[x, y], barb(HEAD_SPREAD), barb(-HEAD_SPREAD), [x, y]];
  };
  return [
    svg("path", { class: "fs-wire", d: pathData(lines) }),
    svg("path", { class: "fs-head", d: pathData(heads.map(head)) }),
    svg("path", { class: "fs-text", d: pathData(ink) }),
    ...symbols.map(({ hue, outline }) =>
      svg("path", { class: "fs-symbol", d: pathData(outline), "--hue": hue }),
    ),
    svg("path", { class: "fs-junction", d: pathData(junctions.map((point) => [point])) }),
    ...captions.map(caption),
  ];
}
