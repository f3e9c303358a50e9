/** The opening explorer beside the analysis board. */

import { button, byId, fill, html, svg } from "./dom.js";
import { _, language } from "./i18n.js";
import { lineTo, queryOf } from "./lines.js";
import { Refusal, reason, request } from "./requests.js";
import { moveLabel } from "./words.js";

/**
 * @typedef {{move: string, games: number, wins: number[], draws: number, score: number | null, share: number}} Branch
 * @typedef {object} Example
 * @property {number} id
 * @property {number} board
 * @property {number} ply
 * @property {string[]} players
 * @property {string | null} event
 * @property {string | null} date
 * @property {string} ended
 * @property {boolean} imported
 * @property {{winner: string | null, margins: string[] | null, reasons: string[]}} result
 * @typedef {import("./tree.js").Step} Step
 */

const TYPING_MS = 300;
const INDEXING_MS = 3000;

const count = new Intl.NumberFormat(language);
const percent = new Intl.NumberFormat(language, { style: "percent" });

/** @param {string} name */
const plainName = (name) => name.replace(/ \(imported\)$/, "");

/** @param {Example} example */
function listed({ id, board, ply, players, event, date, ended, imported, result }) {
  const { winner, margins, reasons } = result;
  const points = players.map((name) => (winner === null ? "½" : Number(name === winner))).join("–");
  const margin = Math.abs(Number(margins?.[0]));
  return html(
    "li",
    {},
    html(
      "a",
      { href: `/matches/${id}#${board ? `${board + 1}:` : ""}${ply}` },
      html("bdi", {}, players.map(plainName).join(" – ")),
      html("span", {}, reasons.includes("unknown") ? "*" : points + (margin ? ` (${count.format(margin)})` : "")),
      html("small", {}, event),
      html("small", {}, imported ? date : ended.slice(0, 10)),
    ),
  );
}

export class Explorer {
  #form = /** @type {HTMLFormElement} */ (byId("filters"));
  #body = byId("explored");
  /** The address of what is shown, or on its way. */
  #asked = "";
  #stop = new AbortController();
  #timer = 0;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {(from: Step, move: string) => void} play
   */
  constructor(stage, play) {
    this.stage = stage;
    this.play = play;
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        stage.onStep();
        this.#suggest();
      }, TYPING_MS);
    });
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }

  async #suggest() {
    const name = this.#field("player").value.trim();
    /** @type {string[]} */
    const names = name ? await request(`/explorer/players?${queryOf({ name })}`).then((reply) => reply.json(), () => []) : [];
    const value = (/** @type {string} */ each) => (names.includes(plainName(each)) ? each : plainName(each));
    fill(byId("suggested"), names.map((each) => html("option", { value: value(each) })));
  }

  /** A new game is on the board. */
  reset() {
    const { board } = this.stage.panels[0].surface;
    const names = /** @type {Record<string, string>} */ ({ black: _("Black"), white: _("White"), blue: _("Blue"), orange: _("Orange") });
    const options = this.stage.sheets[0].seats.map((seat, number) => html("option", { value: seat }, names[board.colour(number)] ?? seat));
    fill(this.#field("colour"), [html("option", { value: "" }, _("Either")), ...options]);
    this.#asked = "";
  }

  /**
   * @param {import("./tree.js").Origin} origin
   * @param {Step} step
   */
  async show(origin, step) {
    const value = (/** @type {string} */ name) => (this.#field(name).checkValidity() ? this.#field(name).value.trim() : "");
    const player = value("player");
    this.#field("colour").disabled = !player;
    const filters = { player, colour: player && value("colour"), since: value("since"), until: value("until") };
    const line = lineTo(origin, step);
    const address = `/api/explorer?${queryOf({ ...line, ...filters })}`;
    if (address === this.#asked) return;
    this.#stop.abort();
    const { signal } = (this.#stop = new AbortController());
    [this.#asked, this.#body.ariaBusy] = [address, "true"];
    try {
      /** @type {{games: number, moves: Branch[], examples: Example[], indexing: boolean}} */
      const { games, moves, examples, indexing } = await (await request(address, { signal })).json();
      const isFiltered = Object.values(filters).some(Boolean);
      const year = (/** @type {string} */ text, /** @type {string} */ day) => text && `${text.padStart(4, "0")}-${day}`;
      const search = queryOf({ ...line, moves: line.moves || (line.position ? "" : "/"), name: plainName(player), since: year(filters.since, "01-01"), until: year(filters.until, "12-31") });
      fill(this.#body, [
        indexing && html("p", { class: "notice" }, _("The archive is still being indexed, so some games are missing.")),
        moves.length > 0 && this.#table(step, moves),
        games ? html("p", {}, html("a", { href: `/archive?${search}` }, _("Games: %(count)s", { count: count.format(games) }))) : html("p", { class: "muted" }, _("No game has reached this position.")),
        games > 0 && html("ul", { class: "listing" }, ...examples.map(listed)),
      ]);
      byId("no-archive").hidden = games > 0 || isFiltered || Boolean(step.parent || origin.position);
      if (indexing) setTimeout(() => this.#askAgain(address), INDEXING_MS);
    } catch (error) {
      if (signal.aborted) return;
      const isHint = error instanceof Refusal && error.status === 409;
      fill(this.#body, [html("p", { class: "notice bad" }, isHint ? _("There is no analysis during a rated game.") : reason(error))]);
    }
    this.#body.ariaBusy = "false";
  }

  /** @param {string} address */
  #askAgain(address) {
    if (address !== this.#asked) return;
    this.#asked = "";
    this.stage.onStep();
  }

  /**
   * @param {Step} step
   * @param {Branch[]} branches
   */
  #table(step, branches) {
    const { board } = this.stage.panels[0].surface;
    const row = (/** @type {Branch} */ { move, games, wins, draws, score, share }) => {
      const decided = wins.reduce((sum, each) => sum + each, draws) || 1;
      const label = [wins[0], draws, ...wins.slice(1)].join(" : ");
      const bar = svg(
        "svg",
        { class: "results", viewBox: `0 0 ${decided} 1`, preserveAspectRatio: "none", role: "img", "aria-label": label },
        svg("title", {}, label),
        svg("rect", { class: board.colour(0), width: wins[0], height: 1 }),
        svg("rect", { class: board.colour(1), x: decided - wins[1], width: wins[1], height: 1 }),
      );
      const figures = [count.format(games), percent.format(share), score === null ? "–" : percent.format(score)];
      return html(
        "tr",
        { onclick: () => this.play(step, move) },
        html("td", {}, button(moveLabel(move), () => {}, { class: "link", title: move })),
        ...figures.map((text) => html("td", { class: "number" }, text)),
        html("td", {}, bar),
      );
    };
    const heads = [_("Move"), _("Games"), _("Share"), _("Score")].map((head, i) => html("th", { scope: "col", class: i ? "number" : null }, head));
    const table = html("table", {}, html("thead", {}, html("tr", {}, ...heads, html("td"))), html("tbody", {}, ...branches.map(row)));
    return html("div", { class: "branches" }, table);
  }
}
