/** The page of one match: played, watched, or replayed once it is over. */

import { Callers } from "./callers.js";
import { Dealings } from "./dealings.js";
import { byId, html } from "./dom.js";
import { _ } from "./i18n.js";
import { Line, batched } from "./line.js";
import { refill } from "./panel.js";
import { Sitting } from "./sitting.js";
import { Stage } from "./stage.js";
import { openChat } from "./talk.js";
import { sheetOf } from "./tree.js";
import { complaint, verdict } from "./words.js";

/**
 * @typedef {object} About what the template says of the match
 * @property {string} id
 * @property {boolean} live
 * @property {string} viewer
 * @property {string[]} players
 * @property {string[]} seats
 * @property {boolean} imported
 * @property {boolean} synchro
 * @property {boolean} bidding
 * @property {boolean} rules
 * @property {boolean} counts
 * @property {boolean} chains
 * @property {string | null} analysis the address of a module that adds a panel to a finished match
 */

/** @type {About} */
const about = JSON.parse(byId("match").dataset.about ?? "");
const stage = new Stage();

/** @returns {Promise<import("./tree.js").Sheet[]>} */
async function fetchSheets() {
  const reply = await fetch(`/matches/${about.id}/frames`);
  const { boards, detail } = await reply.json();
  if (!reply.ok) byId("trouble").textContent = detail;
  return (boards ?? []).map(sheetOf);
}

function showKomi() {
  const komi = stage.sheets[0]?.komi;
  byId("komi").textContent = komi ? _("komi %(komi)s", { komi }) : "";
}

/** @param {import("./line.js").Message["fields"]} result a `result` line's fields */
function showResult({ winner = "", margins, aborted }) {
  byId("result").textContent = aborted ? _("The game was called off") : verdict(winner, margins?.split(",")[0]);
}

async function showAftermath() {
  byId("downloads").hidden = false;
  byId("typing").hidden = true;
  if (!about.analysis) return;
  const { mount } = await import(about.analysis);
  for (const board of stage.sheets.keys()) {
    const element = byId("analysis").appendChild(html("div"));
    mount(element, { match: Number(about.id), board, goTo: (/** @type {number} */ ply) => stage.goTo(ply, board) });
  }
}

/**
 * The lines of a match that was joined late hold its moves, but not the positions between them.
 * @param {Sitting} sitting
 */
function pastFiller(sitting) {
  let isFetching = false;
  return async () => {
    const lines = sitting.match.boards.map((board) => board.root.line());
    if (isFetching || lines.flat().every((step) => step.scores)) return;
    isFetching = true;
    const sheets = await fetchSheets().finally(() => (isFetching = false));
    for (const [number, sheet] of sheets.entries()) {
      for (const { ply, move, seat, scores, whole, change } of sheet.root.line()) {
        const step = lines[number][ply];
        if (step?.move !== move) break;
        Object.assign(step, { seat, scores, change, whole: step.whole ?? whole });
      }
    }
    sitting.draw();
  };
}

/** @param {Line} line */
function showErrors(line) {
  line.on("error", ({ words }) => (byId("trouble").textContent = complaint(words)));
  byId("actions").addEventListener("click", () => (byId("trouble").textContent = ""));
  line.on("rejected", ({ words, fields: { by = "" } }) => {
    if (words[0] === `${about.id}.0` && by !== line.name) byId("trouble").textContent = _("%(name)s has declined.", { name: by });
  });
  line.on("moved", ({ words }) => words[0].startsWith(`${about.id}.`) && (byId("trouble").textContent = ""));
}

function follow() {
  const line = new Line();
  const sitting = new Sitting(line, stage, about);
  const { match } = sitting;
  const callers = new Callers(line, {
    isBusy: () => sitting.isPlayer && !match.result,
    showsItself: (offer) => offer.rematch === about.id,
  });
  const dealings = new Dealings(line, about.id, about, () => sitting.draw());
  const fillPast = pastFiller(sitting);
  let isOver = false;
  sitting.onDraw = () => {
    showKomi();
    const actions = () => (match.result ? dealings.afterwards(callers.offers) : dealings.duringPlay(match));
    refill(byId("actions"), sitting.isPlayer ? actions() : []);
    byId("typing").hidden = !sitting.isPlayer || Boolean(match.result);
    if (!match.result || isOver) return;
    isOver = true;
    showResult(match.result);
    fillPast();
    showAftermath();
  };
  stage.onStep = () => {
    sitting.draw();
    fillPast();
  };
  line.on("offer withdrawn", ({ verb, fields }) => (verb === "withdrawn" || fields.rematch) && match.result && sitting.redraw());
  byId("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (byId("typed"));
    if (input.value.trim()) sitting.type(input.value.trim());
    input.value = "";
  });
  showErrors(line);
  openChat(line, about.id);
}

async function replay() {
  stage.load(await fetchSheets());
  for (const [number, panel] of stage.panels.entries()) {
    panel.linked = !about.imported;
    panel.seat = about.imported ? -1 : stage.sheets[number].players.indexOf(about.viewer);
  }
  stage.onStep = () => {
    stage.draw();
    history.replaceState(null, "", stage.cursor ? `#${stage.cursor.ply}` : location.pathname);
  };
  if (/^#\d+$/.test(location.hash) && stage.sheets.length) stage.goTo(Number(location.hash.slice(1)));
  stage.draw();
  showKomi();
  showAftermath();
  if (about.imported || !about.players.includes(about.viewer)) return;
  const line = new Line();
  const callers = new Callers(line, { showsItself: (offer) => offer.rematch === about.id });
  const draw = () => refill(byId("actions"), dealings.afterwards(callers.offers));
  const dealings = new Dealings(line, about.id, about, draw);
  line.on("ready offer withdrawn", batched(draw));
  showErrors(line);
  if (byId("chat").dataset.lingers) openChat(line, about.id);
}

if (about.live) follow();
else replay();
