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

const MOST_DRAFTS = 4;
const drafts = keptInTab("drafts");

const here = () => location.pathname + location.search + location.hash;

/** @returns {{addresses: string[], place: string, tree: object, notes: Notes}[]} the newest first */
const kept = () => drafts.get() ?? [];

/** The work that was left at this address, if any. */
export function draftHere() {
  return kept().find(({ addresses }) => addresses.includes(here()));
}

/**
 * @param {import("./tree.js").Origin} origin
 * @param {import("./tree.js").Sheet} sheet
 * @param {import("./tree.js").Step} step
 * @param {Notes} notes
 */
export function keepDraft(origin, { root, players, komi }, step, notes) {
  // The address bar may be a moment behind.
  const addresses = [addressOf(origin, step), here()];
  const others = kept().filter((draft) => draft.addresses[0] !== addresses[0]);
  const draft = { addresses, place: placeOf(step), tree: { ...treeOf(origin, root), players, komi }, notes };
  drafts.set([draft, ...others].slice(0, MOST_DRAFTS));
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
