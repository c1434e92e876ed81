// Teaching a symbol by drawing it five times.

import { html, svg } from "../canvas/dom.js";
import { Pointers } from "../canvas/pointers.js";
import { WetInk } from "../canvas/wet-ink.js";
import { button, byId, toast } from "./page.js";

const EXAMPLES = 5;
// Where the pins are, as shares of the symbol's box from its top left.
const PINS = {
  sides: { a: [0, 0.5], b: [1, 0.5] },
  ends: { a: [0.5, 0], b: [0.5, 1] },
  top: { a: [0.5, 0] },
  gate: { a: [0, 0.25], b: [0, 0.75], c: [1, 0.5] },
};

function pad(canvas, number) {
  const wet = new WetInk();
  const strokes = [];
  const surface = svg("svg", { class: "pad", role: "img", "aria-label": `Example ${number}` }, wet.group);
  const still = { toPage: (x, y, frame) => [x - frame.left, y - frame.top], pan() {}, zoom() {} };
  const pointers = new Pointers(surface, still, (tool, start) => {
    const pen_seen = pointers.penSeen || canvas.pointers.penSeen;
    if (canvas.roleOf({ tool, mode: "draw", pen_seen }) !== "ink") return null;
    const points = [start];
    const trail = wet.trail("ink", points);
    const move = (more) => {
      points.push(...more);
      trail.extend(more);
    };
    return { move, end: () => strokes.push(points), cancel: trail.remove };
  });
  const clear = () => {
    strokes.length = 0;
    wet.group.replaceChildren();
  };
  return {
    strokes,
    clear,
    element: html("div", {}, surface, button("Clear", clear, { "aria-label": `Clear example ${number}` })),
  };
}

export function addTeaching(canvas) {
  const [dialog, form, status, submit] = ["teach", "teach-form", "teach-status", "teach-submit"].map(byId);
  const pads = Array.from({ length: EXAMPLES }, (_, index) => pad(canvas, index + 1));
  const isWired = () => canvas.connection.hello.canSimulate;
  byId("teach-pads").append(...pads.map(({ element }) => element));

  byId("show-teach").onclick = () => {
    for (const field of dialog.querySelectorAll("[data-wired]")) field.hidden = !isWired();
    status.textContent = "";
    dialog.showModal();
  };
  byId("teach-cancel").onclick = () => dialog.close();

  form.onsubmit = async (event) => {
    event.preventDefault();
    const missing = pads.filter(({ strokes }) => strokes.length === 0).length;
    if (missing) return (status.textContent = `Draw ${missing} more.`);
    const lesson = { label: byId("teach-label").value.trim(), examples: pads.map(({ strokes }) => strokes) };
    if (isWired())
      Object.assign(lesson, {
        pins: PINS[byId("teach-pins").value],
        spice: byId("teach-spice").value.trim() || null,
      });
    [status.textContent, submit.disabled] = ["Learning…", true];
    try {
      await canvas.connection.request("teach", { method: "POST", body: JSON.stringify(lesson) });
      dialog.close();
      form.reset();
      for (const { clear } of pads) clear();
      toast(`Learnt “${lesson.label}”. Draw it, or take it from the stencil.`);
    } catch (error) {
      status.textContent = error.message;
    }
    submit.disabled = false;
  };
}
