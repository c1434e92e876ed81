// Whether the work is saved, and the server's words when it refuses something.

import { byId, toast } from "./page.js";

const QUIET_MS = 400;
const NOTES = { scribble: "Scribbled out. Undo brings it back." };

export function addStatus({ connection }) {
  const status = byId("status");
  let timer;
  const show = () => {
    const waiting = connection.unconfirmed;
    const kept = waiting
      ? `${waiting} ${waiting === 1 ? "change is" : "changes are"} kept here`
      : "Keep drawing";
    const trouble = connection.expired
      ? "Open the server's new address to go on. Your ink comes along."
      : `Reconnecting… ${kept}`;
    const text = connection.online ? (waiting ? "Saving…" : "Saved") : trouble;
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("offline", !connection.online);
  };
  connection.on("status", () => {
    clearTimeout(timer);
    if (connection.online && connection.unconfirmed) timer = setTimeout(show, QUIET_MS);
    else show();
  });
  connection.on("done", ({ error, action }) => (error || NOTES[action]) && toast(error ?? NOTES[action]));
  connection.on("error", ({ error }) => toast(error));
}
