// The drawing surface, for this app or any other page:
//
//   const canvas = new SketchCanvas(element, address);
//   canvas.on("update", () => console.log(canvas.items));
//
// Events: `update` (items changed), `details` (captions and problems), `choose` (an item was tapped),
// `select`, `contact` (a pen went down) and `settings` (the mode, view or style changed).

import { Connection } from "./connection.js";
import { boxOf, Emitter, html, svg, union } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Labels } from "./labels.js";
import { Pointers } from "./pointers.js";
import { Selection } from "./selection.js";
import { Viewport } from "./viewport.js";
import { WetInk } from "./wet-ink.js";

const TAP_PX = 5;
/** A dot that follows a stroke this soon is handwriting, even on a name tag. */
const WRITING_PAUSE_MS = 1200;
const SMALL_ZOOM = 0.45;

export class SketchCanvas extends Emitter {
  /** `mode` is a mode of the backend, or `pan`. `view` is `ink`, `fitted` or `tidy`. */
  settings = { mode: "draw", view: "ink", style: "us", analysis: null };
  #wet = new WetInk();
  #sketch = null;
  #lastInk = -Infinity;

  constructor(element, address = location.href) {
    super();
    this.element = element;
    this.connection = new Connection(address);
    this.viewport = new Viewport(element);
    this.labels = new Labels(this.viewport, (id) => this.emit("choose", id));
    this.drawing = new Drawing(this.labels);
    this.selection = new Selection(this.drawing, this.viewport);
    this.pointers = new Pointers(element, this.viewport, (...contact) => this.#begin(...contact));
    this.#build();
    this.#listen();
    this.configure({});
  }

  get items() {
    return this.drawing.items;
  }

  /** Change some of `settings`. */
  configure(changes) {
    const { mode, ...watched } = Object.assign(this.settings, changes);
    Object.assign(this.element.dataset, { mode, view: watched.view });
    if (Object.keys(changes).some((name) => name in watched)) this.#watch();
    if (changes.view) delete this.element.dataset.touched;
    if (changes.mode && mode !== "select") this.select([]);
    this.emit("settings", this.settings);
  }

  /** Send an action such as `{ type: "undo" }`. */
  edit(action) {
    return this.connection.edit(action);
  }

  select(ids) {
    this.selection.set(ids);
    this.emit("select", this.selection.ids);
  }

  fit() {
    const box = this.drawing.boxOf();
    if (box) this.viewport.fit(box);
  }

  /** Start a contact at [x, y, time] on the page, as a pointer does. Scripts can draw with it too. */
  contact(tool, start, mode = this.settings.mode) {
    const action = {
      type: "contact",
      tool,
      mode,
      pen_seen: this.pointers.penSeen,
      pixel: 1 / this.viewport.scale,
    };
    const role = this.roleOf(action);
    if (role === "none") return null;
    const points = [start];
    const trail = this.#wet.trail(role, points);
    const move = (more) => {
      points.push(...more);
      trail.extend(more);
    };
    const end = () => {
      const tag = this.#tappedTag(role, points);
      if (tag) {
        trail.remove();
        return this.emit("choose", tag);
      }
      this.#wet.hold(this.#send(action, points), trail);
      if (role === "ink") this.#lastInk = performance.now();
      if (this.settings.view === "tidy") this.element.dataset.touched = "";
    };
    this.emit("contact", role);
    return { move, end, cancel: trail.remove };
  }

  /** A stroke that is too long for one message goes as several that meet. Returns the last edit's id. */
  #send(action, samples) {
    const step = this.connection.hello.maxPoints - 1;
    const digits = Math.min(Math.max(Math.ceil(Math.log10(this.viewport.scale)) + 2, 0), 100);
    const points = samples.map(([x, y, time = 0]) => [
      +x.toFixed(digits),
      +y.toFixed(digits),
      +time.toFixed(1),
    ]);
    for (let first = 0; ; first += step) {
      const id = this.edit({ ...action, points: points.slice(first, first + step + 1) });
      if (first + step >= points.length - 1) return id;
    }
  }

  roleOf({ tool, mode, pen_seen }) {
    return this.connection.hello.roles[pen_seen ? "afterPen" : "beforePen"][mode][tool];
  }

