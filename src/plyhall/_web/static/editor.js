/** Sets a position up on the board, a piece at a time. The server makes a position of it. */

import { button, html, svg } from "./dom.js";
import { drawPiece } from "./drawing.js";
import { _ } from "./i18n.js";

export class Editor {
  /** @type {[seat: number, kind: string] | undefined} what a click puts down; without it, a click takes away */
  #held;

  /**
   * @param {import("./panel.js").Panel} panel
   * @param {import("./tree.js").Picture} picture
   * @param {string[]} kinds
   * @param {(set?: {pieces: [string, number, string][], turn: number}) => void} done with nothing if it is cancelled
   */
  constructor(panel, picture, kinds, done) {
    const living = Object.entries(picture.pieces).filter(([, [[, , dead]]]) => !dead);
    this.panel = panel;
    this.picture = { ...picture, pieces: Object.fromEntries(living), owned: {}, outlines: {} };
    this.kinds = [...new Set([...kinds, ...living.map(([, [[, kind]]]) => kind)])];
    this.done = done;
    this.#held = [0, kinds[0]];
  }

  /** @param {Partial<import("./tree.js").Picture>} change */
  #change(change) {
    const picture = { ...this.picture, ...change };
    const seats = Object.values(picture.pieces).map(([[seat]]) => seat);
    this.picture = { ...picture, scores: picture.scores.map((_score, seat) => (picture.grid === "cells" ? seats.filter((each) => each === seat).length : 0)) };
    this.panel.redraw();
  }

  /** @param {string} space */
  click(space) {
    const { [space]: old, ...pieces } = this.picture.pieces;
    if (this.#held && String(old) !== String([...this.#held, 0])) pieces[space] = [[...this.#held, 0]];
    this.#change({ pieces });
  }

  isFinal() {
    return false;
  }

  cancel() {}

  marks() {
    return { picture: this.picture, move: "", before: undefined };
  }

  prompt() {
    const { figures, colours, turn, pieces } = this.picture;
    const names = this.panel.names();
    const hold = (/** @type {[number, string] | undefined} */ held) => ({
      "aria-pressed": String(String(held) === String(this.#held)),
      onclick: () => {
        this.#held = held;
        this.panel.redraw();
      },
    });
    const choices = names.flatMap((name, seat) =>
      this.kinds.map((kind) => {
        const icon = svg("svg", { viewBox: "-.5 -.5 1 1", class: "icon" }, drawPiece(figures, colours[seat], kind));
        return html("button", { type: "button", class: "choice", "aria-label": `${name} ${kind}`.trim(), ...hold([seat, kind]) }, icon);
      }),
    );
    /** @type {[string, number, string][]} */
    const placed = Object.entries(pieces).map(([space, [[seat, kind]]]) => [space, seat, kind]);
    return [
      html(
        "div",
        { class: "palette row" },
        ...choices,
        html("button", { type: "button", ...hold(undefined) }, _("Erase")),
        button(_("Clear"), () => this.#change({ pieces: {} })),
        button(_("To move: %(name)s", { name: names[turn] }), () => this.#change({ turn: (turn + 1) % names.length })),
        button(_("Cancel"), () => this.done()),
        button(_("Done"), () => this.done({ pieces: placed, turn }), { class: "primary" }),
      ),
    ];
  }
}
