/** The trainer. The server sets each puzzle, judges the answer, and shows what comes of it. */

import { button, byId, fill, html, refill } from "./dom.js";
import { boardLink } from "./draft.js";
import { _ } from "./i18n.js";
import { keptInBrowser } from "./kept.js";
import { Mover } from "./mover.js";
import { post, reason } from "./requests.js";
import { Stage } from "./stage.js";
import { sheetOf } from "./tree.js";

/**
 * @typedef {object} Puzzle
 * @property {string} token
 * @property {import("./tree.js").Frames} frames
 * @property {string} task
 * @property {string[]} marked where to look
 * @property {number} level
 * @property {number} levels
 * @property {[match: number, board: number, ply: number] | null} origin
 */

const stage = new Stage();
const games = /** @type {HTMLSelectElement} */ (byId("game"));
const source = /** @type {HTMLSelectElement} */ (byId("source"));
const lastGame = keptInBrowser("puzzle-game");
/** A member's level is the server's to keep. */
const level = () => keptInBrowser(`puzzle-level-${games.value.split(":")[0]}`);
/** @type {Mover | undefined} while an answer is awaited */
let mover;
let updateLink = () => {};
let stop = new AbortController();

/**
 * @param {number} value
 * @param {number} most
 */
function showLevel(value, most) {
  level().set(value);
  const text = _("Level %(number)s", { number: Math.floor(value) });
  fill(byId("level"), [text, html("meter", { min: 0, max: most, value, "aria-label": text })]);
}

/**
 * @param {import("./tree.js").Frames} frames
 * @param {number} ply
 */
function show(frames, ply) {
  stage.load([sheetOf(frames)]);
  Object.assign(stage.panels[0], { linked: false, seat: frames.start.turn });
  byId("playback").hidden = !frames.steps.length;
  stage.goTo(ply);
}

/** @param {Puzzle} puzzle */
function pose(puzzle) {
  mover = undefined;
  show(puzzle.frames, 0);
  const [panel] = stage.panels;
  mover = new Mover(puzzle.frames.origin, panel, () => stage.draw(), (_from, move) => answer(puzzle, move));
  stage.draw();
  fill(byId("task"), [html("strong", {}, _("To move: %(name)s", { name: panel.names()[puzzle.frames.start.turn] }), "."), " ", puzzle.task]);
  panel.surface.board.annotate("puzzle", puzzle.marked.map((move) => ({ move, kind: "better" })));
  if (puzzle.marked.length) panel.surface.reveal(puzzle.marked[0]);
  for (const id of ["verdict", "links"]) fill(byId(id), []);
  refill(byId("actions"), [button(_("Show the solution"), () => answer(puzzle, null))]);
}

/**
 * @param {Puzzle} puzzle
 * @param {string | null} move
 */
async function answer(puzzle, move) {
  const { signal } = stop;
  byId("trouble").textContent = "";
  try {
    const { right, frames, why, level } = await post("/puzzles/answer", { token: puzzle.token, move }, signal);
    mover = undefined;
    show(frames, right ? 1 : 2);
    showLevel(level, puzzle.levels);
    fill(byId("verdict"), [move && html("strong", {}, right ? _("Right!") : _("Not that one.")), " ", why]).classList.toggle("bad", !right);
    refill(byId("actions"), [
      !right && button(_("Try again"), () => pose(puzzle), { class: "primary" }),
      !right && button(_("Show the solution"), () => answer(puzzle, null)),
      button(_("Next puzzle"), next, { class: right ? "primary" : null }),
    ]);
    const [match, board, ply] = puzzle.origin ?? [];
    const { link, update } = boardLink(stage, () => ({ origin: frames.origin, notes: {} }));
    updateLink = update;
    fill(byId("links"), [link, puzzle.origin && html("a", { href: `/matches/${match}#${board ? `${board + 1}:` : ""}${ply}` }, _("The game that it is from"))]);
  } catch (error) {
    if (!signal.aborted) complain(error);
  }
}

/** @param {unknown} error */
function complain(error) {
  byId("trouble").textContent = reason(error);
  refill(byId("actions"), [button(_("Next puzzle"), next)]);
}

async function next() {
  stop.abort();
  const { signal } = (stop = new AbortController());
  mover = undefined;
  stage.draw();
  for (const id of ["verdict", "trouble", "links"]) fill(byId(id), []);
  byId("task").textContent = _("Looking for a puzzle…");
  try {
    /** @type {Puzzle} */
    const puzzle = await post("/puzzles/next", { game: games.value, own: Boolean(source.value), level: level().get() ?? undefined }, signal);
    showLevel(puzzle.level, puzzle.levels);
    pose(puzzle);
  } catch (error) {
    if (signal.aborted) return;
    byId("task").textContent = "";
    complain(error);
  }
}

stage.onDraw.add(() => {
  stage.panels[0].input = mover?.inputAt(stage.current());
  updateLink();
});
if (!("chosen" in games.dataset) && [...games.options].some((option) => option.value === lastGame.get())) games.value = lastGame.get();
games.addEventListener("change", () => lastGame.set(games.value));
for (const control of [games, source]) control.addEventListener("change", next);
next();
