/** Makes a move by narrowing the server's list of legal moves, click by click. */

import { HAND, clicksAfter, fitting, optionsOf } from "./choices.js";
import { html, svg } from "./dom.js";
import { drawPiece } from "./drawing.js";
import { _ } from "./i18n.js";
import { PASS, partsOf } from "./notation.js";
import { button } from "./panel.js";
/**
 * @typedef {object} Turn what an input has to work with
 * @property {import("./tree.js").Picture} picture
 * @property {string[]} legal
 * @property {string} colour
 * @property {import("./match.js").About["entry"]} entry
 * @property {(name: string) => string} refusal
 * @property {boolean} chains the rules leave enclosures to the player
 * @property {(move: string) => void} play
 * @property {(move: string) => Promise<Preview>} preview
 * @property {(text: string) => void} complain
 * @property {() => void} redraw
 * @property {() => string[]} names
 *
 * @typedef {object} Preview
 * @property {string} [illegal]
 * @property {string} [why]
 * @property {string} [move] in the notation
 * @property {import("./tree.js").Picture} [picture]
 * @property {import("./tree.js").Outcome | null} [outcome]
 * @property {string[]} [chains]
 */

/** With more legal moves than this, their marks would only hide the position. */
const MOST_HINTS = 64;

export function yourTurn() {
  return html("strong", { class: "your-turn" }, _("Your turn"));
}

export class ListedInput {
  /** @type {string[]} */
  #clicks = [];

  /** @param {Turn} turn */
  constructor(turn) {
    this.turn = turn;
    this.options = optionsOf(turn.legal, turn.picture.hands[turn.picture.turn] ?? []);
  }

  /** @param {string[]} clicks */
  #fitting(clicks) {
    return fitting(this.options, clicks);
  }

  get taken() {
    return this.#clicks[0]?.startsWith(HAND) ? this.#clicks[0].slice(HAND.length) : undefined;
  }

  /** @param {string} kind */
  take(kind) {
    this.#clicks = this.taken === kind ? [] : [HAND + kind];
  }

  /** @param {string} space */
  click(space) {
    const old = this.#clicks;
    const isAgain = old.length === 1 && old[0] === space;
    this.#clicks = clicksAfter(this.options, old, space);
    const [first, ...others] = this.#fitting(this.#clicks);
    if (this.#clicks.length) {
      if (!others.length && this.#clicks.length >= first.needed) this.turn.play(first.move);
    } else if (!isAgain) this.#explain(old, space);
  }

  /**
   * @param {string[]} clicks
   * @param {string} space
   */
  async #explain(clicks, space) {
    const { picture } = this.turn;
    if (this.turn.entry === "placement") this.turn.complain(this.turn.refusal((await this.turn.preview(space)).illegal ?? ""));
    else if (clicks.length) this.turn.complain(_("That piece cannot go there."));
    else if (picture.pieces[space]?.[0][0] === picture.turn) this.turn.complain(_("That piece has no legal move."));
  }

  /** @param {string} space */
  canDrag(space) {
    return space in this.turn.picture.pieces && this.#fitting([space]).length > 0;
  }

  /** @param {string} space */
  canPut(space) {
    return this.turn.entry === "placement" && this.#fitting([space]).length > 0;
  }

  isFinal() {
    return this.turn.entry === "placement";
  }

  cancel() {
    this.#clicks = [];
  }

  marks() {
    const depth = this.#clicks.length;
    const next = this.#fitting(this.#clicks).map((option) => option.clicks[depth]);
    const isShown = (/** @type {string | undefined} */ space) =>
      space && !space.startsWith(HAND) && (depth || !(space in this.turn.picture.pieces));
    const hints = [...new Set(next.filter(isShown))];
    return { hints: !depth && hints.length > MOST_HINTS ? [] : hints, chosen: this.#clicks.filter((click) => !click.startsWith(HAND)) };
  }

  /** @returns {import("./dom.js").Child[]} */
  prompt() {
    const complete = this.#fitting(this.#clicks).filter((option) => option.clicks.length === this.#clicks.length);
    const choices = complete.map(({ move }) => {
      const kind = partsOf(move).flat().findLast((step) => step.piece)?.piece;
      if (!kind) return button(move, () => this.turn.play(move));
      const piece = svg("svg", { viewBox: "-.5 -.5 1 1", class: "icon" }, drawPiece(this.turn.picture.figures, this.turn.colour, kind));
      return html("button", { class: "choice", "aria-label": move, title: move, onclick: () => this.turn.play(move) }, piece);
    });
    if (choices.length) return [html("strong", {}, _("Choose:")), ...choices];
    const passes = this.options.filter((option) => option.move.startsWith(PASS) && !option.clicks.length);
    return [yourTurn(), ...passes.map(({ move }) => button(_("Pass"), () => this.turn.play(move)))];
  }
}

/** The first move of a komi game, which goes with a sealed bid. */
export class BidInput extends ListedInput {
  #move = "";
  #bid = html("input", { type: "number", value: 0, step: 0.01, min: -999, max: 999, required: true, name: "bid" });
  #send = html("button", { class: "primary", disabled: true }, _("Click your first move"));
  #form;
  #key;

  /**
   * @param {Turn} turn
   * @param {string} key under which the draft outlasts a lost connection or a reload
   */
  constructor(turn, key) {
    super({ ...turn, play: (move) => this.#choose(move) });
    this.#key = key;
    const [bid, move] = JSON.parse(sessionStorage.getItem(key) ?? '["0", ""]');
    this.#bid.value = bid;
    this.#bid.addEventListener("input", () => this.#keepDraft());
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      const bid = this.#bid.valueAsNumber;
      turn.play(`${this.#move}'Bid${bid < 0 ? "" : "+"}${bid}'`);
    };
    const help = _("Bid the margin that you expect for the side to move. The higher bidder takes that side, and must beat the mean of the bids.");
    this.#form = html("form", { class: "bid", onsubmit }, html("small", {}, help), html("label", {}, _("Your bid"), this.#bid), this.#send);
    if (move || this.options.length === 1) this.#choose(move || this.options[0].move);
  }

  #keepDraft() {
    sessionStorage.setItem(this.#key, JSON.stringify([this.#bid.value, this.#move]));
  }

  /** @param {string} move */
  #choose(move) {
    this.cancel();
    this.#move = move;
    this.#keepDraft();
    this.#send.disabled = false;
    this.#send.textContent = _("Play %(move)s with this bid", { move });
  }

  isFinal() {
    return false;
  }

  marks() {
    const spaces = partsOf(this.#move)[0].map((step) => step.space);
    return { ...super.marks(), chosen: spaces, ghosts: spaces };
  }

  prompt() {
    return [this.#form];
  }
}
