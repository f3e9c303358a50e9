/** Shows a file that is chosen, dropped or pasted. The server reads it, and keeps nothing. */

import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { keptInTab } from "./kept.js";
import { mount } from "./review.js";
import { Stage } from "./stage.js";
import { sheetOf } from "./tree.js";

const stage = new Stage();
const games = /** @type {HTMLSelectElement} */ (byId("games"));
const finding = /** @type {HTMLInputElement} */ (byId("finding"));
const chooser = /** @type {HTMLInputElement} */ (byId("file"));
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
/** So that a reload, as for another language, does not close the file. */
const [keptFile, keptIndex] = [keptInTab("file"), keptInTab("file-index")];
/** @type {Blob | undefined} */
let file;
/** @type {{label: string, words: string}[] | undefined} */
let listed;
let asked = 0;
let shown = 0;
let unmount = () => {};

/** @param {string} words */
function folded(words) {
  return words.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ł", "l").replaceAll("ø", "o");
}

function list() {
  const wanted = folded(finding.value).split(/[\s,]+/);
  const fitting = [...(listed ?? []).entries()].filter(([, { words }]) => wanted.every((word) => words.includes(word)));
  const options = fitting.map(([value, { label }]) => html("option", { value, selected: value === shown }, label));
  const isListed = fitting.some(([number]) => number === shown);
  fill(games, [!isListed && html("option", { value: "", disabled: true, selected: true }, _("Games: %(count)s", { count: fitting.length })), ...options]);
  byId("choosing").hidden = (listed?.length ?? 0) < 2;
}

/**
 * @param {number} index
 * @param {string} [place] the step to go to
 */
async function show(index, place = "0") {
  const request = ++asked;
  const trouble = byId("trouble");
  trouble.textContent = "";
  const query = new URLSearchParams({ index: String(index), lists: String(!listed) });
  const answer = await fetch(`/view/frames?${query}`, { method: "POST", body: file })
    .then((reply) => reply.json())
    .catch(() => ({ detail: _("The server cannot be reached.") }));
  if (request !== asked) return;
  /** @type {{detail?: string, games?: string[], title?: string, facts?: string[][], boards?: import("./tree.js").Frames[]}} */
  const { detail = "", games: labels, title = "", facts = [], boards = [] } = answer;
  trouble.textContent = detail;
  keptIndex.set((shown = index));
  if (!listed) {
    listed = labels?.map((label) => ({ label, words: folded(label) }));
    list();
  }
  unmount();
  byId("match").hidden = !boards.length;
  if (!boards.length) return;
  /** @type {HTMLDetailsElement} */ (byId("opening")).open = false;
  byId("title").textContent = title;
  fill(byId("facts"), facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  stage.load(boards.map(sheetOf));
  for (const panel of stage.panels) panel.linked = false;
  stage.followAddress(place);
  unmount = await mount(byId("analysis"), stage);
}

/** @param {Blob | undefined} blob */
function open(blob) {
  const limit = Number(chooser.dataset.limit);
  if (!blob) return;
  if (blob.size > limit) {
    byId("trouble").textContent = _("That file is too large: the limit is %(bytes)s bytes.", { bytes: limit });
    return;
  }
  [file, listed, finding.value] = [blob, undefined, ""];
  const reader = new FileReader();
  reader.addEventListener("load", () => file === blob && keptFile.set(String(reader.result).split(",").at(-1)));
  reader.readAsDataURL(blob);
  show(0);
}

if (keptFile.get()) {
  file = new Blob([Uint8Array.from(atob(keptFile.get()), (letter) => letter.charCodeAt(0))]);
  show(keptIndex.get() ?? 0, location.hash.slice(1));
}
finding.addEventListener("input", list);
finding.addEventListener("keydown", (event) => {
  const first = [...games.options].find((option) => !option.disabled);
  if (event.key !== "Enter" || !first) return;
  first.selected = true;
  games.focus();
  event.preventDefault();
  show(Number(first.value));
});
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
  if (target === text || target === finding || !clipboardData) return;
  open(clipboardData.files[0] ?? new Blob([clipboardData.getData("text")]));
});
