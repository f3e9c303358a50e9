/** A step's line as the server and an address take it. */

/** @typedef {import("./tree.js").Step} Step */
/** @typedef {import("./tree.js").Origin} Origin */

/** @param {string} move without the messages that carry a figure or could end it, such as a bid */
export function plainMove(move) {
  return move.replace(/'[^']*'/g, (message) => (/^'[A-Za-z]+'$/.test(message) ? message : ""));
}

/**
 * @param {Origin} origin
 * @param {Step} step
 */
export function lineTo({ game, definition, position }, step) {
  const words = [];
  for (let each = step; each.parent; each = each.parent) {
    const isInTurn = each.seat === undefined || (each.parent.turn ?? each.seat) === each.seat;
    words.push(plainMove(each.move) + (isInTurn ? "" : `'Seat+${Number(each.seat) + 1}'`));
  }
  return { game, definition, position, moves: words.reverse().join("/") };
}

/** @param {Record<string, string>} values the empty ones are left out */
export function queryOf(values) {
  const pairs = Object.entries(values).filter(([, value]) => value);
  return pairs.map(([name, value]) => `${name}=${encodeURIComponent(value).replace(/%2F|%3A|%2C|%3D/g, decodeURIComponent).replaceAll("'", "%27")}`).join("&");
}

/**
 * The analysis board's address for a step and the rest of its line.
 * @param {Origin} origin
 * @param {Step} step
 */
export function addressOf(origin, step) {
  const end = step.line().at(-1) ?? step;
  return `/analysis?${queryOf(lineTo(origin, end))}${step === end ? "" : `#${step.ply}`}`;
}

/**
 * The whole tree, each step after its parent.
 * @param {Origin} origin
 * @param {Step} root
 */
export function treeOf({ game, definition, position }, root) {
  const steps = [root];
  /** @type {[number, string, number, string][]} */
  const nodes = [];
  for (const [number, step] of steps.entries()) {
    for (const child of step.children) {
      steps.push(child);
      nodes.push([number, child.move, child.seat ?? 0, child.comment]);
    }
  }
  return { game, definition, position, comment: root.comment, nodes };
}

/**
 * Where a step is: its ply, after `2:` on a second board, and then each turn off the first line as `,PLY.CHILD`.
 * @param {Step} step
 * @param {number} board
 */
export function placeOf(step, board = 0) {
  let turns = "";
  for (let each = step; each.parent; each = each.parent) {
    const child = each.parent.children.indexOf(each);
    if (child > 0) turns = `,${each.ply}.${child}${turns}`;
  }
  return `${board ? `${board + 1}:` : ""}${step.ply}${turns}`;
}

/**
 * The step at a place, or as near to it as the trees go.
 * @param {string} place
 * @param {Step[]} roots by board
 */
export function stepAt(place, roots) {
  const [, number = "1", ply, rest = ""] = /^(?:([1-9]):)?(\d+)((?:,\d+\.\d+)*)$/.exec(place) ?? [];
  const board = Math.min(Number(number), roots.length) - 1;
  const turns = new Map([...rest.matchAll(/(\d+)\.(\d+)/g)].map(([, at, child]) => [Number(at), Number(child)]));
  let step = roots[board];
  while (step.children.length && step.ply < Number(ply ?? Infinity)) step = step.children[turns.get(step.ply + 1) ?? 0] ?? step.children[0];
  return { board, step };
}
