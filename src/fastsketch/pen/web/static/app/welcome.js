// The empty page, and the example that draws itself.

import { boxOf } from "../canvas/dom.js";
import { byId, reporting } from "./page.js";

const WORDS = {
  circuits: [
    "Draw a circuit",
    "Use a pen, a finger or the mouse. Parts are named as you draw; write their values beside them and simulate.",
  ],
  flowcharts: [
    "Draw a flowchart",
    "Boxes, diamonds, arrows and words, in any order. Then take it to draw.io, Visio or Mermaid.",
  ],
};
const OTHER_WORDS = [
  "Draw a diagram",
  "Use a pen, a finger or the mouse. Shapes are named as you draw; draw over one to change it.",
];
const EXAMPLE_MS = 7000;

const nextFrame = () => new Promise(requestAnimationFrame);

/** Draw strokes on the canvas as a pen would. It stops when `wanted()` turns false. */
async function play(canvas, strokes, wanted) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const pointsPerMs = still ? Infinity : strokes.flat().length / EXAMPLE_MS;
  for (const stroke of strokes) {
    if (!wanted()) return;
    const contact = canvas.contact("tip", stroke[0], "draw");
    const began = performance.now();
    for (let drawn = 1; drawn < stroke.length;) {
      const due = Math.max(drawn + 1, Math.floor(((await nextFrame()) - began + 17) * pointsPerMs));
      contact.move(stroke.slice(drawn, due));
      drawn = due;
    }
    contact.end();
  }
}

export function addWelcome(canvas) {
  const { connection, viewport } = canvas;
  let touched = false;
  const show = () =>
    byId("welcome").toggleAttribute("hidden", touched || canvas.items.size > 0 || connection.unconfirmed > 0);
  connection.on("hello", ({ domain, hasExample }) => {
    [byId("welcome-title").textContent, byId("welcome-text").textContent] = WORDS[domain] ?? OTHER_WORDS;
    byId("play-example").hidden = !hasExample;
    touched = false;
    show();
  });
  canvas.on("update", show);
  canvas.on("contact", () => {
    touched = true;
    show();
  });
  byId("welcome-open").onclick = () => byId("open").click();

  byId("play-example").onclick = reporting(async () => {
    const strokes = await (await connection.request("example")).json();
    const { sketch, canSimulate } = connection.hello;
    const takeover = new AbortController();
    canvas.element.addEventListener("pointerdown", () => takeover.abort(), { once: true });
    // The panels open first, so that the drawing is placed clear of them.
    if (canSimulate) canvas.configure({ analysis: "auto" });
    viewport.fit(boxOf(strokes.flat()));
    await play(canvas, strokes, () => !takeover.signal.aborted && connection.hello.sketch === sketch);
  });
}
