/** The lobby: quick games, offers, the player's own games and those of others. */

import { Board } from "./board.js";
import { News } from "./news.js";
import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { Connection, batched } from "./connection.js";
import { LiveMatch, MATCH_VERBS } from "./live.js";
import { setUpForm } from "./new-game.js";
import { button, refill } from "./panel.js";
import { clockName, complaint, isProgram, playerLink, terms, titleOf } from "./words.js";

const REFRESH_MS = 8000;
const MOST_OFFERS = 50;

const line = new Connection();
const news = new News(line, { listsTurns: true });
const openForm = setUpForm(line);

/** A match in progress, drawn small. */
class Tile {
  #board = new Board(false);
  #badge = html("span", { class: "badge hot" }, _("Your turn"));
  element = html("a", { class: "tile" });

  /** @param {string} id */
  constructor(id) {
    this.match = new LiveMatch(id);
    this.element.href = `/matches/${id}`;
  }

  get isDue() {
    return this.match.boards.some((board) => board.isDue);
  }

  draw() {
    const [board] = this.match.boards;
    if (!this.element.children.length) {
      const names = html("strong", {}, ...board.players.flatMap((name, i) => [i > 0 && " – ", html("bdi", {}, name)]));
      const notes = html("small", {}, titleOf(board.game), ` · ${clockName(board.clock)}`);
      this.element.append(html("span", { class: "picture" }, this.#board.element), names, notes, this.#badge);
    }
    this.#badge.hidden = !this.isDue;
    if (board.head.whole) this.#board.show(board.head.whole, { move: board.head.move });
  }
}

/** @type {Map<string, Tile>} */
const tiles = new Map();
/** @type {string[]} */
let featured = [];

const drawTiles = batched(() => {
  const playing = [...tiles].filter(([, { match }]) => match.boards[0] && !match.result);
  const mine = playing.filter(([id]) => news.matches.has(id)).map(([, tile]) => tile);
  const others = playing.filter(([id]) => !news.matches.has(id)).map(([, tile]) => tile);
  for (const tile of [...mine, ...others]) tile.draw();
  mine.sort((a, b) => Number(b.isDue) - Number(a.isDue));
  refill(byId("mine"), mine.map((tile) => tile.element));
  refill(byId("others"), others.map((tile) => tile.element));
  const due = mine.filter((tile) => tile.isDue).length;
  byId("my-games").hidden = !mine.length;
  byId("due").textContent = due ? _("Your turn: %(count)s", { count: due }) : "";
  byId("no-others").hidden = others.length > 0;
});

async function feature() {
  if (!line.ready || document.hidden) return;
  const ids = await fetch("/matches/featured").then((reply) => reply.json()).catch(() => featured);
  const fresh = /** @type {string[]} */ (Array.isArray(ids) ? ids : []).filter((id) => !news.matches.has(id));
  for (const id of featured.filter((id) => !fresh.includes(id))) {
    line.send(`unwatch ${id}`);
    tiles.delete(id);
  }
  for (const id of fresh.filter((id) => !featured.includes(id))) {
    tiles.set(id, new Tile(id));
    line.send(`watch ${id}`);
  }
  featured = fresh;
  drawTiles();
}

const drawOffers = batched(() => {
  const rows = [...news.offers].filter(([, offer]) => offer.from === line.name || !offer.to?.split(",").includes(line.name));
  rows.sort(([, a], [, b]) => Number(b.from === line.name) - Number(a.from === line.name));
  const row = (/** @type {[string, import("./news.js").Offer]} */ [id, offer]) => {
    const isMine = offer.from === line.name;
    const waiting = offer.to ? _("Waiting for %(name)s", { name: offer.to }) : _("Waiting for an opponent");
    const mine = offer.link ? html("a", { href: `/challenges/${offer.link}` }, _("Your challenge link")) : waiting;
    const isSeated = seated.has(id);
    const leaving = button(_("Withdraw"), () => line.send(`${isMine ? "cancel" : "decline"} ${id}`));
    return html(
      "li",
      {},
      html("span", { class: "wordy" }, html("strong", {}, isMine ? mine : playerLink(offer.from ?? "")), html("br"), terms(offer)),
      isMine || isSeated ? leaving : button(_("Play"), () => line.sendOnce(`accept ${id}`), { class: "primary" }),
    );
  };
  refill(byId("offers"), rows.slice(0, MOST_OFFERS).map(row));
  byId("no-offers").hidden = rows.length > 0;
});

/** @type {Set<string>} offers for three or more in which the player has taken a seat */
const seated = new Set();
let hasAsked = false;

line.on("welcome", () => {
  tiles.clear();
  seated.clear();
  featured = [];
});
line.on(MATCH_VERBS, (message) => {
  const [id] = message.words[0].split(".");
  if (!tiles.has(id) && news.matches.has(id)) tiles.set(id, new Tile(id));
  tiles.get(id)?.match.hear(message);
  drawTiles();
});
line.on("ready", () => {
  // The greeting came before the options, and so without diagrams.
  for (const id of tiles.keys()) line.send(`watch ${id}`);
  feature();
  for (const control of document.querySelectorAll("[data-needs-line]")) control.removeAttribute("disabled");
});
line.on("seated", ({ words }) => words[1] === line.name && seated.add(words[0]));
line.on("ready offer withdrawn seated", drawOffers);
line.on("offer", ({ fields }) => {
  if (hasAsked && line.ready && fields.link && fields.from === line.name) location.assign(`/challenges/${fields.link}`);
});
line.on("error", ({ words }) => {
  byId(document.querySelector("dialog[open]") ? "form-trouble" : "trouble").textContent = complaint(words);
});
setInterval(feature, REFRESH_MS);
byId("new-game").addEventListener("submit", () => (hasAsked = true));

const level = /** @type {HTMLSelectElement} */ (byId("level"));
const remembered = [...level.options].find((option) => option.value === localStorage.getItem("opponent"));
if (remembered) remembered.selected = true;
level.addEventListener("change", () => localStorage.setItem("opponent", level.value));

for (const tile of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-game]"))) {
  const { game, clock, picture = "" } = tile.dataset;
  const board = new Board(false);
  board.show(JSON.parse(picture));
  fill(/** @type {Element} */ (tile.querySelector(".picture")), [board.element]);
  tile.addEventListener("click", () => line.sendOnce(`ask ${game} clock=${clock} to=${level.value} keep=1`));
}
for (const opener of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-opponent]"))) {
  opener.addEventListener("click", () => openForm(opener.dataset.opponent || level.value));
}
const { challenge: player = "", game, position } = Object.fromEntries(new URLSearchParams(location.search));
if (player || game) {
  history.replaceState(null, "", "/");
  openForm(isProgram(player) ? player : player ? "player" : position ? level.value : "link", { player, game, position });
}
