/** A game's review: the expected score, each player's loss, the worst moves, and another try at each. */

import { button, fill, html, refill, svg } from "./dom.js";
import { boardLink } from "./draft.js";
import { _, language } from "./i18n.js";
import { lineTo, plainMove } from "./lines.js";
import { Mover } from "./mover.js";
import { Refusal, post, reason, request } from "./requests.js";
import { moveLabel } from "./words.js";

/** @typedef {{seat: number, move: string, score: number, loss: number | null, better: string | null}} Judged */
/** @typedef {{state: string, total: number, start: number | null, moves: Judged[]}} Analysis */
/** @typedef {import("./tree.js").Step} Step */
/** @typedef {import("./tree.js").Origin} Origin */
/** @typedef {(begin: boolean) => Promise<Analysis>} Source */

const POLL_MS = 500;
const LISTED = 8;
const CLOSE_ENOUGH = 0.5;
const [WIDTH, HEIGHT, MARGIN] = [360, 96, 6];

const plain = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });

/**
 * The moves that lost most, in the order played.
 * @param {Judged[]} moves
 */
function mistakes(moves) {
  return moves
    .map((move, ply) => ({ ...move, ply, loss: move.loss ?? 0 }))
    .filter((move) => move.better)
    .sort((one, other) => other.loss - one.loss)
    .slice(0, LISTED)
    .sort((one, other) => one.ply - other.ply);
}

/**
 * @param {number} id
 * @param {number} board
 * @returns {Source}
 */
export function matchSource(id, board) {
  return async (begin) => {
    const path = `/api/matches/${id}/analysis?board=${board}`;
    return (await (begin ? request(`${path}&watched=1`, { method: "POST" }) : request(path))).json();
  };
}

/**
 * @param {Origin} origin
 * @param {import("./tree.js").Sheet} sheet
 * @returns {Source} of its main line as it is now
 */
export function lineSource(origin, { root, komi }) {
  const line = lineTo(origin, root.line().at(-1) ?? root);
  return (begin) => post("/analysis/review", { ...line, komi, begin });
}

/** @param {unknown} error */
function excuse(error) {
  const status = error instanceof Refusal ? error.status : 0;
  if (status === 409) return _("There is no analysis during a rated game.");
  if (status === 429) return _("Too many games are waiting for analysis. Try again in a minute.");
  return reason(error);
}

