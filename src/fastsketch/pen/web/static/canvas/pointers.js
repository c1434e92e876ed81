// Pointer Events in, contacts out. What a contact means is the backend's rule, asked through `begin`.

const TIP = 1,
  BARREL = 2,
  MIDDLE = 4,
  ERASER = 32;
const PALM_LINGER_MS = 400;
const WHEEL_LINE = 16;

/** A pen that hovers with its button held reports the button but no pressure. */
function touching(event) {
  if (event.pointerType !== "pen") return event.buttons !== 0;
  return (event.buttons & (TIP | ERASER)) !== 0 || (event.buttons !== 0 && event.pressure > 0);
}

function toolOf(event) {
  if (event.pointerType === "touch") return "touch";
  if (event.buttons & ERASER) return "eraser";
  return event.buttons & BARREL || event.shiftKey ? "barrel" : "tip";
}

export class Pointers {
  penSeen = false;
  #penTime = -Infinity;
  #pressed = new Set();
  #fingers = new Map();
  #active = null;
  #frame;

  /** `begin(tool, point, event)` returns null, or a contact with `move(points, event)`, `end()` and `cancel()`. */
  constructor(element, viewport, begin) {
    Object.assign(this, { element, viewport, begin });
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event, "end"));
    element.addEventListener("pointercancel", (event) => this.#release(event, "cancel"));
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** A contact that drags the page. */
  panning({ clientX, clientY }) {
    const move = (_, event) => {
      this.viewport.pan(event.clientX - clientX, event.clientY - clientY);
      ({ clientX, clientY } = event);
    };
    return { move, end() {}, cancel() {} };
  }

  #down(event) {
    this.#notePen(event);
    if (event.isTrusted) this.element.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") {
      this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
      if (this.#fingers.size > 1) return this.#dropFinger();
    } else {
      this.#pressed.add(event.pointerId);
    }
    if (touching(event)) this.#start(event);
  }

  #start(event) {
    if (this.#active) return;
    this.#frame = this.element.getBoundingClientRect();
    const contact =
      event.buttons === MIDDLE
        ? this.panning(event)
        : this.begin(toolOf(event), this.#points([event])[0], event);
    if (contact) this.#active = { id: event.pointerId, finger: event.pointerType === "touch", contact };
  }

  #move(event) {
    this.#notePen(event);
    if (this.#fingers.has(event.pointerId)) this.#moveFinger(event);
    if (this.#active?.id !== event.pointerId) {
      // With the button already held, the tip's landing arrives as a move.
      if (this.#pressed.has(event.pointerId) && touching(event)) this.#start(event);
    } else if (touching(event)) {
      const samples = event.getCoalescedEvents?.() ?? [];
      this.#active.contact.move(this.#points(samples.length ? samples : [event]), event);
    } else {
      this.#finish("end");
    }
  }

  #release(event, how) {
    this.#fingers.delete(event.pointerId);
    this.#pressed.delete(event.pointerId);
    if (this.#active?.id === event.pointerId) this.#finish(how);
  }

  #finish(how) {
    const { contact } = this.#active;
    this.#active = null;
    contact[how]();
  }

  #dropFinger() {
    if (this.#active?.finger) this.#finish("cancel");
  }

  #notePen(event) {
    if (event.pointerType !== "pen") return;
    this.penSeen = true;
    this.#penTime = event.timeStamp;
    this.#dropFinger();
  }

  /** Two fingers pan and pinch, unless the pen is so near that they are likely a palm. */
  #moveFinger(event) {
    const before = [...this.#fingers.values()];
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    if (before.length !== 2 || this.#active || event.timeStamp - this.#penTime < PALM_LINGER_MS) return;
    const after = [...this.#fingers.values()];
    const middle = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    const spread = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
    const [from, to] = [middle(before), middle(after)];
    this.viewport.pan(to[0] - from[0], to[1] - from[1]);
    this.viewport.zoom(spread(after) / spread(before), to);
  }

  #wheel(event) {
    event.preventDefault();
    if (this.#active) return;
    const unit = event.deltaMode ? WHEEL_LINE : 1;
    if (event.ctrlKey || event.metaKey) {
      const step = Math.max(-25, Math.min(25, event.deltaY * unit));
      this.viewport.zoom(Math.exp(-step / 100), [event.clientX, event.clientY]);
    } else {
      this.viewport.pan(-event.deltaX * unit, -event.deltaY * unit);
    }
  }

  #points(samples) {
    return samples.map((sample) => [
      ...this.viewport.toPage(sample.clientX, sample.clientY, this.#frame),
      performance.timeOrigin + sample.timeStamp,
    ]);
  }
}
