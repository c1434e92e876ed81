import { SketchCanvas } from "./static/canvas/canvas.js";

export const canvas = new SketchCanvas(document.getElementById("paper"));

document.getElementById("undo").onclick = () => canvas.edit({ type: "undo" });
canvas.on("update", () => {
  const symbols = [...canvas.items.values()].filter((item) => item.kind === "symbol");
  document.getElementById("found").textContent = symbols.map((symbol) => symbol.label).join(", ");
});
