// The WebSocket to the server. It reconnects by itself, and emits each message under its type.

import { Emitter } from "./dom.js";
import { Outbox } from "./outbox.js";

const RETRY_MS = [100, 250, 500, 1000, 2000];

export class Connection extends Emitter {
  online = false;
  /** True once a server answers here but no longer takes this address. */
  expired = false;
  /** The latest `hello`: the open sketch, its domain and what each tool does. */
  hello = null;
  #socket;
  #outbox = new Outbox();
  #unconfirmed = new Set();
  #failures = 0;

  /** `address` is the one that the server printed. */
  constructor(address) {
    super();
    this.address = address;
    this.#open();
    addEventListener("focus", () => this.online && this.#resend());
  }

  get unconfirmed() {
    return this.#unconfirmed.size;
  }

  /** Send a message that is of no use later. */
  send(message) {
    if (this.online) this.#socket.send(JSON.stringify(message));
  }

  /** Send a change to the sketch, now or once the server is back. A `done` event answers it by id. */
  edit(action) {
    const edit = { type: "edit", id: this.#outbox.nextId(), sketch: this.hello.sketch, action };
    this.#dispatch(edit);
    this.#outbox.add(edit);
    return edit.id;
  }

  /** Make an HTTP request. A refusal throws an Error with the server's words. */
  async request(path, options) {
    const response = await fetch(new URL(path, this.address), options).catch(() => {
      throw new Error("The server is not answering. Start fastsketch draw again.");
    });
    if (response.status === 500) throw new Error("That failed on the server. Its terminal has the details.");
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  #dispatch(edit) {
    this.send(edit);
    this.#unconfirmed.add(edit.id);
    this.emit("sent", edit);
    this.emit("status");
  }

  /** Another tab may have left edits behind, too. */
  #resend() {
    for (const edit of this.#outbox
      .waiting(this.hello.sketch)
      .filter(({ id }) => !this.#unconfirmed.has(id))) {
      this.#dispatch(edit);
      this.emit("resent", edit);
    }
  }

  async #askWhy() {
    const response = await fetch(this.address, { method: "HEAD" }).catch(() => null);
    this.expired = response?.status === 403;
    this.emit("status");
  }

  #open() {
    const url = new URL("socket", this.address);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      this.online = false;
      this.emit("status");
      if (this.#failures > 0) this.#askWhy();
      setTimeout(() => this.#open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    };
  }

  #receive(message) {
    if (message.type === "hello") {
      this.hello = message;
      this.online = true;
      this.#failures = 0;
      this.#unconfirmed.clear();
    }
    this.emit(message.type, message);
    if (message.type === "hello") {
      this.#resend();
      this.emit("status");
    }
    if (message.done) {
      this.#unconfirmed.delete(message.done.id);
      this.emit("done", message.done);
      this.#outbox.remove(message.done.id);
      this.emit("status");
    }
  }
}
