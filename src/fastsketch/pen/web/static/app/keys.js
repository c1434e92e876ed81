// Keyboard shortcuts. The help dialog lists them.

import { byId } from "./page.js";
import { selectionCommands } from "./selection-bar.js";

const MODES = { p: "draw", e: "erase", v: "select", g: "gesture", h: "pan", x: "split", m: "merge" };
const VIEWS = { 1: "ink", 2: "fitted", 3: "tidy" };
const BUTTONS = {
  s: "show-stencil",
  t: "beautify",
  "?": "show-help",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "zoom-fit",
};
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const NUDGE_PX = 6;
const PAN_PX = 60;

export function addKeys(canvas) {
  const commands = selectionCommands(canvas);
  const click = (selector) => () => document.querySelector(selector).click();
  const table = (entries, make) =>
    Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, make(value)]));
  const arrow =
    (direction) =>
    ({ shiftKey }) => {
      const by = direction.map((part) => (part * NUDGE_PX * (shiftKey ? 5 : 1)) / canvas.viewport.scale);
      if (!commands.on("move", { by })) canvas.viewport.pan(...direction.map((part) => -part * PAN_PX));
    };
  const plain = {
    ...table(MODES, (mode) => click(`#tools [data-mode=${mode}]`)),
    ...table(VIEWS, (view) => click(`#views [data-view=${view}]`)),
    ...table(BUTTONS, (id) => click(`#${id}`)),
    ...table(ARROWS, arrow),
    delete: commands.erase,
    backspace: commands.erase,
    f2: commands.correct,
  };
  const withControl = {
    z: ({ shiftKey }) => canvas.edit({ type: shiftKey ? "redo" : "undo" }),
    y: () => canvas.edit({ type: "redo" }),
    a: commands.selectAll,
    c: commands.copy,
    x: commands.cut,
    v: commands.paste,
    d: commands.duplicate,
    o: click("#open"),
    s: click("#save"),
  };

  addEventListener("keydown", (event) => {
    const busy =
      event.target.closest("input, textarea, select, dialog, [popover]") || !canvas.connection.hello;
    if (event.key === "Escape" && !document.querySelector("dialog[open], [popover=''].card:popover-open")) {
      canvas.select([]);
      if (!byId("stencil").hidden) byId("show-stencil").click();
    }
    const command = (event.ctrlKey || event.metaKey ? withControl : plain)[event.key.toLowerCase()];
    if (!command || busy || event.altKey) return;
    event.preventDefault();
    command(event);
  });
  // Drawing takes the keyboard back from a menu or a field, so that Ctrl+Z undoes the stroke.
  canvas.on("contact", () => document.activeElement.blur());
}
