// The list of problems. Each lights up its ink, and leads to its cure.

import { boxOf, html } from "../canvas/dom.js";
import { button, byId } from "./page.js";

export function addProblems(canvas) {
  const { drawing } = canvas;
  let shown = "";

  const entry = ({ message, lines, subject, alternatives }) => {
    const [light, dim] = [() => drawing.glow(lines), () => drawing.glow([])];
    const visit = () => {
      light();
      if (lines.length) canvas.viewport.reveal(boxOf(lines.flat()));
      if (subject) canvas.emit("choose", subject);
    };
    const offer = ({ words, action }) => button(words, () => canvas.edit(action));
    return html(
      "li",
      {
        onpointerenter: light,
        onfocusin: light,
        onpointerleave: ({ pointerType }) => pointerType === "touch" || dim(),
        onfocusout: dim,
      },
      button(message, visit),
      alternatives.length > 0 && html("div", { class: "chips" }, alternatives.map(offer)),
    );
  };

  const show = ({ problems, problemCount }) => {
    const fingerprint = JSON.stringify([problems, problemCount]);
    if (fingerprint === shown) return;
    shown = fingerprint;
    drawing.glow([]);
    canvas.labels.flag(
      problems.filter(({ alternatives }) => alternatives.length).map(({ subject }) => subject),
    );
    byId("problems").hidden = problemCount === 0;
    byId("problem-count").textContent = `${problemCount} ${problemCount === 1 ? "thing" : "things"} to check`;
    const more = problemCount - problems.length;
    byId("problem-list").replaceChildren(
      ...problems.map(entry),
      more > 0 ? html("li", { class: "muted" }, `and ${more} more`) : "",
    );
  };
  canvas.on("details", show);
  canvas.on("contact", () => drawing.glow([]));
}
