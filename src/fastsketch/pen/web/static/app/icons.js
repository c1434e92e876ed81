// The icons, as path data on a 24-unit square.

import { svg } from "../canvas/dom.js";

const ICONS = {
  down: "m7 10 5 5 5-5",
  eraser: "m8 20-4-4a2 2 0 0 1 0-3l9-9a2 2 0 0 1 3 0l4 4a2 2 0 0 1 0 3l-9 9M8 20h12M8 9l7 7",
  export: "M12 4v11m-4-4 4 4 4-4M5 16v2a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2v-2",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.8v.1",
  arrow: "M5 4l14 6.5-6 2.3-2.3 6.2zM13 13l5 5",
  merge: "M3 12h6m-3-3 3 3-3 3M21 12h-6m3-3-3 3 3 3M12 5v14",
  minus: "M6 12h12",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  pen: "M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  play: "M7 5v14l12-7z",
  plus: "M6 12h12M12 6v12",
  redo: "m16 5 4 4-4 4M20 9H9.5a5 5 0 0 0 0 10H13",
  shapes: "M4 4h6.5v6.5H4zM17 3.7a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M7.2 13.5l4 6.5h-8zM17 13l4 4-4 4-4-4z",
  sliders:
    "M4 7h9m5 0h2M4 17h2m5 0h9M15.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8.5 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  sparkle: "M10 5l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v5m-2.5-2.5h5",
  split: "M9 12H3m3-3-3 3 3 3M15 12h6m-3-3 3 3-3 3M12 5v14",
  undo: "M8 5 4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H11",
  ring: "M17 5.2C10 2 3 6 3 12s9 9.5 14.5 5.5C21 15 22 11 20.5 8.5M8.5 11.5l3 3L20 5",
  warning: "M10.3 4.5a2 2 0 0 1 3.4 0l7.2 12.5a2 2 0 0 1-1.7 3H4.8a2 2 0 0 1-1.7-3zM12 9.5v4M12 16.7v.1",
};

function icon(name) {
  return svg(
    "svg",
    { class: "glyph", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

/** Give each element the icon that it names, and a tooltip if it shows no words. */
export function addIcons() {
  for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
  for (const element of document.querySelectorAll("[data-trailing-icon]"))
    element.append(icon(element.dataset.trailingIcon));
  for (const button of document.querySelectorAll("button[aria-label]"))
    button.title = button.getAttribute("aria-label");
}
