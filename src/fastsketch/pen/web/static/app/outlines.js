// The formal outlines of the open domain, fetched once for the stencil and the lists of alternatives.

import { boxOf, pathData, svg } from "../canvas/dom.js";
import { spaced } from "./page.js";

const fetched = new WeakMap();

/** Each shape has `label`, `variant`, `size` and `lines`. */
export function shapesOf(connection) {
  const { hello } = connection;
  if (!fetched.has(hello)) {
    fetched.set(
      hello,
      connection.request("stencil").then((response) => response.json()),
    );
    fetched.get(hello).catch(() => fetched.delete(hello));
  }
  return fetched.get(hello);
}

export const nameOf = ({ label, variant }) =>
  variant ? `${spaced(label)} (${spaced(variant)})` : spaced(label);

export function outline({ lines }) {
  const [left, top, right, bottom] = boxOf(lines.flat());
  const viewBox = `${left} ${top} ${right - left || 1} ${bottom - top || 1}`;
  return svg(
    "svg",
    { class: "outline", viewBox, "aria-hidden": "true" },
    svg("path", { d: pathData(lines) }),
  );
}
