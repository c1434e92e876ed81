// The card that a tap opens: retype an item's text or value, or choose another label for it.

import { html } from "../canvas/dom.js";
import { nameOf, outline, shapesOf } from "./outlines.js";
import { button, byId, placeAt, reporting } from "./page.js";

const GAP_PX = 14;

export function addInspector(canvas) {
  const { connection, viewport } = canvas;
  const card = byId("inspector");
  const apply = (action) => {
    canvas.edit(action);
    card.hidePopover();
  };

  const textSection = ({ item, text, prompt, example, readings, isTyped, multiline }) => {
    const setText = (words) => apply({ type: "text", item, text: words });
    const attributes = {
      "aria-label": prompt,
      placeholder: example,
      maxlength: 2000,
      rows: multiline && 1,
      autocomplete: "off",
    };
    const field = Object.assign(html(multiline ? "textarea" : "input", attributes), { value: text });
    const submit = (event) => {
      event.preventDefault();
      setText(field.value.trim());
    };
    field.onkeydown = (event) =>
      event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event);
    const offers = readings.map((reading) => button(reading, () => setText(reading)));
    if (isTyped) offers.push(button("Clear typed text", () => setText(null)));
    return [
      html("h3", {}, prompt),
      html("form", { onsubmit: submit }, field, html("button", { class: "primary" }, "Set")),
      ...(offers.length ? [html("div", { class: "chips" }, offers)] : []),
    ];
  };

  const labelSection = ({ item, label, variant, ranking }, shapes) => {
    const row = (shape, score) => {
      const current = shape.label === label && (!shape.variant || shape.variant === variant);
      const percent =
        (current || shape.label !== label) &&
        score >= 0.005 &&
        html("small", {}, `${Math.round(score * 100)}%`);
      const choose = () => apply({ type: "relabel", item, label: shape.label, variant: shape.variant });
      return html(
        "button",
        { onclick: choose, "aria-pressed": String(current) },
        outline(shape),
        nameOf(shape),
        percent,
      );
    };
    const rows = ranking.flatMap(([name, score]) =>
      shapes.filter((shape) => shape.label === name).map((shape) => row(shape, score)),
    );
    return [html("h3", {}, "Symbol"), html("div", { class: "choices" }, rows)];
  };

  const actions = ({ item, label }) => {
    const select = () => {
      canvas.configure({ mode: "select" });
      canvas.select([item]);
      card.hidePopover();
    };
    return html(
      "div",
      { class: "chips" },
      label && button("Not a symbol", () => apply({ type: "reject", item })),
      button("Select", select),
      button("Delete", () => apply({ type: "erase", items: [item] })),
    );
  };

  canvas.on(
    "choose",
    reporting(async (id) => {
      const query = new URLSearchParams({ id });
      const [about, shapes] = await Promise.all([
        connection.request(`item?${query}`).then((response) => response.json()),
        shapesOf(connection),
      ]);
      const box = canvas.items.get(id)?.box;
      if (!box) return;
      card.replaceChildren(
        ...textSection(about),
        ...(about.label ? labelSection(about, shapes) : []),
        actions(about),
      );
      card.togglePopover(true);
      const [[left, top], [right]] = [viewport.toClient(box.slice(0, 2)), viewport.toClient(box.slice(2))];
      const fitsRight = right + GAP_PX + card.offsetWidth < innerWidth;
      placeAt(card, fitsRight ? right + GAP_PX : left - GAP_PX - card.offsetWidth, top - GAP_PX);
      // On a tablet, focusing the field would throw a keyboard over the choices.
      const first = card.querySelector(matchMedia("(pointer: fine)").matches ? "input, textarea" : "button");
      first.focus();
      first.select?.();
    }),
  );
  connection.on("hello", () => card.togglePopover(false));
}
