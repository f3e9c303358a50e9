/** Follows a match in progress on the stage, as a player or a watcher. */

import { html } from "./dom.js";
import { ChainInput } from "./chain-input.js";
import { FreeInput } from "./free-input.js";
import { _ } from "./i18n.js";
import { batched } from "./connection.js";
import { LiveMatch, MATCH_VERBS } from "./live.js";
import { PASS, partsOf } from "./notation.js";
import { BidInput, ListedInput } from "./listed-input.js";
import { moveLabel, refusal } from "./words.js";

/**
 * @typedef {import("./live.js").LiveBoard} LiveBoard
 * @typedef {import("./listed-input.js").Preview} Preview
 */

const FORCED_PASS_MS = 700;
const TICK_MS = 100;
const ASK_RUNNING_MS = 2000;

export class LiveView {
  /** @type {WeakMap<import("./tree.js").Step, import("./panel.js").Input>} the input for a position */
  #inputs = new WeakMap();
  /** @type {Set<LiveBoard>} a move is on its way */
  #sent = new Set();
  /** @type {Map<string, ((preview: Preview) => void)[]>} by board */
  #previews = new Map();
  /** @type {Set<string>} */
  #declined = new Set();
  #isPaused = false;
  /** The server has said once that the clocks stand still, and nothing has happened since. */
  #seemsPaused = false;
  #watchedAt = 0;
  /** Called after each redrawing. */
  onDraw = () => {};

  /**
   * @param {import("./connection.js").Connection} line
   * @param {import("./stage.js").Stage} stage
   * @param {import("./match.js").About} about
   */
  constructor(line, stage, about) {
    this.line = line;
    this.stage = stage;
    this.about = about;
    this.match = new LiveMatch(about.id);
    this.redraw = batched(() => this.draw());
    line.on(MATCH_VERBS, (message) => {
      if (!line.ready || message.words[0].split(".")[0] !== about.id) return;
      this.#seemsPaused = false;
      this.match.hear(message);
      if (["moved", "start", "end"].includes(message.verb)) this.#sent.delete(this.match.boards[+message.words[0].split(".")[1]]);
      this.redraw();
    });
    line.on("ready", () => {
      if (this.match.result) return;
      this.#watch();
      this.#askWhetherRunning();
    });
    line.on("lost error", () => {
      this.#sent.clear();
      this.#previews.clear();
      this.redraw();
    });
    line.on("preview", ({ words, json }) => this.#previews.get(words[0])?.shift()?.(json));
    line.on("refused", ({ words }) => {
      const [id, number] = words[0].split(".");
      if (id !== about.id) return;
      this.#sent.delete(this.match.boards[+number]);
      stage.panels[+number]?.complain(refusal(/'(Illegal-[^']*)'$/.exec(words.join(" "))?.[1] ?? "", about.refusals));
      this.redraw();
    });
    line.on("hint", ({ words: [place, ply, ...move] }) => {
      const [id, number] = place.split(".");
      const head = this.match.boards[+number]?.head;
      if (id !== about.id || head?.ply !== +ply) return;
      const spaces = partsOf(move.join(" "))[0].map((step) => step.space);
      stage.panels[+number].advice = { step: head, spaces, text: _("Hint: %(move)s", { move: moveLabel(move.join(" ")) }) };
      this.redraw();
    });
    line.on("paused", ({ words }) => {
      if (words[0] === `${about.id}.0` && line.ready && this.#isPaused !== this.match.isPaused) this.#learnPause(this.match.isPaused);
    });
    line.on("running", ({ words }) => this.#learnRunning(words[1] === "1"));
    setInterval(() => this.#tick(), TICK_MS);
    setInterval(() => this.#askWhetherRunning(), ASK_RUNNING_MS);
  }

  get isPlayer() {
    const { name } = this.line;
    return this.about.players.includes(name) && !this.match.out.has(name);
  }

  /** Ask for the match so far, with fresh readings of the clocks. */
  #watch() {
    this.#watchedAt = performance.now();
    this.line.send(`watch ${this.about.id}`);
  }

  #askWhetherRunning() {
    if (!this.match.result && !document.hidden) this.line.send(`running ${this.about.id}`);
  }

  /** @param {boolean} isRunning */
  #learnRunning(isRunning) {
    // While a move is being judged or stored nothing runs either, so one such answer proves little.
    const isSure = isRunning || this.#seemsPaused;
    this.#seemsPaused = !isRunning;
    if (isRunning !== this.#isPaused || !isSure) return;
    this.#learnPause(!isRunning);
  }

  /** @param {boolean} isPaused */
  #learnPause(isPaused) {
    this.#isPaused = isPaused;
    if (!this.match.result) this.#watch();
  }

  #tick() {
    const now = performance.now();
    for (const [number, board] of this.match.boards.entries()) {
      for (const [seat, reading] of board.clocks.entries()) {
        const isRunning = !this.#isPaused && this.match.isThinking(board, seat, this.line.name);
        const left = reading - (isRunning ? now - board.readAt : 0);
        // Unless the flag has fallen, an extension has begun, and only the server knows how long it is.
        if (isRunning && left < -300 && !board.isBidding && now - this.#watchedAt > ASK_RUNNING_MS) this.#watch();
        this.stage.panels[number]?.setClock(seat, Math.max(left, 0), isRunning);
      }
    }
  }

  /**
   * Send a move that was typed.
   * @param {string} move
   */
  async type(move) {
    const number = Math.max(0, this.match.boards.findIndex((board) => board.isDue));
    const board = this.match.boards[number];
    this.stage.panels[number]?.complain("");
    const known = { pass: PASS, stop: "()'Stop'" }[move.toLowerCase()];
    if (known || !board?.isDue) return this.#play(number, known ?? move);
    // The server reads it as the game's players write it, such as Nf3.
    const { head } = board;
    const read = await this.#preview(`${this.about.id}.${number}`, head.ply, move);
    if (this.match.boards[number]?.head === head) this.#play(number, read.move ?? move);
  }

  /**
   * @param {string} place the board's
   * @param {number} ply
   * @param {string} move
   * @returns {Promise<Preview>}
   */
  #preview(place, ply, move) {
    return new Promise((resolve) => {
      if (!this.line.send(`preview ${place} ${ply} ${move}`)) return;
      this.#previews.set(place, [...(this.#previews.get(place) ?? []), resolve]);
    });
  }

  /**
   * @param {number} number the board's
   * @param {string} move
   */
  #play(number, move) {
    const board = this.match.boards[number];
    if (!board || !this.line.send(`move ${this.about.id}.${number} ${board.head.ply} ${move}`)) return;
    this.#sent.add(board);
    this.#inputs.get(board.head)?.cancel();
    this.draw();
  }

