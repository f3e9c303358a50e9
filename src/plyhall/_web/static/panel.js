/** One board with what belongs to it: its players, their clocks, scores and pieces in hand, and a prompt. */

import { button, html, refill, svg } from "./dom.js";
import { drawPiece } from "./drawing.js";
import { _ } from "./i18n.js";
import { partsOf } from "./notation.js";
import { Surface } from "./surface.js";
import { outcomeAt } from "./tree.js";
import { clockFace, colourName, ending, moveLabel, playerLink } from "./words.js";

/**
 * @typedef {import("./tree.js").Picture} Picture
 * @typedef {import("./dom.js").Child} Child
 *
 * @typedef {object} Input a way of making one move
 * @property {(space: string) => void} click
 * @property {(kind: string) => void} [take] a piece from the hand
 * @property {string} [taken]
 * @property {(space: string) => boolean} [canDrag]
 * @property {() => boolean} isFinal
 * @property {(space: string) => boolean} [canPut] whether to show a piece under the pointer
 * @property {() => void} cancel
 * @property {() => import("./board.js").Marks & {picture?: Picture}} marks
 * @property {() => Child[]} prompt
 */

/** Boards with more columns than this get buttons that magnify. */
const WIDE = 14;

export { button, refill };

export class Panel {
  /** @type {Input | undefined} */
  input;
  /** @type {Child[]} shown while there is no input */
  status = [];
  /** @type {number} the seat at the bottom, or -1 for a watcher */
  seat = -1;
  /** Names are accounts of this server. */
  linked = true;
  turned = false;
  /** Said beside the input's own prompt. */
  aside = "";
  /** @type {Record<string, number> | undefined} what a count gives to each seat, in the last position */
  areas;
  /** @type {{step: import("./tree.js").Step, spaces: string[], text: string} | undefined} a hint */
  advice;
  #above = html("div", { class: "sides" });
  #below = html("div", { class: "sides" });
  #prompt = html("div", { class: "prompt" });
  #trouble = html("p", { class: "notice bad", role: "alert" });
  #voice = html("p", { class: "unseen", "aria-live": "polite" });
  #zoom = html("div", { class: "zoom" });
  /** @type {HTMLElement[]} */
  #clocks = [];
  /** @type {{sheet: import("./tree.js").Sheet, step: import("./tree.js").Step, picture: Picture, before?: Picture} | undefined} */
  #shown;

  constructor() {
    this.surface = new Surface({
      click: (space) => this.#act(() => this.input?.click(space)),
      cancel: () => this.#act(() => this.input?.cancel()),
      canDrag: (space) => this.input?.canDrag?.(space) ?? false,
      isActive: () => Boolean(this.input),
      isFinal: () => this.input?.isFinal() ?? false,
      aimed: (spoken) => this.#aimed(spoken),
    });
    this.#zoom.append(
      button("−", () => this.surface.magnify(1 / 1.5), { "aria-label": _("Zoom out") }),
      button("+", () => this.surface.magnify(1.5), { "aria-label": _("Zoom in") }),
    );
    const foot = html("div", { class: "foot" }, this.#prompt, this.#zoom, this.#trouble);
    const parts = [this.#above, this.surface.element, this.#below, foot, this.#voice];
    this.element = html("section", { class: "panel" }, ...parts);
  }

  /** @param {() => void} action */
  #act(action) {
    this.complain("");
    action();
    this.redraw();
  }

  /** @param {string} text */
  complain(text) {
    this.#trouble.textContent = text;
  }

  /** The players' names, or what their seats are called. */
  names() {
    const { seats = [], players = [] } = this.#shown?.sheet ?? {};
    return seats.map((seat, number) => players[number] || this.#seatName(number) || _(seat));
  }

  /** @param {number} seat */
  #seatName(seat) {
    return colourName(this.surface.board.colour(seat));
  }

  /**
   * @param {import("./tree.js").Sheet} sheet
   * @param {import("./tree.js").Step} step
   */
  show(sheet, step) {
    const old = this.#shown;
    const isSame = old?.step === step;
    const picture = isSame ? old.picture : step.picture();
    if (!picture) return;
    this.#shown = { sheet, step, picture, before: isSame ? old.before : step.parent?.picture() };
    this.redraw();
    const [first] = partsOf(step.move)[0];
    if (isSame || !step.move) return;
    if (first) this.surface.reveal(first.space);
    const mover = step.seat === undefined ? "" : `${this.names()[step.seat]}: `;
    this.#voice.textContent = `${mover}${moveLabel(step.move)}. ${picture.scores.join(" : ")}`;
  }

