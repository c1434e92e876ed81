// What can be done with the selection, by button or by key.

import { button, byId } from "./page.js";

const PASTE_STEP_PX = 32;

export function selectionCommands(canvas) {
  const { selection, viewport } = canvas;
  const on = (type, more) => selection.ids.length > 0 && canvas.edit({ type, items: selection.ids, ...more });
  const paste = () => {
    canvas.configure({ mode: "select" });
    canvas.edit({ type: "paste", step: PASTE_STEP_PX / viewport.scale });
  };
  return {
    on,
    paste,
    copy: () => on("copy"),
    cut: () => on("copy") && on("erase"),
    duplicate: () => on("copy") && paste(),
    erase: () => on("erase"),
    correct: () => selection.ids.length === 1 && canvas.emit("choose", selection.ids[0]),
    selectAll() {
      canvas.configure({ mode: "select" });
      canvas.select([...canvas.items.keys()]);
    },
  };
}

export function addSelectionBar(canvas) {
  const commands = selectionCommands(canvas);
  const correct = button("Correct…", commands.correct);
  const group = button("Make one symbol", () => commands.on("group"));
  const needSelection = [
    button("Tidy up", () => commands.on("beautify")),
    button("Copy", commands.copy),
    button("Duplicate", commands.duplicate),
    button("Delete", commands.erase),
  ];
  const paste = button("Paste", commands.paste);
  let copied = false;
  const show = () => {
    const { ids } = canvas.selection;
    correct.hidden = ids.length !== 1 || canvas.items.get(ids[0]).kind === "leftover";
    group.hidden = ids.length === 0 || (ids.length === 1 && canvas.items.get(ids[0]).kind === "symbol");
    for (const each of needSelection) each.hidden = ids.length === 0;
    paste.hidden = !copied;
    byId("selection-bar").hidden = ids.length === 0 && !(copied && canvas.settings.mode === "select");
  };
  byId("selection-bar").append(correct, group, ...needSelection.toSpliced(2, 0, paste));
  canvas.connection.on("sent", ({ action }) => action.type === "copy" && (copied = true) && show());
  canvas.on("select", show);
  canvas.on("settings", show);
}
