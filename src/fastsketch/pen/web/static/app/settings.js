// The settings menu. The look is remembered by the browser, the rest by the sketch.

import { byId, reporting, toast } from "./page.js";

const SKETCH_SETTINGS = { "live-conversion": "live_conversion", "scribble-deletes": "scribble_deletes" };

function remembered(id, apply) {
  const [select, key] = [byId(id), `fastsketch:${id}`];
  select.value = localStorage.getItem(key) ?? select.value;
  select.onchange = () => {
    localStorage.setItem(key, select.value);
    apply(select.value);
  };
  apply(select.value);
}

export function addSettings(canvas) {
  remembered("theme", (scheme) => (document.documentElement.style.colorScheme = scheme));
  remembered("style", (style) => canvas.configure({ style }));
  for (const [id, name] of Object.entries(SKETCH_SETTINGS)) {
    byId(id).onchange = () => canvas.edit({ type: "configure", name, on: byId(id).checked });
    canvas.on("update", ({ settings }) => (byId(id).checked = settings[name]));
  }
  byId("reset-profile").onclick = reporting(async () => {
    await canvas.connection.request("profile", { method: "DELETE" });
    toast("Forgotten. Each sketch keeps only the corrections that were made in it.");
  });
}
