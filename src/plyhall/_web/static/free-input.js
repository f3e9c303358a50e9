/** Makes a move on the board without rules, where any piece can be put down, moved, changed or taken off. */

import { html } from "./dom.js";
import { _ } from "./i18n.js";
import { PASS } from "./notation.js";
import { button } from "./panel.js";
import { yourTurn } from "./listed-input.js";

export class FreeInput {
  /** @type {string | undefined} */
  #from;
  #kind = html("input", { class: "kind", name: "piece", maxlength: 2, autocapitalize: "characters", autocomplete: "off" });
  #stack = html("input", { type: "checkbox" });
  #kindLabel = html("label", { class: "inline", title: _("The letter of a new piece, or what a moved one becomes") }, _("Piece"), this.#kind);
  #stackLabel = html("label", { class: "inline" }, this.#stack, _("Stack instead of capturing"));

  /** @param {import("./listed-input.js").Turn} turn */
  constructor(turn) {
    this.turn = turn;
  }

  get taken() {
    return this.#kind.value.trim().toUpperCase();
  }

  /** @param {string} kind */
  take(kind) {
    this.#kind.value = kind;
  }

  /** @param {string} space */
  click(space) {
    const { pieces, hands, turn } = this.turn.picture;
    const isTaken = space in pieces;
    const piece = this.taken ? `(${this.taken})` : "";
    if (this.#from === space) this.#from = undefined;
    else if (this.#from) this.turn.play(`${this.#from}:${space}${piece}${isTaken && !this.#stack.checked ? "'Capture'" : ""}`);
    else if (isTaken) this.#from = space;
    // Only a bare space takes its piece from the queue.
    else this.turn.play(space + (hands[turn]?.[0] === this.taken ? "" : piece));
  }

  /** @param {string} space */
  canDrag(space) {
    return space in this.turn.picture.pieces;
  }

  isFinal() {
    return false;
  }

  cancel() {
    this.#from = undefined;
  }

  marks() {
    return { chosen: this.#from ? [this.#from] : [] };
  }

  prompt() {
    const from = this.#from;
    if (!from) return [yourTurn(), this.#kindLabel, button(_("Pass"), () => this.turn.play(PASS))];
    return [yourTurn(), this.#kindLabel, this.#stackLabel, button(_("Take it off"), () => this.turn.play(`${from}'Remove'`))];
  }
}
