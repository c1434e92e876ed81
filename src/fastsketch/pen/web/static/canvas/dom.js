// Making elements. Strings become text nodes, so nothing that a user wrote is ever parsed as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null && child !== ""));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Path data for polylines, each a list of [x, y]. A lone point shows as a dot. */
export function pathData(lines) {
  return lines.map((line) => `M${line.map(([x, y]) => `${x} ${y}`).join("L")}l0 0`).join("");
}

/** The [left, top, right, bottom] that holds all the boxes, or null for none. */
export function union(boxes) {
  const widest = (a, b) => a.map((side, i) => (i < 2 ? Math.min : Math.max)(side, b[i]));
  return boxes.length ? boxes.reduce(widest) : null;
}

export function boxOf(points) {
  return union(points.map(([x, y]) => [x, y, x, y]));
}

export function contains([left, top, right, bottom], [x, y], margin = 0) {
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}

/** Whether an element shows at a point in client coordinates. */
export function covers(element, point) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return contains([left, top, right, bottom], point, 3) && getComputedStyle(element).opacity !== "0";
}

export class Emitter extends EventTarget {
  /** Call `listener` with the data of each event of this type. */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(event.detail));
  }

  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
