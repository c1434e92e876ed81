// The simulation panel, and node voltages on the drawing.

import { html } from "../canvas/dom.js";
import { byId, choice } from "./page.js";
import { plot } from "./plot.js";

const ROW_LIMIT = 40;

function table(readouts) {
  const row = ({ net, hue, text }) =>
    html("tr", {}, html("th", { class: "swatch", scope: "row", "--hue": hue }, net), html("td", {}, text));
  return html("table", { "aria-label": "Node voltages" }, readouts.slice(0, ROW_LIMIT).map(row));
}

export function addSimulation(canvas) {
  const { connection, labels } = canvas;
  const [toggle, panel, result] = ["simulate", "simulation", "simulation-result"].map(byId);
  const showAnalysis = choice(byId("analyses"), "analysis", (analysis) => canvas.configure({ analysis }));
  const note = (text) => html("p", { class: "muted" }, text);
  let shown = null;

  // Numbers from before a change must not pass for current ones.
  const outdate = () => {
    labels.showReadouts([]);
    result.setAttribute("aria-busy", true);
  };

  toggle.onclick = () => {
    canvas.configure({ analysis: shown ? null : "auto" });
    if (!shown) return;
    byId("problems").open = true;
    if (canvas.items.size) canvas.viewport.reveal(canvas.drawing.boxOf());
  };
  canvas.on("settings", ({ analysis }) => {
    if (analysis === shown) return;
    if (!shown) result.replaceChildren(note("Simulating…"));
    shown = analysis;
    panel.hidden = !analysis;
    toggle.setAttribute("aria-pressed", Boolean(analysis));
    showAnalysis(analysis);
    outdate();
  });
  canvas.on("update", ({ changed }) => shown && changed !== false && outdate());
  connection.on("hello", ({ canSimulate }) => {
    toggle.hidden = !canSimulate;
    if (shown && !canSimulate) canvas.configure({ analysis: null });
  });
  connection.on("simulation", ({ analysis, ran = analysis, error, readouts = [], curves, notes = [] }) => {
    if (analysis !== shown) return;
    showAnalysis(ran);
    labels.showReadouts(readouts);
    result.setAttribute("aria-busy", false);
    result.replaceChildren(error ? note(error) : curves ? plot(curves) : table(readouts), ...notes.map(note));
  });
}
