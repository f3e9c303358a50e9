/** The analysis board's work, which outlasts a reload, and by which other pages hand a whole game to it. */

import { html } from "./dom.js";
import { _ } from "./i18n.js";
import { keptInTab } from "./kept.js";
import { addressOf, placeOf, treeOf } from "./lines.js";

/**
 * @typedef {object} Notes what is known of a game besides its tree
 * @property {string} [title]
 * @property {string} [key] of the study that it was saved as
 * @property {boolean} [mine]
 * @property {{id: number, board: number, moves: string}} [match] whose review fits while these moves are its main line
 */

export const draft = keptInTab("draft");

/**
 * @param {import("./tree.js").Origin} origin
 * @param {import("./tree.js").Sheet} sheet
 * @param {import("./tree.js").Step} step
 * @param {Notes} notes
 */
export function keepDraft(origin, { root, players, komi }, step, notes) {
  const address = addressOf(origin, step);
  draft.set({ address, place: placeOf(step), tree: { ...treeOf(origin, root), players, komi }, notes });
}

/**
 * A link to the analysis board at the stage's position. In this tab it takes the names, variations and comments along.
 * @param {import("./stage.js").Stage} stage
 * @param {() => {origin: import("./tree.js").Origin, notes: Notes}} about
 */
export function boardLink(stage, about) {
  const update = () => (link.href = addressOf(about().origin, stage.current()));
  const onclick = () => keepDraft(about().origin, stage.sheets[stage.active], stage.current(), about().notes);
  const link = html("a", { onclick }, _("Analysis board"));
  update();
  return { link, update };
}
