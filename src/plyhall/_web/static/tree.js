/** A game as a tree of positions, each held whole or as a change from the one before. */

/**
 * @typedef {[seat: number, kind: string, dead: number]} Piece
 *
 * @typedef {object} Picture what the protocol's `diagram` line holds
 * @property {[number, number][]} axes
 * @property {"cells" | "crossings" | "chequered" | "lines"} grid
 * @property {number | null} [river] the columns are broken between this row and the next
 * @property {string[][]} [lines] ruled besides the grid
 * @property {string[]} [checked] pieces in check
 * @property {number[]} [checks] how many more each seat must give
 * @property {string[]} colours by seat
 * @property {Record<string, string>} figures by kind of piece
 * @property {boolean} counted the scores are worth showing
 * @property {boolean} up
 * @property {string[]} missing
 * @property {Record<string, Piece[]>} pieces
 * @property {Record<string, number>} owned
 * @property {Record<string, number>} outlines
 * @property {string[][]} hands
 * @property {number[]} scores
 * @property {number} turn
 *
 * @typedef {object} Outcome
 * @property {number | null} winner a seat
 * @property {string | null} margin the first seat's
 * @property {string} reason
 *
 * @typedef {object} Origin what is needed to play on from any step
 * @property {string} game
 * @property {string} definition
 * @property {string} position the start; empty if it is the usual one
 * @property {"placement" | "path" | "chains" | "free"} entry
 * @property {boolean} chains
 * @property {Record<string, string>} refusals
 * @property {boolean} analysable
 *
 * @typedef {object} Frames one board, as the server's `frames` routes give it
 * @property {Origin} origin
 * @property {string[]} seats
 * @property {string[]} players
 * @property {string | null} komi
 * @property {Outcome | null} outcome
 * @property {string} comment
 * @property {Picture} start
 * @property {{parent: number, move: string, seat: number, comment: string, change: Partial<Picture>, outcome?: Outcome}[]} steps
 *
 * @typedef {object} Sheet one board's game
 * @property {string[]} seats
 * @property {string[]} players by seat
 * @property {string | null} komi
 * @property {Outcome | null} outcome
 * @property {Step} root
 * @property {Origin} [origin]
 */

const KEYED = /** @type {const} */ (["pieces", "owned", "outlines"]);

export class Step {
  /** @type {Step[]} the main line first */
  children = [];
  /** @type {Picture | undefined} */
  whole;
  /** @type {Partial<Picture> | undefined} */
  change;
  /** @type {number[] | undefined} */
  scores;
  /** @type {number | undefined} who moved */
  seat;
  /** @type {number | undefined} who is to move */
  turn;
  /** @type {Outcome | null | undefined} if the rules end the game here */
  outcome;
  comment = "";
  ply = 0;

  /** @param {Step} [parent] */
  constructor(parent, move = "") {
    this.parent = parent;
    this.move = move;
    if (parent) this.ply = parent.ply + 1;
    parent?.children.push(this);
  }

  /** Take it out of its tree, with all that follows it. */
  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }

  /** From the start, through this step, to the end of its line. */
  line() {
    const steps = [];
    for (let step = /** @type {Step | undefined} */ (this); step; step = step.parent) steps.push(step);
    steps.reverse();
    for (let step = this.children[0]; step; step = step.children[0]) steps.push(step);
    return steps;
  }

  /** @returns {Picture | undefined} nothing if the server has not sent this position */
  picture() {
    const changes = [];
    let step = /** @type {Step} */ (this);
    for (; !step.whole; step = step.parent) {
      if (!step.change || !step.parent) return undefined;
      changes.push(step.change);
    }
    if (!changes.length) return step.whole;
    const picture = structuredClone(step.whole);
    for (const change of changes.reverse()) {
      const { pieces, owned, outlines } = picture;
      Object.assign(picture, change, { pieces, owned, outlines });
      for (const part of KEYED) {
        for (const [key, value] of Object.entries(change[part] ?? {})) {
          if (value === null) delete picture[part][key];
          else picture[part][key] = value;
        }
      }
    }
    return picture;
  }
}

/**
 * @param {Frames} frames
 * @returns {Sheet}
 */
export function sheetOf({ origin, seats, players, komi, outcome, comment, start, steps }) {
  const root = Object.assign(new Step(), { whole: start, scores: start.scores, turn: start.turn, comment });
  /** @type {Step[]} */
  const made = [root];
  for (const { parent, move, seat, comment, change, outcome } of steps) {
    const { scores = made[parent].scores, turn = made[parent].turn } = change;
    made.push(Object.assign(new Step(made[parent], move), { seat, comment, change, scores, turn, outcome }));
  }
  return { origin, seats, players, komi, outcome, root };
}

/**
 * The game's own result at the end of its main line, and at the end of any other what the rules give.
 * @param {Sheet} sheet
 * @param {Step} step
 */
export function outcomeAt(sheet, step) {
  if (step.children.length) return undefined;
  return (step === sheet.root.line().at(-1) ? sheet.outcome : undefined) ?? step.outcome;
}