export class Review {
  #picture = html("div");
  #reading = html("p", { class: "reading" });
  #findings = html("div");
  #verdict = html("p", { class: "notice", role: "status" });
  #actions = html("div", { class: "row" });
  #status = html("p", { class: "muted", role: "status" });
  element = html("section", { class: "analysis", "aria-label": _("Review") }, this.#picture, this.#reading, this.#verdict, this.#findings, this.#actions, this.#status);
  #cursor = svg("line", { class: "cursor", y2: HEIGHT });
  /** @type {Analysis} */
  #analysis = { state: "none", total: 0, start: null, moves: [] };
  /** @type {number | undefined} the mistake that is being tried again, by the moves before it */
  #quiz;
  /** @type {Step | undefined} a try that is on the board, and is no part of the game */
  #guess;
  #isClosed = false;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {number} board
   * @param {Origin} origin
   * @param {Source} source
   */
  constructor(stage, board, origin, source) {
    this.stage = stage;
    this.board = board;
    this.origin = origin;
    this.source = source;
    this.steps = stage.sheets[board].root.line();
    this.panel = stage.panels[board];
    this.mover = new Mover(origin, this.panel, () => stage.onStep(), (from, move) => this.#judge(from, move));
    this.#show();
  }

  /** The reader is looking for a better move, which nothing may give away. */
  get isAsking() {
    return this.#quiz !== undefined && this.stage.current() === this.steps[this.#quiz];
  }

  close() {
    this.#isClosed = true;
    this.panel.surface.board.annotate("review", []);
  }

  /** @param {boolean} begin */
  async update(begin) {
    if (this.#isClosed) return;
    try {
      const wasUnderWay = ["waiting", "running"].includes(this.#analysis.state);
      const analysis = await this.source(begin);
      // The server gave it up while this tab slept.
      this.#analysis = wasUnderWay && analysis.state === "none" ? await this.source(true) : analysis;
    } catch (error) {
      this.#analysis.state = "none";
      this.#show();
      return void fill(this.#status, [excuse(error)]);
    }
    if (this.#isClosed) return;
    const hadGraph = this.#picture.hasChildNodes();
    this.#show();
    if (!hadGraph) this.stage.relist(); // the list has given up some of its room
    this.stage.onStep();
    if (["waiting", "running"].includes(this.#analysis.state)) setTimeout(() => this.update(false), POLL_MS);
  }

  #show() {
    const { state, moves, total } = this.#analysis;
    const isQuiz = this.#quiz !== undefined;
    fill(this.#picture, [moves.length > 0 && this.#graph()]);
    fill(this.#findings, state === "done" && !isQuiz ? [this.#totals(), this.#table()] : []);
    const following = mistakes(moves).find(({ ply }) => ply > (this.#quiz ?? Infinity));
    refill(this.#actions, [
      (state === "none" || state === "failed") && button(_("Analyse this game"), () => this.update(true), { disabled: this.steps.length < 2 }),
      isQuiz && button(_("Show the move"), () => this.#leave((this.#quiz ?? 0) + 1)),
      following && button(_("Next mistake"), () => this.#ask(following.ply)),
      isQuiz && button(_("Back to the review"), () => this.#leave(this.#quiz ?? 0)),
    ]);
    fill(this.#status, [
      state === "failed" && _("The analysis failed."),
      state === "waiting" && _("Waiting for the engine…"),
      state === "running" && _("Analysing: %(done)s of %(total)s", { done: moves.length, total }),
    ]);
  }

  /** @param {number} ply */
  #x(ply) {
    return MARGIN + ((WIDTH - 2 * MARGIN) * ply) / this.#analysis.total;
  }

  #scores() {
    return [this.#analysis.start ?? 0, ...this.#analysis.moves.map((move) => move.score)];
  }

  #graph() {
    const { moves, total } = this.#analysis;
    const scores = this.#scores();
    const reach = Math.ceil(Math.max(4, ...scores.map(Math.abs)));
    const y = (/** @type {number} */ score) => HEIGHT / 2 - ((HEIGHT / 2 - MARGIN) * score) / reach;
    const area = `${this.#x(0)},${y(0)} ${scores.map((score, ply) => `${this.#x(ply)},${y(score)}`).join(" ")} ${this.#x(moves.length)},${y(0)}`;
    /** One player's half of the picture, which clips the area under the curve. */
    const half = (/** @type {number} */ seat) => {
      const top = (seat * HEIGHT) / 2;
      const frame = { y: top, width: WIDTH, height: HEIGHT / 2, viewBox: `0 ${top} ${WIDTH} ${HEIGHT / 2}` };
      return svg("svg", frame, svg("polygon", { class: this.panel.surface.board.colour(seat), points: area }));
    };
    const onclick = (/** @type {MouseEvent} */ event) => {
      const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      const share = (((event.clientX - box.left) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      this.#leave(Math.max(0, Math.min(moves.length, Math.round(share * total))));
    };
    return svg(
      "svg",
      { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": _("The expected score after each move"), onclick },
      half(0),
      half(1),
      svg("line", { class: "axis", x2: WIDTH, y1: y(0), y2: y(0) }),
      this.#cursor,
      ...mistakes(moves).map(({ ply, score }) => svg("circle", { cx: this.#x(ply + 1), cy: y(score), r: 3.5 })),
    );
  }

  /** @param {number} seat */
  #swatch(seat) {
    return html("span", { class: `swatch ${this.panel.surface.board.colour(seat)}`, role: "img", "aria-label": this.panel.names()[seat] });
  }

  #totals() {
    const total = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const loss = this.#analysis.moves.reduce((sum, move) => sum + (move.seat === seat ? (move.loss ?? 0) : 0), 0);
      return html("span", {}, this.#swatch(seat), html("bdi", {}, name), html("strong", {}, _("lost %(points)s", { points: plain.format(loss) })));
    };
    return html("p", { class: "totals" }, ...this.panel.names().map(total));
  }

  #table() {
    const rows = mistakes(this.#analysis.moves).map(({ ply, seat, move, loss }) =>
      html(
        "tr",
        { "data-ply": ply + 1 },
        html("td", {}, this.#swatch(seat), " ", button(`${ply + 1}. ${moveLabel(move)}`, () => this.#leave(ply + 1), { class: "link" })),
        html("td", {}, plain.format(loss)),
        html("td", {}, button(_("Try again"), () => this.#ask(ply), { class: "link" })),
      ),
    );
    if (!rows.length) return html("p", { class: "muted" }, _("The engine found no mistake."));
    const heads = [...[_("Move"), _("Points lost")].map((head) => html("th", { scope: "col" }, head)), html("td")];
    return html("div", { class: "mistakes" }, html("table", {}, html("thead", {}, html("tr", {}, ...heads)), html("tbody", {}, ...rows)));
  }

  /**
   * @param {string} text
   * @param {boolean} [isBad]
   */
  #say(text, isBad = false) {
    this.#verdict.textContent = text;
    this.#verdict.classList.toggle("bad", isBad);
  }

  /** @param {number | undefined} quiz */
  #setQuiz(quiz) {
    this.#guess?.remove();
    [this.#quiz, this.#guess, this.panel.input] = [quiz, undefined, undefined];
    this.#say("");
    this.#show();
    this.stage.relist();
  }

  /** @param {number} ply */
  #leave(ply) {
    if (this.#quiz !== undefined) this.#setQuiz(undefined);
    this.stage.select(this.steps[ply], this.board);
  }

  /** @param {number} ply */
  #ask(ply) {
    const { move, seat, loss } = this.#analysis.moves[ply];
    this.#setQuiz(ply);
    const values = { move: moveLabel(move), points: plain.format(loss ?? 0), name: this.panel.names()[seat] };
    this.#say(_("%(name)s played %(move)s, and lost %(points)s. Find a better move.", values));
    this.stage.select(this.steps[ply], this.board);
    this.panel.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Step} from
   * @param {string} move
   */
  async #judge(from, move) {
    const { better, move: played } = this.#analysis.moves[from.ply];
    const act = (/** @type {string} */ text) => plainMove(text).split("&")[0];
    const label = moveLabel(move);
    if (plainMove(move) === plainMove(played)) return this.#say(_("%(move)s is what was played. Look again.", { move: label }), true);
    if (act(move) !== act(better ?? "")) {
      this.#say(_("Waiting for the engine…"));
      /** @type {{values: import("./engine.js").Value[]}} */
      const { values } = await post("/analysis/values", { ...lineTo(this.origin, from), round: 2 });
      if (this.#quiz !== from.ply) return undefined;
      const found = values.find((value) => act(value.move) === act(move));
      if (!found) return this.#say(_("%(move)s is not among the engine's best moves. Look again.", { move: label }), true);
      const loss = values[0].score - found.score;
      if (loss >= CLOSE_ENOUGH) return this.#say(_("%(move)s loses %(points)s. Look again.", { move: label, points: plain.format(loss) }), true);
    }
    const known = [...from.children];
    const step = await this.mover.after(from, move);
    if (!step) return undefined;
    this.#guess = known.includes(step) ? undefined : step;
    this.#say(_("Yes, %(move)s is best.", { move: label }));
    this.stage.relist();
    return this.stage.select(step, this.board);
  }

  /** Before the stage draws its position. */
  draw() {
    const current = this.stage.current();
    const { moves } = this.#analysis;
    const isHere = this.stage.active === this.board;
    if (this.#quiz !== undefined && current !== this.steps[this.#quiz] && (current.parent !== this.steps[this.#quiz] || this.steps.includes(current))) this.#setQuiz(undefined);
    if (this.#quiz !== undefined) this.panel.input = this.isAsking ? this.mover.inputAt(current) : undefined;
    const ply = this.steps[current.ply] === current && moves.length && current.ply <= moves.length ? current.ply : undefined;
    const judged = ply ? moves[ply - 1] : undefined;
    const better = this.#quiz === undefined && judged?.better;
    const score = ply === undefined ? undefined : this.#scores()[ply];
    this.element.hidden = !isHere;
    this.panel.surface.board.annotate("review", better ? [{ move: better, kind: "better" }] : []);
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(ply === undefined ? -9 : this.#x(ply)));
    this.#reading.hidden = !moves.length;
    fill(this.#reading, [
      score !== undefined && html("bdi", {}, score ? `+${plain.format(Math.abs(score))} ${this.panel.names()[score > 0 ? 0 : 1]}` : _("Even")),
      better && html("strong", {}, _("%(move)s is better by %(points)s", { move: moveLabel(better), points: plain.format(judged.loss ?? 0) })),
    ]);
    for (const row of this.#findings.querySelectorAll("tbody tr")) {
      row.ariaCurrent = row.getAttribute("data-ply") === String(ply) ? "step" : null;
    }
  }
}

/**
 * Add the review of each board, and the way to the analysis board, to a page that replays a game.
 * @param {HTMLElement} element
 * @param {import("./stage.js").Stage} stage
 * @param {number} [match] without one, the game is not this server's
 * @returns {Promise<() => void>} takes them away again
 */
export async function mount(element, stage, match) {
  if (!document.querySelector('link[href="/static/review.css"]')) {
    document.head.append(html("link", { rel: "stylesheet", href: "/static/review.css" }));
  }
  // The lines of a match that has just ended do not tell where it began.
  /** @type {Origin} */
  const origin = stage.sheets[0].origin ?? (await (await request(`/matches/${match}/frames`)).json()).boards[0].origin;
  const reviews = (origin.analysable ? stage.sheets : []).map(
    (sheet, board) => new Review(stage, board, origin, match ? matchSource(match, board) : lineSource(origin, sheet)),
  );
  const { link, update } = boardLink(stage, () => {
    const { root } = stage.sheets[stage.active];
    const { moves } = lineTo(origin, root.line().at(-1) ?? root);
    return { origin, notes: { match: match ? { id: match, board: stage.active, moves } : undefined } };
  });
  fill(element, [...reviews.map((review) => review.element), html("p", { class: "row" }, link)]);
  const draw = () => {
    for (const review of reviews) review.draw();
    update();
  };
  stage.onDraw.add(draw);
  stage.onStep();
  if (match) for (const review of reviews) review.update(false);
  return () => {
    stage.onDraw.delete(draw);
    for (const review of reviews) review.close();
    for (const panel of stage.panels) panel.input = undefined;
  };
}
