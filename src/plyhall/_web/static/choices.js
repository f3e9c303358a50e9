/** The server's legal moves as series of clicks. */

import { partsOf, withoutMessages } from "./notation.js";

export const HAND = "hand:";

/** @typedef {{move: string, clicks: string[], needed: number}} Option */

/**
 * @param {string[]} legal
 * @param {string[]} hand the mover's pieces off the board
 * @returns {Option[]}
 */
export function optionsOf(legal, hand) {
  return legal.map(withoutMessages).map((move) => {
    const parts = partsOf(move);
    const [first] = parts;
    const dropped = first.length === 1 ? first[0].piece : "";
    const fromHand = [dropped, dropped.replace("+", "")].find((kind) => hand.includes(kind));
    const clicks = [...(fromHand ? [HAND + fromHand] : []), ...parts.flat().map((step) => step.space)];
    // The later parts, such as a second piece's move, need clicks only where they tell two moves apart.
    return { move, clicks, needed: first.length + (fromHand ? 1 : 0) };
  });
}

/**
 * @param {Option[]} options
 * @param {string[]} clicks
 */
export function fitting(options, clicks) {
  return options.filter((option) => option.clicks.length && clicks.every((click, i) => option.clicks[i] === click));
}

/**
 * The clicks that count after one more: it goes on, ends the only path that ends there, starts afresh, or lets go.
 * @param {Option[]} options
 * @param {string[]} clicks
 * @param {string} space
 */
export function clicksAfter(options, clicks, space) {
  if (fitting(options, [...clicks, space]).length) return [...clicks, space];
  if (clicks.length === 1 && clicks[0] === space) return [];
  const ending = fitting(options, clicks).filter((option) => clicks.length && option.clicks[option.needed - 1] === space);
  if (ending.length === 1 && ending[0].needed > clicks.length) return ending[0].clicks.slice(0, ending[0].needed);
  return fitting(options, [space]).length ? [space] : [];
}
