/** The new-game form. The server spells a game's name from its fields, and says whether there is such a game. */

import { Board } from "./board.js";
import { byId, fill } from "./dom.js";
import { _ } from "./i18n.js";
import { describe } from "./words.js";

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
  const name = value("name");
  const { title, error = "", picture } = await describe(name);
  if (name !== value("name")) return;
  byId("name-trouble").textContent = error;
  byId("name-title").textContent = error ? "" : title;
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
  reveal();
  const name = changed instanceof Element ? changed.closest("#game-fields [name]")?.getAttribute("name") : "";
  if (typeof name === "string") spelling = spelling.then(() => spell(name));
  spelling.then(showGame);
}

/**
 * @param {import("./connection.js").Connection} line
 * @returns {(opponent: string, player?: string) => void} opens the form
 */
export function setUpForm(line) {
  form.addEventListener("input", (event) => update(event.target));
  byId("close-form").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await spelling;
    const opponent = value("opponent");
    const to = opponent === "player" ? value("player") : opponent.startsWith("builtin:") ? opponent : "";
    const words = [value("name"), `clock=${value("clock") || value("own-clock")}`, to && `to=${to}`];
    words.push(opponent === "link" ? "link=1" : "", value("rated") && "rated=1", "keep=1");
    line.sendOnce(`ask ${words.filter(Boolean).map((word) => word.replace(/\s/g, "")).join(" ")}`);
  });
  line.on("offer", ({ fields }) => fields.from === line.name && dialog.close());
  return (opponent, player = "") => {
    field("opponent").value = opponent;
    field("player").value = player;
    byId("form-trouble").textContent = "";
    update(null);
    dialog.showModal();
  };
}
