/** Shows a file that is chosen, dropped or pasted. The server reads it, and keeps nothing. */

import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { Stage } from "./stage.js";
import { sheetOf } from "./tree.js";

const stage = new Stage();
const games = /** @type {HTMLSelectElement} */ (byId("games"));
const chooser = /** @type {HTMLInputElement} */ (byId("file"));
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
/** @type {Blob | undefined} */
let file;
let asked = 0;

/** @param {number} index */
async function show(index) {
  const request = ++asked;
  const trouble = byId("trouble");
  const limit = Number(chooser.dataset.limit);
  if (!file || file.size > limit) {
    trouble.textContent = _("That file is too large: the limit is %(bytes)s bytes.", { bytes: limit });
    return;
  }
  trouble.textContent = "";
  const query = new URLSearchParams({ index: String(index) });
  const answer = await fetch(`/view/frames?${query}`, { method: "POST", body: file })
    .then((reply) => reply.json())
    .catch(() => ({ detail: _("The server cannot be reached.") }));
  if (request !== asked) return;
  /** @type {{detail?: string, games?: [number, string][], title?: string, facts?: string[][], boards?: import("./tree.js").Frames[]}} */
  const { detail = "", games: listed = [], title = "", facts = [], boards = [] } = answer;
  trouble.textContent = detail;
  fill(games, listed.map(([number, label]) => html("option", { value: number, selected: number === index }, label)));
  byId("choosing").hidden = listed.length < 2;
  byId("match").hidden = !boards.length;
  if (!boards.length) return;
  /** @type {HTMLDetailsElement} */ (byId("opening")).open = false;
  byId("title").textContent = title;
  fill(byId("facts"), facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  stage.load(boards.map(sheetOf));
  for (const panel of stage.panels) panel.linked = false;
  stage.goTo(0);
}

/** @param {Blob | undefined} blob */
function open(blob) {
  if (!blob) return;
  file = blob;
  show(0);
}

games.addEventListener("change", () => show(Number(games.value)));
chooser.addEventListener("change", () => open(chooser.files?.[0]));
byId("pasting").addEventListener("submit", (event) => {
  event.preventDefault();
  open(new Blob([text.value]));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});
addEventListener("paste", ({ target, clipboardData }) => {
  if (target === text || !clipboardData) return;
  open(clipboardData.files[0] ?? new Blob([clipboardData.getData("text")]));
});
