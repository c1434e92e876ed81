// The tools, the views, undo and zoom.

import { byId, choice } from "./page.js";

const ZOOM_STEP = 1.25;
const HINTS = {
  select: "Tap or lasso to select. Drag to move, or drag the corner to resize.",
  gesture: "Circle a missed symbol, strike through a false one, or tap one to relabel it.",
  split: "Tap the ink where one line or arc should end and the next begin.",
  merge: "Stroke along the segments that should be one.",
};
const SEGMENT_MODES = ["split", "merge"];

export function addToolbar(canvas) {
  const { viewport } = canvas;
  const showMode = choice(byId("tools"), "mode", (mode) => {
    canvas.configure(SEGMENT_MODES.includes(mode) ? { mode, view: "fitted" } : { mode });
  });
  const showView = choice(byId("views"), "view", (view) => {
    canvas.configure(SEGMENT_MODES.includes(canvas.settings.mode) ? { view, mode: "draw" } : { view });
  });
  const show = ({ mode, view }) => {
    showMode(mode);
    showView(view);
    for (const name of SEGMENT_MODES)
      byId("tools").querySelector(`[data-mode=${name}]`).hidden = view !== "fitted";
    Object.assign(byId("hint"), { hidden: !HINTS[mode], textContent: HINTS[mode] ?? "" });
  };
  canvas.on("settings", show);
  show(canvas.settings);

  for (const type of ["undo", "redo"]) byId(type).onclick = () => canvas.edit({ type });
  byId("beautify").onclick = () => {
    canvas.edit({ type: "beautify", items: canvas.selection.ids.length ? canvas.selection.ids : null });
  };
  canvas.on("update", ({ canUndo, canRedo }) => {
    byId("undo").toggleAttribute("disabled", !canUndo);
    byId("redo").toggleAttribute("disabled", !canRedo);
  });

  byId("zoom-in").onclick = () => viewport.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => viewport.zoom(1 / ZOOM_STEP);
  byId("zoom-fit").onclick = () => canvas.fit();
  viewport.on(
    "change",
    () => (byId("zoom-fit").textContent = `${Math.round((100 * viewport.scale) / viewport.natural)}%`),
  );
  byId("show-help").onclick = () => byId("help").showModal();
}