  #begin(tool, point, event) {
    if (!this.connection.hello) return null;
    const { mode } = this.settings;
    if (mode === "pan") return this.pointers.panning(event);
    if (mode === "select" && tool !== "eraser") {
      const tap = () =>
        this.#send({ type: "contact", tool: "barrel", mode, pixel: 1 / this.viewport.scale }, [point]);
      const drag = this.selection.grab(point, (action) => this.edit(action), tap);
      if (drag) return drag;
    }
    return this.contact(tool, point) ?? this.#tapOnly(point);
  }

  /** A finger that may not draw can still tap a name tag. */
  #tapOnly(start) {
    const began = performance.now();
    const points = [start];
    const end = () => {
      const tag = performance.now() - began < 300 && this.#tappedTag("none", points);
      if (tag) this.emit("choose", tag);
    };
    return { move: (more) => points.push(...more), end, cancel() {} };
  }

  #tappedTag(role, points) {
    const [left, top, right, bottom] = boxOf(points);
    const isTap = Math.max(right - left, bottom - top) * this.viewport.scale < TAP_PX;
    const isWriting = role === "ink" && performance.now() - this.#lastInk < WRITING_PAUSE_MS;
    if (!isTap || isWriting || role === "erase") return null;
    const spot = this.viewport.toClient(points[0]);
    return this.settings.view === "tidy" ? this.drawing.ownerOfCaptionAt(spot) : this.labels.at(spot);
  }

  #watch() {
    const { view, style, analysis } = this.settings;
    this.connection.send({ type: "watch", view, style, analysis });
  }

  #build() {
    const { element, viewport } = this;
    const pages = [this.drawing.group, svg("g", {}, this.selection.group, this.#wet.group)];
    const layers = pages.map((page) => svg("svg", { class: "fs-layer", "aria-hidden": "true" }, page));
    element.classList.add("fs-canvas");
    element.append(html("link", { rel: "stylesheet", href: new URL("canvas.css", import.meta.url) }));
    element.append(...layers, this.labels.element);
    viewport.on("change", () => {
      const { x, y, scale, natural } = viewport;
      for (const page of pages) page.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
      const grid = 24 * 2 ** (((((Math.log2(scale / natural) + 0.5) % 1) + 1) % 1) - 0.5);
      Object.assign(element.style, {
        backgroundPosition: `${x}px ${y}px`,
        backgroundSize: `${grid}px ${grid}px`,
      });
      this.labels.element.style.translate = `${x}px ${y}px`;
      this.labels.element.style.setProperty("--scale", scale);
      element.classList.toggle("fs-far", scale / natural < SMALL_ZOOM);
      if (this.#sketch)
        localStorage.setItem(`fastsketch:view:${this.#sketch}`, JSON.stringify({ x, y, scale, natural }));
    });
  }

  #listen() {
    const { connection, drawing } = this;
    connection.on("hello", (hello) => {
      this.#wet.dryAll();
      if (hello.sketch !== this.#sketch) this.#startSketch(hello);
      drawing.update({ items: hello.items, gone: [...this.items.keys()] });
      this.select([]);
      this.#watch();
      this.emit("update", hello);
    });
    connection.on("resent", ({ id, action }) => {
      if (action.type === "contact") this.#wet.hold(id, this.#wet.trail(this.roleOf(action), action.points));
    });
    connection.on("update", (update) => {
      drawing.update(update);
      if (this.selection.ids.length) this.select(this.selection.ids);
      this.emit("update", update);
    });
    connection.on("done", ({ id, selected, chosen }) => {
      this.#wet.dry(id);
      if (selected) this.select(selected);
      if (chosen) this.emit("choose", chosen);
    });
    connection.on("details", (details) => {
      drawing.showDetails(details);
      this.emit("details", details);
    });
  }

  #startSketch({ sketch, naturalScale, items }) {
    const remembered = localStorage.getItem(`fastsketch:view:${sketch}`);
    this.#sketch = sketch;
    this.drawing.showDetails({ captions: {} });
    this.drawing.glow([]);
    this.viewport.set(
      remembered ? JSON.parse(remembered) : { x: 0, y: 0, scale: naturalScale, natural: naturalScale },
    );
    if (items.length && !remembered) this.viewport.fit(union(items.map((item) => item.box)));
  }
}
