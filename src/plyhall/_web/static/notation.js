/** Reads and writes the spaces of the move notation. */

export const PASS = "()";
export const STOP = "()'Stop'";

/** @param {number} number 1 is A, 27 is AA, and 0 is the letter `0` */
export function columnName(number) {
  let name = "";
  for (let rest = Math.abs(number); rest > 0; rest = Math.floor((rest - 1) / 26)) {
    name = String.fromCharCode(65 + ((rest - 1) % 26)) + name;
  }
  return (number < 0 ? "-" : "") + (name || "0");
}

/** @param {number[]} space whole coordinates */
export function spaceName(space) {
  const words = space.map((coordinate, dimension) => (dimension % 2 ? String(coordinate) : columnName(coordinate)));
  return words.reduce((text, word) => text + (/\d$/.test(text) && /^\d/.test(word) ? "," : "") + word, "");
}

/** @param {string} name in its canonical form */
export function parseSpace(name) {
  return [...name.matchAll(/(-?)(?:([A-Z]+)|(\d+))(\.\d+)?/g)].map(([, minus, letters, digits, fraction]) => {
    const whole = letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) : +digits;
    return (minus ? -1 : 1) * (whole + Number(fraction ?? 0));
  });
}

/**
 * The paths that a move's `&` joins. A pass is an empty one.
 * @param {string} move in its canonical form
 * @returns {{space: string, piece: string}[][]}
 */
export function partsOf(move) {
  return withoutMessages(move)
    .split("&")
    .map((part) => [...part.matchAll(/([^:()]+)(?:\(([^)]*)\))?/g)].map(([, space, piece = ""]) => ({ space, piece })));
}

/** @param {string} move */
export function withoutMessages(move) {
  return move.replace(/'[^']*'/g, "");
}

/**
 * A move's messages that are meant for people.
 * @param {string} move
 */
export function remarksOf(move) {
  const messages = [...move.matchAll(/'([^']*)'/g)].map(([, message]) => message);
  return messages.filter((message) => !/^((Bid|Eval|Time)[-+][\d.]+|Stop|Out|Capture|Remove|)$/i.test(message));
}

/**
 * Whether two closed paths are one, from whichever dot and in whichever direction they are written.
 * @param {string} one
 * @param {string} other
 */
export function isSameChain(one, other) {
  const links = (/** @type {string} */ chain) => chain.split(":").slice(1).map((dot, i) => [chain.split(":")[i], dot].sort().join()).sort().join(" ");
  return links(one) === links(other);
}
