// The stencil: drag a shape onto the page, or click it to put it in the middle.

import { html } from "../canvas/dom.js";
import { nameOf, outline, shapesOf } from "./outlines.js";
import { byId, reporting } from "./page.js";

const SLOP_PX = 6;

export function addStencil(canvas) {
  const { connection, viewport } = canvas;
  const [panel, list, search] = ["stencil", "stencil-shapes", "stencil-search"].map(byId);

  const place = ({ label, variant, size, angle }, center) => {
    canvas.edit({
      type: "place",
      label,
      variant,
      center,
      angle,
      size: size.map((side) => side / viewport.natural),
    });
  };

  const entry = (shape) => {
    let start = null;
    let ghost = null;
    let dropped = false;
    const finish = () => {
      ghost?.remove();
      start = ghost = null;
    };
    const handlers = {
      onpointerdown(event) {
        [start, dropped] = [event, false];
        event.currentTarget.setPointerCapture(event.pointerId);
      },
      onpointermove({ clientX, clientY }) {
        if (!start || (!ghost && Math.hypot(clientX - start.clientX, clientY - start.clientY) < SLOP_PX))
          return;
        ghost ??= document.body.appendChild(outline(shape));
        ghost.classList.add("dragged");
        const { width, height } = ghost.viewBox.baseVal;
        const zoom = viewport.scale / viewport.natural;
        Object.assign(ghost.style, {
          left: `${clientX}px`,
          top: `${clientY}px`,
          width: `${width * zoom}px`,
          height: `${height * zoom}px`,
        });
      },
      onpointerup({ clientX, clientY }) {
        dropped = ghost !== null;
        const onPage = canvas.element.contains(document.elementFromPoint(clientX, clientY));
        if (dropped && onPage) place(shape, viewport.toPage(clientX, clientY));
        finish();
      },
      onpointercancel: finish,
      onclick({ detail }) {
        if (dropped && detail > 0) return;
        canvas.configure({ mode: "select" });
        place(shape, viewport.pageCenter);
      },
    };
    return html("button", handlers, outline(shape), nameOf(shape));
  };

  const filter = () => {
    for (const each of list.children)
      each.hidden = !each.textContent.toLowerCase().includes(search.value.trim().toLowerCase());
  };
  const fill = reporting(async () => {
    if (panel.hidden) return;
    list.replaceChildren(...(await shapesOf(connection)).map(entry));
    filter();
  });

  search.oninput = filter;
  connection.on("hello", fill);
  byId("show-stencil").onclick = () => {
    panel.hidden = !panel.hidden;
    byId("show-stencil").setAttribute("aria-expanded", !panel.hidden);
    fill();
  };
}
