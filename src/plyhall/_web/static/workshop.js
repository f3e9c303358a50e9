/** Tries a variant out as it is written. The server plays each move on the position's text, and keeps nothing. */

import { byId, fill, html } from "./dom.js";
import { FreeInput } from "./free-input.js";
import { _ } from "./i18n.js";
import { ListedInput } from "./listed-input.js";
import { Panel } from "./panel.js";
import { Step } from "./tree.js";
import { sentence } from "./words.js";

/**
 * @typedef {object} Answer
 * @property {string} [error]
 * @property {string[]} seats
 * @property {import("./match.js").About["entry"]} entry
 * @property {string[]} rules
 * @property {string} move
 * @property {string} position
 * @property {import("./tree.js").Picture} picture
 * @property {string[]} legal
 * @property {import("./tree.js").Outcome | null} outcome
 */

const TYPING_MS = 500;

const draft = /** @type {HTMLFormElement} */ (byId("draft"));
const panel = new Panel();
/** @type {Answer[]} the start, and the position after each move */
let played = [];
/** The last definition that was right, by which the board goes on while the text is being changed. */
let fields = {};
let asked = 0;
let timer = 0;

/**
 * @param {Record<string, string>} more
 * @returns {Promise<Answer | undefined>} nothing if something else has been asked meanwhile
 */
async function ask(more) {
  const request = ++asked;
  const answer = await fetch("/workshop/try", { method: "POST", body: new URLSearchParams({ ...fields, ...more }) })
    .then((reply) => reply.json())
    .catch(() => ({ detail: _("The server cannot be reached.") }));
  return request === asked ? { error: answer.detail, ...answer } : undefined;
}

function show() {
  const { seats, entry, move, picture, legal, outcome } = played[played.length - 1];
  const step = Object.assign(new Step(undefined, move), { whole: picture });
  [panel.input, panel.seat] = [undefined, picture.turn];
  // The first seat stays at the bottom, whoever is to move.
  panel.turned = seats.length === 2 && picture.turn === 1;
  panel.show({ seats, players: [], komi: null, outcome, root: step }, step);
  /** @type {import("./listed-input.js").Turn} */
  const turn = {
    picture,
    legal,
    entry,
    chains: false,
    colour: picture.colours[picture.turn],
    refusal: () => _("The rules do not allow that move."),
    play,
    preview: async () => ({}),
    complain: (text) => panel.complain(text),
    redraw: () => panel.redraw(),
    names: () => panel.names(),
  };
  if (!outcome) panel.input = entry === "free" ? new FreeInput(turn) : new ListedInput(turn);
  panel.redraw();
}

/** @param {string} move */
async function play(move) {
  const answer = played.length ? await ask({ position: played[played.length - 1].position, move }) : undefined;
  if (!answer) return;
  if (!answer.error) played.push(answer);
  show();
  panel.complain(answer.error ? sentence(answer.error) : "");
}

async function begin(isFirst = false) {
  const form = new FormData(draft);
  const written = { family: String(form.get("family")), source: String(form.get("source")) };
  const answer = await ask(written);
  if (!answer) return;
  // At first the page may hold the server's word on a post that failed.
  if (answer.error || !isFirst) fill(byId("faults"), [answer.error && html("p", { class: "notice bad", role: "alert" }, sentence(answer.error))]);
  if (answer.error) return;
  [fields, played] = [written, [answer]];
  fill(byId("rules"), answer.rules.map((paragraph) => html("p", {}, paragraph)));
  fill(byId("boards"), [panel.element]);
  show();
}

/** @param {number} count */
function keep(count) {
  if (!played.length) return;
  played.length = Math.max(count, 1);
  show();
}

draft.querySelector("textarea")?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(begin, TYPING_MS);
});
byId("back").addEventListener("click", () => keep(played.length - 1));
byId("restart").addEventListener("click", () => keep(1));
byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  const input = /** @type {HTMLInputElement} */ (byId("typed"));
  if (input.value.trim()) play(input.value.trim());
  input.value = "";
});
const address = /** @type {HTMLInputElement | null} */ (document.getElementById("address"));
if (address) {
  address.value = location.href;
  address.addEventListener("focus", () => address.select());
}
begin(true);
