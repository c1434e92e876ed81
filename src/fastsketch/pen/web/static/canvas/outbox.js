// Edits that the server has not yet confirmed. They outlive a reload, and the server drops repeats by id.

const PREFIX = "fastsketch:edit:";

export class Outbox {
  #edits = new Map();
  #tab = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  #count = 0;

  /** Ids sort in the order of their making. */
  nextId() {
    return `${Date.now().toString(36)}-${(this.#count++).toString(36).padStart(5, "0")}-${this.#tab}`;
  }

  add(edit) {
    this.#edits.set(edit.id, edit);
    try {
      localStorage.setItem(PREFIX + edit.id, JSON.stringify(edit));
    } catch {
      // Storage is full; the edit still waits in memory.
    }
  }

  remove(id) {
    localStorage.removeItem(PREFIX + id);
    this.#edits.delete(id);
  }

  /** The waiting edits of one sketch, oldest first, with those that a closed tab left behind. */
  waiting(sketch) {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX))
        this.#edits.set(key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key)));
    }
    return [...this.#edits.values()]
      .filter((edit) => edit.sketch === sketch)
      .sort((a, b) => (a.id < b.id ? -1 : 1));
  }
}