  redraw() {
    if (!this.#shown) return;
    const { sheet, step } = this.#shown;
    const picture = this.#drawBoard();
    const { layout } = this.surface.board;
    if (!picture || !layout) return;
    this.element.style.setProperty("--ratio", String(layout.width / layout.height));
    this.#zoom.hidden = layout.width <= WIDE + 2;
    const outcome = outcomeAt(sheet, step);
    const seats = [...sheet.seats.keys()];
    const bottom = seats.length === 2 ? Math.max(this.seat, 0) ^ Number(this.turned) : Math.max(this.seat, 0);
    const side = (/** @type {number} */ seat) => this.#side(seat, picture, !outcome && this.#shown?.picture.turn === seat);
    refill(this.#above, seats.filter((seat) => seat !== bottom).map(side));
    refill(this.#below, [side(bottom)]);
    const result = outcome && html("strong", { class: "ending" }, ending(outcome, this.names()));
    const { aim, tapped } = this.surface;
    const confirm = () => {
      this.surface.aimAt(undefined);
      if (aim) this.#act(() => this.input?.click(aim));
    };
    if (this.input && aim && tapped) {
      refill(this.#prompt, [
        button(_("Play %(move)s", { move: aim }), confirm, { class: "primary" }),
        button(_("Cancel"), () => this.surface.aimAt(undefined)),
      ]);
    } else if (this.input) {
      const asides = [this.aside, this.advice?.step === step && this.advice.text];
      refill(this.#prompt, [...this.input.prompt(), ...asides.map((text) => text && html("span", { class: "muted" }, text))]);
    } else refill(this.#prompt, this.status.length ? this.status : [result]);
  }

  #drawBoard() {
    if (!this.#shown) return undefined;
    const { sheet, step, before } = this.#shown;
    const { board, aim } = this.surface;
    const { picture = this.#shown.picture, ...marks } = this.input?.marks() ?? {};
    board.flipped = (picture.up && sheet.seats.length === 2 && this.seat === 1) !== this.turned;
    const ghosts = [...(marks.ghosts ?? []), ...(aim && this.input?.canPut?.(aim) ? [aim] : [])];
    const isAiming = this.input || this.surface.element === document.activeElement;
    const areas = step.children.length ? undefined : this.areas;
    const advised = this.advice?.step === step ? this.advice.spaces : [];
    board.show(picture, { move: step.move, before, areas, advised, ...marks, ghosts, aim: isAiming ? aim : undefined });
    this.surface.element.classList.toggle("active", Boolean(this.input));
    return picture;
  }

  #wasTapped = false;

  /** @param {boolean} spoken */
  #aimed(spoken) {
    const { aim, tapped } = this.surface;
    if (tapped || this.#wasTapped) this.redraw();
    else this.#drawBoard();
    this.#wasTapped = tapped;
    if (!spoken || !aim) return;
    const stack = this.#shown?.picture.pieces[aim] ?? [];
    const pieces = stack.map(([seat, kind, dead]) => `${this.names()[seat]} ${kind} ${dead ? _("captured") : ""}`);
    const isHint = this.input?.marks().hints?.includes(aim);
    this.#voice.textContent = `${aim}: ${pieces.join(", ") || _("empty")}${isHint ? `, ${_("legal move")}` : ""}`;
  }

  /**
   * @param {number} seat
   * @param {Picture} picture
   * @param {boolean} isToMove
   */
  #side(seat, { figures, counted, scores, hands, checks = [], checked = [], turn }, isToMove) {
    const colour = this.surface.board.colour(seat);
    const icon = (/** @type {string} */ kind) =>
      svg("svg", { viewBox: "-.5 -.5 1 1", class: "icon", "aria-hidden": "true" }, drawPiece(kind ? figures : {}, colour, kind));
    const name = this.#shown?.sheet.players[seat];
    const hand = hands[seat] ?? [];
    const held = [...new Set(hand)].map((kind) => {
      const count = hand.filter((each) => each === kind).length;
      const attributes = {
        "aria-pressed": String(isToMove && this.input?.taken === kind),
        disabled: !isToMove || !this.input?.take,
        onclick: () => this.#act(() => this.input?.take?.(kind)),
      };
      const label = html("span", { class: "unseen" }, _("%(piece)s in hand: %(count)s", { piece: kind, count }));
      return html("button", attributes, icon(kind), label, count > 1 && html("span", { "aria-hidden": "true" }, String(count)));
    });
    this.#clocks[seat] ??= html("span", { class: "clock", role: "timer" });
    return html(
      "div",
      { class: `side${isToMove ? " to-move" : ""}` },
      icon(""),
      html("span", { class: "unseen" }, this.#seatName(seat)),
      name && this.linked ? playerLink(name) : html("bdi", { class: "player" }, this.names()[seat]),
      counted && html("span", { class: "score", title: _("Score") }, String(scores[seat])),
      seat in checks && html("span", { class: "badge" }, _("checks to give: %(count)s", { count: checks[seat] })),
      checked.length > 0 && turn === seat && html("span", { class: "badge check" }, _("in check")),
      html("span", { class: "hand" }, ...held),
      this.#clocks[seat],
    );
  }

  /**
   * @param {number} seat
   * @param {number} ms
   * @param {boolean} isRunning
   */
  setClock(seat, ms, isRunning) {
    const clock = this.#clocks[seat];
    if (!clock) return;
    const face = clockFace(ms);
    if (clock.textContent !== face) clock.textContent = face;
    clock.classList.toggle("running", isRunning);
    clock.classList.toggle("low", ms < 20_000);
  }
}