  /**
   * @param {number} number the board's
   * @param {import("./tree.js").Picture} picture
   */
  #inputFor(number, picture) {
    const [board, panel, place] = [this.match.boards[number], this.stage.panels[number], `${this.about.id}.${number}`];
    const { head, legal } = board;
    /** @type {import("./listed-input.js").Turn} */
    const turn = {
      picture,
      legal,
      entry: this.about.entry,
      chains: this.about.chains,
      refusal: (name) => refusal(name, this.about.refusals),
      colour: panel.surface.board.colour(picture.turn),
      play: (move) => this.match.boards[number].head === head && this.#play(number, move),
      preview: (move) => this.#preview(place, head.ply, move),
      complain: (text) => panel.complain(text),
      redraw: () => panel.redraw(),
      names: () => panel.names(),
    };
    if (board.isBidding) return new BidInput(turn, `bid ${this.about.id}`);
    if (turn.entry === "free") return new FreeInput(turn);
    if (legal.length === 1 && legal[0] === PASS) setTimeout(() => turn.play(PASS), FORCED_PASS_MS);
    return turn.entry === "chains" ? new ChainInput(turn, this.#declined) : new ListedInput(turn);
  }

  /** @param {LiveBoard} board */
  #hasExtraMove({ head, outcome }) {
    return !outcome && head.seat !== undefined && head.seat === head.whole?.turn;
  }

  /** @param {LiveBoard} board */
  #status(board) {
    if (board.outcome) return "";
    if (this.stage.cursor) return _("You are looking at an earlier position.");
    if (this.#isPaused) return _("The clocks are stopped for now.");
    if (board.isHeld) return _("Your bid is sealed. Waiting for the other one.");
    if (board.isBidding) return _("The players are bidding for the colours.");
    if (this.match.isWaiting(board)) return _("Your move stays hidden until the other board has moved.");
    if (this.#hasExtraMove(board)) return _("%(name)s has earned another move.", { name: board.players[board.head.seat ?? 0] });
    return _("%(name)s is to move.", { name: board.players[board.head.whole?.turn ?? 0] });
  }

  draw() {
    const { match, stage, about, line } = this;
    const { boards } = match;
    if (boards.length < (about.synchro ? 2 : 1) || !boards.every((board) => board.head.whole)) return;
    for (const board of boards) board.seats = about.seats;
    stage.load([...boards]);
    for (const [number, board] of boards.entries()) {
      const [panel, { head }] = [stage.panels[number], board];
      panel.seat = board.players.indexOf(line.name || about.viewer);
      if (!this.#inputs.has(head) && board.isDue && head.whole) {
        panel.show(board, head);
        this.#inputs.set(head, this.#inputFor(number, head.whole));
        // On a phone the two boards do not both fit.
        if (about.synchro && !document.activeElement?.matches("input")) panel.element.scrollIntoView({ block: "nearest" });
      }
      const canMove = board.isDue && line.ready && !stage.cursor && !this.#sent.has(board) && !match.out.has(line.name);
      panel.input = canMove ? this.#inputs.get(head) : undefined;
      const status = this.#status(board);
      panel.status = status ? [html("span", { class: "muted" }, status)] : [];
      panel.aside = this.#hasExtraMove(board) ? _("You have earned another move.") : "";
      panel.element.classList.toggle("due", board.isDue);
    }
    stage.draw();
    this.#tick();
    this.onDraw();
  }
}
