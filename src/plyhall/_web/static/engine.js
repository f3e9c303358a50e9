/** Writes the engine's values on the board, and asks for deeper ones for as long as the position stays in sight. */

import { button, byId, fill } from "./dom.js";
import { _, language } from "./i18n.js";
import { keptInBrowser } from "./kept.js";
import { lineTo } from "./lines.js";
import { Refusal, post, reason } from "./requests.js";
import { moveLabel } from "./words.js";

/** @typedef {{move: string, score: number, exact: boolean, line: string[]}} Value */
/** @typedef {{values: Value[], depth: number | null, exact: boolean, seconds: number, last: boolean, round: number}} Found */
/** @typedef {import("./tree.js").Step} Step */

const RETRY_MS = 5000;
const MOST_ON_CROSSINGS = 5;
const MOST_ARROWS = 3;

const whole = new Intl.NumberFormat(language, { maximumFractionDigits: 0, signDisplay: "exceptZero", useGrouping: false });
const fine = new Intl.NumberFormat(language, { maximumFractionDigits: 1, signDisplay: "exceptZero", useGrouping: false });
const switchedOff = keptInBrowser("engine-off");

/** @param {number} score */
function short(score) {
  return (Math.abs(score) < 9.95 ? fine : whole).format(score);
}

export class Engine {
  #switch = /** @type {HTMLInputElement} */ (byId("thinking"));
  /** @type {WeakMap<Step, Found>} */
  #found = new WeakMap();
  /** @type {{step: Step, stop: AbortController} | undefined} */
  #asking;
  #trouble = "";
  /** @type {Found | undefined} */
  #listed;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {(from: Step, moves: string[]) => void} playLine
   */
  constructor(stage, playLine) {
    this.stage = stage;
    this.playLine = playLine;
    this.#switch.checked = !switchedOff.get();
    this.#switch.addEventListener("change", () => {
      switchedOff.set(!this.#switch.checked);
      this.#switch.blur(); // or it would keep the arrow keys
      stage.onStep();
    });
    document.addEventListener("visibilitychange", () => stage.onStep());
  }

  /**
   * @param {import("./tree.js").Origin} origin
   * @param {Step | undefined} step nothing while the values would be in the way
   */
  show(origin, step) {
    byId("engine").hidden = !origin.analysable;
    const shown = origin.analysable && this.#switch.checked ? step : undefined;
    const wanted = document.hidden ? undefined : shown;
    if (this.#asking?.step !== wanted) {
      this.#asking?.stop.abort();
      this.#asking = wanted && { step: wanted, stop: new AbortController() };
      this.#trouble = "";
      if (this.#asking) this.#deepen(origin, this.#asking.step, this.#asking.stop.signal);
    }
    this.#draw(origin, shown);
  }

  /**
   * @param {import("./tree.js").Origin} origin
   * @param {Step} step
   * @param {AbortSignal} signal
   */
  async #deepen(origin, step, signal) {
    for (let old = this.#found.get(step); !old?.last && !signal.aborted; old = this.#found.get(step)) {
      const round = old ? old.round + 1 : 0;
      try {
        /** @type {Found} */
        const found = await post("/analysis/values", { ...lineTo(origin, step), round }, signal);
        const isDeeper = !old || found.exact || (found.depth === old.depth ? found.seconds >= old.seconds : Number(found.depth) > Number(old.depth));
        this.#found.set(step, { ...(isDeeper || !old ? found : old), round, last: found.last });
        this.#trouble = "";
      } catch (error) {
        if (signal.aborted) return;
        this.#trouble = reason(error);
        this.#draw(origin, step);
        if (!(error instanceof Refusal) || ![0, 429, 503].includes(error.status)) return;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      if (!signal.aborted) this.#draw(origin, step);
    }
  }

  /**
   * @param {import("./tree.js").Origin} origin
   * @param {Step | undefined} step
   */
  #draw({ entry }, step) {
    const found = step && this.#found.get(step);
    const values = found?.values ?? [];
    const [best] = values;
    const most = entry === "chains" ? MOST_ON_CROSSINGS : entry === "path" ? MOST_ARROWS : Infinity;
    const notes = values.slice(0, most).map(({ move, score, exact }) => ({
      move,
      text: short(score),
      kind: `value${score === best.score ? " best" : ""}${exact ? " exact" : ""}`,
    }));
    this.stage.panels[0].surface.board.annotate("values", notes);
    byId("best").textContent = best ? `${moveLabel(best.move)} ${fine.format(best.score)}` : "";
    const progress = !best ? "" : found?.exact ? _("exact") : found?.depth ? _("depth %(depth)s", { depth: found.depth }) : _("estimate");
    byId("depth").textContent = step ? this.#trouble || progress + (found?.last ? "" : "…") : "";
    if (found === this.#listed) return;
    this.#listed = found;
    const line = best?.line ?? [];
    fill(byId("best-line"), line.map((move, i) => button(moveLabel(move), () => step && this.playLine(step, line.slice(0, i + 1)), { tabindex: i ? -1 : null })));
  }
}
