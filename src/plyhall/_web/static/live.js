/** A match as the protocol's lines tell it. Nothing here draws. */

import { Step } from "./tree.js";

/** @typedef {import("./connection.js").Message} Message */

export const MATCH_VERBS = "start moved state diagram legal turn held proposed rejected objected paused out end result";

/** @param {string | undefined} list */
const numbers = (list) => (list ?? "").split(",").map(Number);

export class LiveBoard {
  root = new Step();
  head = this.root;
  /** @type {number[]} by seat, in milliseconds */
  clocks = [];
  /** When the clocks were read. */
  readAt = 0;
  /** @type {string[]} */
  legal = [];
  /** It is this client's turn. */
  isDue = false;
  isHeld = false;
  /** @type {string[]} */
  seats = [];
  /** @type {import("./tree.js").Outcome | null} */
  outcome = null;

  /** @param {Message["fields"]} fields of a `start` */
  constructor({ game = "", players = "", clock = "", komi, bidding }) {
    this.game = game;
    this.players = players.split(",");
    this.clock = clock;
    this.komi = komi ?? null;
    this.isBidding = Boolean(bidding);
  }

  /** @param {Message} message */
  hear({ verb, words: [, second, ...rest], fields, json }) {
    const isPresent = Number(second) === this.head.ply;
    if (verb === "moved" && isPresent) {
      const seat = this.head.whole?.turn;
      this.head = Object.assign(new Step(this.head, rest.join(" ")), { seat });
      this.isDue = false;
    } else if (verb === "diagram" && isPresent) Object.assign(this.head, { whole: json, scores: json.scores });
    else if (verb === "legal") this.legal = rest;
    else if (verb === "held") [this.isHeld, this.isDue] = [true, false];
    else if (verb === "end") {
      const thinker = this.head.whole?.turn ?? -1;
      if (!this.outcome && thinker in this.clocks) this.clocks[thinker] -= performance.now() - this.readAt;
      const winner = fields.winner ? this.players.indexOf(fields.winner) : null;
      this.outcome = { winner, margin: fields.result ?? null, reason: fields.reason ?? "" };
      this.isDue = false;
    } else if ((verb === "state" || verb === "turn") && isPresent) {
      [this.clocks, this.readAt] = [numbers(fields.clocks), performance.now()];
      this.isDue ||= verb === "turn";
    }
  }
}

export class LiveMatch {
  /** @type {LiveBoard[]} */
  boards = [];
  /** @type {Map<string, {kind: string, value?: string}>} by who proposes */
  proposals = new Map();
  /** @type {Set<string>} those who have left a game for three or more */
  out = new Set();
  /** The last `rejected` came from the only one who had proposed anything. */
  wasWithdrawn = false;
  /** By agreement. */
  isPaused = false;
  /** @type {{by: string, text: string} | undefined} to the move that must now be made again */
  objection;
  /** @type {Message["fields"] | undefined} */
  result;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** @param {Message} message one of MATCH_VERBS */
  hear(message) {
    const { verb, words, fields } = message;
    const [id, number] = words[0].split(".");
    if (id !== this.id) return;
    if (verb === "start") this.boards[+number] = new LiveBoard(fields);
    const board = this.boards[+number];
    const wasWaiting = this.boards.map((each) => this.isWaiting(each));
    if (verb === "result") this.result = fields;
    else if (verb === "proposed") this.proposals.set(fields.by ?? "", { kind: words[1], value: fields.value });
    else if (verb === "rejected") this.wasWithdrawn = this.proposals.size === 1 && this.proposals.has(fields.by ?? "");
    else if (verb === "paused") this.#pause(words[1] === "1");
    else if (verb === "objected") this.objection = { by: words[2], text: words.slice(3).join(" ") };
    else if (verb === "out") this.out.add(words[1]);
    else board?.hear(message);
    if (verb === "start") this.isPaused = false;
    if (verb === "start" || verb === "moved") this.objection = undefined;
    if (["start", "moved", "held", "rejected", "out", "result"].includes(verb)) this.proposals.clear();
    for (const [i, each] of this.boards.entries()) {
      if (wasWaiting[i] && !this.isWaiting(each)) each.readAt = performance.now();
    }
  }

  /** @param {boolean} isPaused */
  #pause(isPaused) {
    this.isPaused = isPaused;
    // After `start` this line follows the standing proposals, which are then of other kinds.
    for (const [name, { kind }] of this.proposals) if (kind === (isPaused ? "pause" : "unpause")) this.proposals.delete(name);
  }

  /**
   * In synchro, a board that is a move ahead stands still until the other has caught up.
   * @param {LiveBoard} board
   */
  isWaiting(board) {
    return this.boards.some((other) => !other.outcome && other.head.ply < board.head.ply);
  }

  /**
   * @param {LiveBoard} board
   * @param {number} seat
   * @param {string} viewer
   */
  isThinking(board, seat, viewer) {
    if (this.result || board.outcome || this.isWaiting(board)) return false;
    if (board.isBidding) return board === this.boards[0] && !(board.isHeld && board.players[seat] === viewer);
    return board.head.whole?.turn === seat;
  }
}
