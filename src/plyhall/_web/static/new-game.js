/** The new-game form. The server spells a game's name from its fields, and says whether there is such a game. */

import { Board } from "./board.js";
import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { colourName, describe, isProgram } from "./words.js";

const form = /** @type {HTMLFormElement} */ (byId("new-game"));
const dialog = /** @type {HTMLDialogElement} */ (form.closest("dialog"));
const board = new Board(false);
/** The last request for a name. Each waits for the one before, which may change the fields. */
let spelling = Promise.resolve();

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {HTMLInputElement} control */
function valueOf(control) {
  return control.type === "checkbox" && !control.checked ? "" : control.value.trim();
}

/** @param {string} name */
function value(name) {
  return valueOf(field(name));
}

/** @param {string} changed a field's name */
async function spell(changed) {
  const family = value("family");
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(`[data-family="${CSS.escape(family)}"] [name]`)]);
  const values = String(new URLSearchParams(controls.map((control) => [control.name, valueOf(control)])));
  const typed = value("name");
  const reply = await fetch(`/games/spell?${new URLSearchParams({ family, values, changed })}`).catch(() => undefined);
  if (!reply?.ok) return;
  const { name, settled } = await reply.json();
  for (const control of controls.filter((each) => each.name in settled)) {
    if (control.type === "checkbox") control.checked = Boolean(settled[control.name]);
    else control.value = settled[control.name];
  }
  if (value("name") === typed) field("name").value = name; // unless one has been typed meanwhile
}

async function showGame() {
  const [name, position] = [value("name"), value("position")];
  const { title, error = "", picture, choosable } = await describe(name, position);
  if (name !== value("name") || position !== value("position")) return;
  byId("name-trouble").textContent = error;
  byId("name-title").textContent = error ? "" : title;
  const hasOwnField = !byId("game-fields").hidden && form.querySelector("fieldset:not([hidden]) [name=colour]");
  const colours = choosable && !hasOwnField ? (picture?.colours ?? []) : [];
  if (!error && byId("seats").dataset.colours !== String(colours)) {
    Object.assign(byId("seats"), { hidden: !colours.length }).dataset.colours = String(colours);
    fill(field("seat"), [html("option", { value: "" }, _("By lot")), ...colours.map((colour, i) => html("option", { value: i + 1 }, colourName(colour)))]);
  }
  if (picture) board.show(picture);
  fill(byId("name-picture"), [picture && board.element]);
}

function reveal() {
  for (const part of /** @type {NodeListOf<HTMLFieldSetElement>} */ (form.querySelectorAll("fieldset[data-when]"))) {
    const [name, wanted] = (part.dataset.when ?? "").split("=");
    part.hidden = part.disabled = value(name) !== wanted;
  }
  field("rated").disabled = "guest" in field("rated").dataset || Boolean(value("position")) || value("name").startsWith("variant:");
  field("rated").checked &&= !field("rated").disabled;
  const isOpponentMet = value("opponent") !== "link";
  byId("create").textContent = value("opponent") === "anyone" ? _("Post the offer") : isOpponentMet ? _("Challenge") : _("Create the link");
}

/** @param {EventTarget | null} changed */
function update(changed) {
  reveal();
  const name = changed instanceof Element ? changed.closest("#game-fields [name]")?.getAttribute("name") : "";
  if (typeof name === "string") spelling = spelling.then(() => spell(name));
  spelling.then(showGame);
}

/**
 * @param {import("./connection.js").Connection} line
 * @returns {(opponent: string, given?: {player?: string, game?: string, position?: string}) => void} opens the form
 */
export function setUpForm(line) {
  form.addEventListener("input", (event) => update(event.target));
  byId("close-form").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await spelling;
    const { position, error } = value("position") ? await describe(value("name"), value("position")) : { position: "", error: "" };
    if (error) return;
    const opponent = value("opponent");
    const to = opponent === "player" ? value("player") : isProgram(opponent) ? opponent : "";
    const words = [value("name"), `clock=${value("clock") || value("own-clock")}`, to && `to=${to}`];
    words.push(opponent === "link" ? "link=1" : "", value("rated") && "rated=1", position ? `position=${position}` : "", value("seat") && `seat=${value("seat")}`, "keep=1");
    line.sendOnce(`ask ${words.filter(Boolean).map((word) => word.replace(/\s/g, "")).join(" ")}`);
  });
  line.on("offer", ({ fields }) => fields.from === line.name && dialog.close());
  return (opponent, { player = "", game = "", position = "" } = {}) => {
    field("opponent").value = opponent;
    field("player").value = player;
    byId("form-trouble").textContent = "";
    field("position").value = position;
    /** @type {HTMLDetailsElement} */ (byId("from-position")).open = Boolean(position);
    // The fields describe another game than the one that was asked for.
    byId("game-fields").hidden = Boolean(game);
    if (game) field("name").value = game;
    update(game ? field("name") : null);
    dialog.showModal();
  };
}
