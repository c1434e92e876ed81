// Small tools for the app's own page.

import { html } from "../canvas/dom.js";

const TOAST_MS = 2500;
const TOAST_MS_PER_LETTER = 35;
const EDGE_PX = 8;
let toastTimer;

export const byId = (id) => document.getElementById(id);

export const button = (words, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, words);

/** `ac-source` as people write it. */
export const spaced = (name) => name.replaceAll("-", " ");

export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), TOAST_MS + TOAST_MS_PER_LETTER * text.length);
}

/** Wrap an async handler so that its failure shows as a toast. */
export const reporting =
  (handler) =>
  (...values) =>
    handler(...values).catch((error) => toast(error.message));

/** Buttons of which one is pressed, told apart by `data-<key>`. Returns the function that marks it. */
export function choice(container, key, choose) {
  const buttons = [...container.querySelectorAll(`[data-${key}]`)];
  for (const each of buttons) each.addEventListener("click", () => choose(each.dataset[key]));
  return (value) => buttons.forEach((each) => each.setAttribute("aria-pressed", each.dataset[key] === value));
}

/** Put an open popover's corner at a point, or as near as the window allows. */
export function placeAt(popover, x, y) {
  const within = (at, size, room) => `${Math.max(EDGE_PX, Math.min(at, room - size - EDGE_PX))}px`;
  popover.style.left = within(x, popover.offsetWidth, innerWidth);
  popover.style.top = within(y, popover.offsetHeight, innerHeight);
}

/** Open each menu under its button, and close it when an entry is chosen. */
export function anchorMenus() {
  for (const opener of document.querySelectorAll("[popovertarget]")) {
    const menu = opener.popoverTargetElement;
    menu.addEventListener("beforetoggle", () => {
      const { left, right, bottom } = opener.getBoundingClientRect();
      const side =
        left < innerWidth / 2
          ? { left: `${left}px`, right: "" }
          : { left: "", right: `${innerWidth - right}px` };
      Object.assign(menu.style, { top: `${bottom + 6}px`, ...side });
    });
    menu.addEventListener("click", ({ target }) => target.closest("button") && menu.hidePopover());
  }
}
