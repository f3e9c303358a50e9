/** Draws a picture, and the marks on it. It redraws only the pieces that have changed. */

import { fill, svg } from "./dom.js";
import { drawBases, drawBoard, drawLabels, drawPiece, drawStack, pathThrough, squares } from "./drawing.js";
import { Layout } from "./layout.js";
import { partsOf } from "./notation.js";

/**
 * @typedef {import("./tree.js").Picture} Picture
 *
 * @typedef {object} Marks
 * @property {string} [move] the one that led here
 * @property {Picture} [before] the position before it
 * @property {string[]} [hints] where a click would do something
 * @property {string[]} [chosen] what has been clicked so far
 * @property {string[]} [ghosts] pieces of the side to move that are not played yet
 * @property {{spaces: string[], drawn: boolean}[]} [chains]
 * @property {Record<string, number>} [areas] the seat to which a count gives each space
 * @property {string[]} [advised] the spaces of a hint
 * @property {string} [aim] under the pointer or the keyboard's cursor
 *
 * @typedef {{move: string, kind: string, text?: string}} Note what is written on the board about a move
 */

const still = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  #ground = svg("g");
  #under = svg("g");
  #bases = svg("g");
  #pieces = svg("g");
  #over = svg("g");
  #notes = svg("g");
  /** @type {Map<string, Note[]>} by who wrote them */
  #noted = new Map();
  #labels = svg("g", { class: "labels" });
  element = svg("svg", { "aria-hidden": "true" }, this.#ground, this.#under, this.#bases, this.#pieces, this.#over, this.#notes, this.#labels);
  /** @type {Map<string, {stack: string, element: SVGElement}>} */
  #drawn = new Map();
  /** @type {Picture | undefined} */
  picture;
  /** @type {Layout | undefined} */
  layout;
  flipped = false;

  constructor(labelled = true) {
    this.labelled = labelled;
  }

  /** @param {number} seat */
  colour(seat) {
    return this.picture?.colours[seat] ?? "";
  }

  /**
   * @param {Picture} picture
   * @param {Marks} [marks]
   */
  show(picture, marks = {}) {
    const layout = new Layout(picture, this);
    const isNew = layout.key !== this.layout?.key;
    const hasChanged = isNew || picture !== this.picture;
    [this.picture, this.layout] = [picture, layout];
    if (isNew) {
      this.element.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
      this.element.setAttribute("class", `board ${picture.grid}`);
      fill(this.#ground, drawBoard(picture, layout));
      fill(this.#labels, this.labelled ? drawLabels(layout) : []);
      fill(this.#pieces, []);
      this.#drawn.clear();
      this.#drawNotes();
    }
    if (hasChanged) {
      fill(this.#bases, drawBases(picture, layout, (seat) => this.colour(seat)));
      this.#place(picture, layout, isNew || still.matches ? undefined : (marks.move ?? ""));
    }
    this.#mark(picture, layout, marks);
  }

  /**
   * @param {string} writer whose earlier notes these replace
   * @param {Note[]} notes the most important first
   */
  annotate(writer, notes) {
    if (!notes.length && !this.#noted.get(writer)?.length) return;
    this.#noted.set(writer, notes);
    this.#drawNotes();
  }

  #drawNotes() {
    const { layout } = this;
    if (!layout) return;
    const isFine = this.picture?.grid === "crossings";
    const draw = (/** @type {Note} */ { move, kind, text }) => {
      const spaces = (partsOf(move)[0] ?? []).map((step) => step.space);
      if (!spaces.length) return undefined;
      const [x, y] = layout.centre(spaces[spaces.length - 1]);
      const r = isFine ? 0.58 : spaces.length > 1 ? 0.3 : 0.4;
      const size = (r * ((text?.length ?? 0) > 3 ? 0.74 : 0.92)) / 20; // drawn large and scaled down, as labels are
      return svg(
        "g",
        { class: `note ${kind}`, "data-move": move },
        spaces.length > 1 && svg("path", { d: pathThrough(spaces, layout) }),
        svg("circle", { cx: x, cy: y, r }),
        text && svg("text", { transform: `translate(${x} ${y}) scale(${size})`, "font-size": 20, y: 7 }, text),
      );
    };
    fill(this.#notes, [...this.#noted.values()].flat().reverse().map(draw));
  }

  /**
   * Keep the coordinates at the edges of what is in sight.
   * @param {number} left
   * @param {number} top
   * @param {number} bottom
   */
  pinLabels(left, top, bottom) {
    const { layout } = this;
    if (layout?.slices.length !== 1) return;
    const down = layout.upward === layout.mirrored ? top : Math.min(bottom - layout.height, 0);
    this.#labels.querySelector(".columns-ruler")?.setAttribute("transform", `translate(0 ${down})`);
    this.#labels.querySelector(".rows-ruler")?.setAttribute("transform", `translate(${left} 0)`);
  }

  /** @param {string} space */
  pieceAt(space) {
    return this.#drawn.get(space)?.element;
  }

  /**
   * @param {Picture} picture
   * @param {Layout} layout
   * @param {string | undefined} move the one to animate, if any
   */
  #place({ figures, pieces }, layout, move) {
    const path = partsOf(move ?? "")[0];
    const vacated = new Set();
    for (const [space, { element }] of this.#drawn) {
      if (space in pieces) continue;
      element.remove();
      this.#drawn.delete(space);
      vacated.add(space);
    }
    for (const [space, stack] of Object.entries(pieces)) {
      const old = this.#drawn.get(space);
      if (old?.stack === String(stack)) continue;
      const [[seat, kind, dead]] = stack;
      const [x, y] = layout.centre(space);
      const top = drawPiece(figures, this.colour(seat), kind);
      const piece = stack.length > 1 ? drawStack(top, stack.slice(1).map(([owner]) => this.colour(owner))) : top;
      const element = svg("g", { transform: `translate(${x} ${y})`, class: dead ? "dead" : null, "data-space": space }, piece);
      if (stack.length > 1) element.append(svg("title", {}, stack.map(([owner, letter]) => `${letter || "*"}${owner + 1}`).join(" ")));
      old?.element.remove();
      this.#pieces.append(element);
      this.#drawn.set(space, { stack: String(stack), element });
      if (move === undefined) continue;
      if (path.length > 1 && space === path[path.length - 1].space && vacated.has(path[0].space)) {
        const [fromX, fromY] = layout.centre(path[0].space);
        piece.animate({ transform: [`translate(${fromX - x}px, ${fromY - y}px)`, "none"] }, { duration: 160, easing: "ease-out" });
      } else if (old && !kind && !dead && path.length === 1 && space !== path[0].space) {
        const face = /** @type {Element} */ (old.element.firstElementChild);
        element.append(face);
        face.animate({ transform: ["none", "scaleX(0)"] }, { duration: 130, fill: "forwards" }).onfinish = () => face.remove();
        piece.animate({ transform: ["scaleX(0)", "scaleX(0)", "none"] }, 260);
      }
    }
  }

  /**
   * @param {Picture} picture
   * @param {Layout} layout
   * @param {Marks} marks
   */
  #mark({ grid, figures, pieces, turn, checked = [] }, layout, { move = "", before, areas = {}, advised = [], hints = [], chosen = [], ghosts = [], chains = [], aim }) {
    const ring = (/** @type {string} */ space, /** @type {string} */ kind, /** @type {number} */ r) => {
      const [cx, cy] = layout.centre(space);
      return svg("circle", { class: kind, cx, cy, r, "data-space": space });
    };
    const marksCells = grid === "chequered" || grid === "lines";
    const [first] = partsOf(move);
    const last = first.length > 1 && first[0].space === first.at(-1)?.space ? [] : first.map((step) => step.space);
    const flips = Object.keys(grid === "cells" && before ? before.pieces : {}).filter(
      (space) => pieces[space] && pieces[space][0][0] !== before?.pieces[space][0][0],
    );
    const [aimX, aimY] = aim ? layout.centre(aim) : [];
    fill(this.#under, [
      ...[...new Set(Object.values(areas))].map((seat) =>
        svg("path", { class: `area ${this.colour(seat)}`, d: squares(Object.keys(areas).filter((space) => areas[space] === seat), layout) }),
      ),
      ...checked.map((space) => ring(space, "checked", 0.5)),
      marksCells && svg("path", { class: "last-cells", d: squares(last, layout) }),
      grid !== "crossings" && svg("path", { class: "chosen-cells", d: squares(chosen, layout) }),
      aim && grid === "crossings" && svg("path", { class: "sights", d: `M${aimX} 0V${layout.height}M0 ${aimY}H${layout.width}` }),
    ]);
    fill(this.#over, [
      ...chains.map(({ spaces, drawn }) =>
        svg("path", { class: `chain ${this.colour(turn)} ${drawn ? "drawn" : ""}`, d: pathThrough(spaces, layout) }),
      ),
      ...flips.map((space) => ring(space, "flip", 0.045)),
      ...advised.map((space) => ring(space, "advised", 0.45)),
      ...(marksCells ? [] : last.map((space) => ring(space, "last", grid === "cells" ? 0.11 : 0.46))),
      ...hints.map((space) => (space in pieces ? ring(space, "hint taken", 0.44) : ring(space, "hint", 0.13))),
      ...(grid === "crossings" ? chosen.map((space) => ring(space, "chosen", 0.42)) : []),
      ...ghosts.map((space) =>
        svg("g", { class: "ghost", transform: `translate(${layout.centre(space).join(" ")})` }, drawPiece(figures, this.colour(turn), "")),
      ),
      aim && svg("path", { class: "aim", d: squares([aim], layout) }),
    ]);
  }
}
