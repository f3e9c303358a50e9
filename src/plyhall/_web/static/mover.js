/** Lets the reader move for either side at any step of a game. The server knows the rules. */

import { ChainInput } from "./chain-input.js";
import { FreeInput } from "./free-input.js";
import { lineTo, plainMove } from "./lines.js";
import { ListedInput } from "./listed-input.js";
import { post, reason } from "./requests.js";
import { Step } from "./tree.js";
import { refusal } from "./words.js";

/**
 * @typedef {object} Look what the server says of a position
 * @property {string[]} legal
 * @property {string} text
 * @property {string | null} opening
 */

export class Mover {
  /** @type {WeakMap<Step, Look | null>} null while it is being asked for */
  #looks = new WeakMap();
  /** @type {WeakMap<Step, import("./panel.js").Input>} */
  #inputs = new WeakMap();
  /** @type {Set<string>} */
  #declined = new Set();
  #isMoving = false;

  /**
   * @param {import("./tree.js").Origin} origin
   * @param {import("./panel.js").Panel} panel
   * @param {() => void} redraw
   * @param {(from: Step, move: string) => Promise<unknown>} onMove hears of what the reader has chosen
   */
  constructor(origin, panel, redraw, onMove) {
    this.origin = origin;
    this.panel = panel;
    this.redraw = redraw;
    this.onMove = onMove;
  }

  /**
   * @param {Step} step
   * @returns {Look | undefined} nothing at first; the page is redrawn once it is known
   */
  look(step) {
    if (!this.#looks.has(step)) {
      this.#looks.set(step, null);
      post("/analysis/look", lineTo(this.origin, step)).then(
        (look) => {
          this.#looks.set(step, look);
          this.redraw();
        },
        (error) => {
          this.#looks.delete(step);
          this.panel.complain(reason(error));
        },
      );
    }
    return this.#looks.get(step) ?? undefined;
  }

  /**
   * @param {Step} step
   * @param {string} move
   */
  #preview(step, move) {
    return post("/analysis/look", { ...lineTo(this.origin, step), move });
  }

  /**
   * The step that a move leads to, which is added unless it is there.
   * @param {Step} step
   * @param {string} move
   * @returns {Promise<Step | undefined>} nothing if it is refused, which the panel then says
   */
  async after(step, move) {
    const known = (/** @type {string} */ text) => step.children.find((child) => plainMove(child.move) === plainMove(text));
    if (known(move)) return known(move);
    const look = await this.#preview(step, move);
    if (look.illegal) return void this.panel.complain(refusal(look.illegal, this.origin.refusals));
    const { picture, outcome } = look;
    const made = { whole: picture, scores: picture.scores, turn: picture.turn, seat: step.picture()?.turn, outcome };
    const child = known(look.move) ?? Object.assign(new Step(step, look.move), made);
    this.#looks.set(child, look);
    return child;
  }

  /**
   * @param {Step} step
   * @param {string} move
   */
  async play(step, move) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    this.#inputs.get(step)?.cancel();
    this.redraw();
    await this.onMove(step, move).catch((error) => this.panel.complain(reason(error)));
    this.#isMoving = false;
    this.redraw();
  }

  /**
   * @param {Step} step
   * @returns {import("./panel.js").Input | undefined}
   */
  inputAt(step) {
    const legal = this.look(step)?.legal;
    if (!legal?.length || this.#isMoving) return undefined;
    const [known, picture] = [this.#inputs.get(step), step.picture()];
    if (known || !picture) return known;
    const { origin, panel } = this;
    /** @type {import("./listed-input.js").Turn} */
    const turn = {
      picture,
      legal,
      entry: origin.entry,
      chains: origin.chains,
      colour: picture.colours[picture.turn],
      refusal: (name) => refusal(name, origin.refusals),
      play: (move) => this.play(step, move),
      preview: (move) => this.#preview(step, move).catch((error) => ({ illegal: "Illegal-Move", why: reason(error) })),
      complain: (text) => panel.complain(text),
      redraw: () => panel.redraw(),
      names: () => panel.names(),
    };
    const { entry } = origin;
    const input = entry === "free" ? new FreeInput(turn) : entry === "chains" ? new ChainInput(turn, this.#declined) : new ListedInput(turn);
    this.#inputs.set(step, input);
    return input;
  }
}
