/** The new-game form. It only spells a game's name: the server says whether there is such a game. */

import { Board } from "./board.js";
import { byId, fill } from "./dom.js";
import { _ } from "./i18n.js";
import { describe } from "./words.js";

const form = /** @type {HTMLFormElement} */ (byId("new-game"));
const dialog = /** @type {HTMLDialogElement} */ (form.closest("dialog"));
const tags = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[data-tag]")]);
const board = new Board(false);

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {string} name */
function value(name) {
  const control = field(name);
  return control.type === "checkbox" && !control.checked ? "" : control.value.trim();
}

function presets() {
  return /** @type {HTMLOptionElement[]} */ ([...form.querySelectorAll("option[data-rules]")]);
}

function spelledRules() {
  return tags.map((tag) => `${tag.dataset.tag}=${tag.type === "checkbox" ? Number(tag.checked) : tag.value || 0}`).join();
}

function applyPreset() {
  const rules = presets().find((option) => option.selected)?.dataset.rules;
  /** @type {HTMLDetailsElement} */ (byId("tags")).open ||= !rules;
  for (const [i, item] of (rules?.split(",") ?? []).entries()) {
    const [, setting] = item.split("=");
    if (tags[i].type === "checkbox") tags[i].checked = setting === "1";
    else tags[i].value = setting;
  }
}

function spelledName() {
  const family = value("family");
  if (family === "othello") {
    const random = value("random") && `r${value("discs")}`;
    const colour = value("komi") || random ? "" : value("colour");
    return `${value("synchro")}${value("board")}${value("komi")}${random}${value("anti")}${colour}`;
  }
  if (family === "kropki") {
    const start = value("start") === "empty" ? "" : value("start");
    const komi = Number(value("kropki-komi")) ? `komi=${value("kropki-komi")}` : "";
    return ["kropki", value("size"), value("preset") || spelledRules(), start, komi].filter(Boolean).join(":");
  }
  if (family === "chess") return value("variant") === "chess" ? "chess" : `chess:${value("variant")}`;
  return `free:${value("free-size")}${value("players") === "2" ? "" : `:players=${value("players")}`}`;
}

async function showGame() {
  const name = value("name");
  const { title, error = "", picture, seats = [] } = await describe(name);
  if (name !== value("name")) return;
  byId("name-trouble").textContent = error;
  byId("name-title").textContent = error ? "" : title;
  board.seats = seats;
  if (picture) board.show(picture);
  fill(byId("name-picture"), [picture && board.element]);
}

function reveal() {
  for (const part of /** @type {NodeListOf<HTMLFieldSetElement>} */ (form.querySelectorAll("fieldset[data-when]"))) {
    const [name, wanted] = (part.dataset.when ?? "").split("=");
    part.hidden = part.disabled = value(name) !== wanted;
  }
  const isOpponentMet = /^(anyone|player)$|^builtin:/.test(value("opponent"));
  byId("create").textContent = value("opponent") === "anyone" ? _("Post the offer") : isOpponentMet ? _("Challenge") : _("Create the link");
}

/** @param {EventTarget | null} changed */
function update(changed) {
  if (changed === field("preset")) applyPreset();
  if (tags.some((tag) => tag === changed)) {
    field("preset").value = presets().find((option) => option.dataset.rules === spelledRules())?.value ?? "";
  }
  reveal();
  if (!changed || (changed instanceof Element && changed.closest("#game-fields"))) field("name").value = spelledName();
  showGame();
}

/**
 * @param {import("./line.js").Line} line
 * @returns {(opponent: string, player?: string) => void} opens the form
 */
export function setUpForm(line) {
  form.addEventListener("input", (event) => update(event.target));
  byId("close-form").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const opponent = value("opponent");
    const to = opponent === "player" ? value("player") : opponent.startsWith("builtin:") ? opponent : "";
    const words = [value("name"), `clock=${value("clock") || value("own-clock")}`, to && `to=${to}`];
    words.push(opponent === "link" ? "link=1" : "", value("rated") && "rated=1");
    line.send(`ask ${words.filter(Boolean).map((word) => word.replace(/\s/g, "")).join(" ")}`);
  });
  line.on("offer", ({ fields }) => fields.from === line.name && dialog.close());
  applyPreset();
  return (opponent, player = "") => {
    field("opponent").value = opponent;
    field("player").value = player;
    byId("form-trouble").textContent = "";
    update(null);
    dialog.showModal();
  };
}
