// New, open, save, export, recent sketches, and the kind of diagram.

import { html } from "../canvas/dom.js";
import { button, byId, reporting, spaced } from "./page.js";

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

const titled = (name) => spaced(name).replace(/^./, (letter) => letter.toUpperCase());

function choosePage(pages) {
  const dialog = byId("pages");
  byId("page-choices").replaceChildren(
    ...pages.map((page) => html("button", { value: page }, `Page ${page}`)),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

export function addFiles(canvas) {
  const { connection } = canvas;
  const post = (path, query, body) =>
    connection.request(`${path}?${new URLSearchParams(query)}`, { method: "POST", body });

  const download = reporting(async (path, suffix) => {
    const url = URL.createObjectURL(await (await connection.request(path)).blob());
    html("a", { href: url, download: connection.hello.title + suffix }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  });

  const upload = reporting(async (file) => {
    const { pages } = await (await post("upload", { name: file.name }, file)).json();
    const page = pages && (await choosePage(pages));
    if (page) await post("upload", { name: file.name, page }, file);
  });

  const listRecent = reporting(async () => {
    const sketches = await (await connection.request("sketches")).json();
    const entry = ({ id, title, changed }) =>
      html(
        "button",
        { onclick: reporting(() => post("open", { id })) },
        html("span", {}, title),
        html("small", {}, WHEN.format(changed * 1000)),
      );
    byId("recent").replaceChildren(
      ...(sketches.length ? [html("h3", {}, "Earlier sketches"), ...sketches.map(entry)] : []),
    );
  });

  const exportEntry = ({ name, title, suffix }) => {
    const query = () => new URLSearchParams({ view: canvas.settings.view, style: canvas.settings.style });
    return button([title, html("small", {}, suffix)], () => download(`export/${name}?${query()}`, suffix));
  };

  connection.on("hello", ({ title, domain, domains, formats }) => {
    document.title = `${title} – fastsketch`;
    byId("domain").replaceChildren(
      ...domains.map((name) => html("option", { value: name, selected: name === domain }, titled(name))),
    );
    byId("export-menu").replaceChildren(...formats.map(exportEntry));
  });
  byId("domain").onchange = reporting(async ({ target }) => {
    target.blur();
    await post("domain", { name: target.value }).catch((error) => {
      target.value = connection.hello.domain;
      throw error;
    });
  });
  byId("file-menu").addEventListener("toggle", ({ newState }) => newState === "open" && listRecent());
  byId("new").onclick = reporting(() => post("new", {}));
  byId("open").onclick = () => byId("file").click();
  byId("save").onclick = () => download("save", ".fastsketch");
  byId("file").onchange = ({ target }) => {
    if (target.files.length) upload(target.files[0]);
    target.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) upload(event.dataTransfer.files[0]);
  });
}
