/** The page of one match: played, watched, or replayed once it is over. */

import { News } from "./news.js";
import { Proposals } from "./proposals.js";
import { byId } from "./dom.js";
import { _ } from "./i18n.js";
import { Connection, batched } from "./connection.js";
import { refill } from "./panel.js";
import { placeOf } from "./lines.js";
import { LiveView } from "./live-view.js";
import { Stage } from "./stage.js";
import { Details } from "./details.js";
import { remarksOf } from "./notation.js";
import { Talk } from "./talk.js";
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
 * @property {"placement" | "path" | "chains" | "free"} entry
 * @property {Record<string, string>} refusals
 * @property {string[]} unheard the players whose moves' messages are not shown
 * @property {boolean} hints
 * @property {boolean} tournament
 * @property {boolean} extra a move can earn another
 * @property {boolean} counts
 * @property {boolean} chains
 */

/** @type {About} */
const about = JSON.parse(byId("match").dataset.about ?? "");
const stage = new Stage();
const talk = new Talk(about.id, stage, about.unheard);
const details = new Details(about.id, stage);

/** @param {{actions: import("./dom.js").Child[], pending: import("./dom.js").Child[]}} controls */
function showControls({ actions, pending }) {
  refill(byId("actions"), actions);
  refill(byId("proposal"), pending);
}

/** On a phone the side panel is below the fold, so what needs an answer floats with the other news. */
function placeAlerts() {
  const narrow = matchMedia("(max-width: 56rem)");
  const place = () => (narrow.matches ? byId("tray").prepend(byId("alerts")) : byId("held").after(byId("alerts")));
  narrow.addEventListener("change", place);
  place();
  // The menu makes way, so that both clocks are clear of the news.
  if (narrow.matches && about.live) byId("match").scrollIntoView();
}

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

/** @param {import("./connection.js").Message["fields"]} result a `result` line's fields */
function showResult({ winner = "", margins, aborted }) {
  byId("result").textContent = aborted ? _("The game was called off") : verdict(winner, margins?.split(",")[0]);
}

async function showAftermath() {
  byId("typing").hidden = true;
  if (!stage.sheets.length) return;
  stage.followAddress(about.live ? placeOf(stage.current(), stage.active) : undefined);
  const { mount } = await import("./review.js");
  await mount(byId("analysis"), stage, Number(about.id));
}

/**
 * The lines of a match that was joined late hold its moves, but not the positions between them.
 * @param {LiveView} view
 */
function pastFiller(view) {
  let isFetching = false;
  return async () => {
    const lines = view.match.boards.map((board) => board.root.line());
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
    view.draw();
  };
}

/** @param {Connection} line */
function showErrors(line) {
  line.on("error", ({ words }) => (byId("trouble").textContent = complaint(words)));
  byId("actions").addEventListener("click", () => (byId("trouble").textContent = ""));
  byId("trouble").addEventListener("click", () => (byId("trouble").textContent = ""));
  line.on("moved", ({ words }) => words[0].startsWith(`${about.id}.`) && (byId("trouble").textContent = ""));
}

function follow() {
  const line = new Connection();
  const view = new LiveView(line, stage, about);
  const { match } = view;
  const news = new News(line, {
    isBusy: () => view.isPlayer && !match.result,
    showsItself: (offer) => offer.rematch === about.id,
  });
  const proposals = new Proposals(line, about.id, about, () => view.draw());
  const fillPast = pastFiller(view);
  let isOver = false;
  let areDetailsOld = true;
  /** @type {import("./tree.js").Step | undefined} */
  let filledFor;
  line.on("start moved proposed rejected paused overtime out end result", ({ verb, words }) => {
    view.redraw();
    // A move changes them only by clearing a proposal to count.
    if (words[0].split(".")[0] === about.id) areDetailsOld ||= verb !== "moved" || details.hasTally;
  });
  line.on("rejected", ({ words, fields: { by: name = "" } }) => {
    if (words[0] !== `${about.id}.0` || name === line.name) return;
    byId("trouble").textContent = match.wasWithdrawn ? _("%(name)s has withdrawn the proposal.", { name }) : _("%(name)s has declined.", { name });
  });
  view.onDraw = () => {
    showKomi();
    if (!view.isPlayer) showControls({ actions: [], pending: [] });
    else if (match.result) showControls(proposals.afterwards(news.offers));
    else showControls({ actions: proposals.duringPlay(match), pending: proposals.pending(match) });
    talk.draw();
    // After a reload only the frames tell who made a move, which matters for its messages and for an extra turn.
    const needsSeat = (/** @type {import("./tree.js").Step} */ step) =>
      step.parent && step.seat === undefined && (about.extra || remarksOf(step.move).length);
    if (filledFor !== match.boards[0].root && match.boards.some((board) => board.root.line().some(needsSeat))) {
      filledFor = match.boards[0].root;
      fillPast();
    }
    if (areDetailsOld) details.load();
    areDetailsOld = false;
    byId("typing").hidden = !view.isPlayer || Boolean(match.result);
    if (!match.result || isOver) return;
    isOver = true;
    showResult(match.result);
    fillPast();
    showAftermath();
  };
  stage.onStep = () => {
    view.draw();
    fillPast();
  };
  line.on("offer withdrawn", ({ verb, fields }) => (verb === "withdrawn" || fields.rematch) && match.result && view.redraw());
  byId("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (byId("typed"));
    if (input.value.trim()) view.type(input.value.trim());
    input.value = "";
  });
  showErrors(line);
  talk.open(line);
}

async function replay() {
  stage.load(await fetchSheets());
  for (const [number, panel] of stage.panels.entries()) {
    panel.linked = !about.imported;
    panel.seat = about.imported ? -1 : stage.sheets[number].players.indexOf(about.viewer);
  }
  stage.draw();
  details.load();
  talk.load();
  showKomi();
  showAftermath();
}

function offerRematch() {
  const line = new Connection();
  const news = new News(line, { showsItself: (offer) => offer.rematch === about.id });
  const draw = () => showControls(proposals.afterwards(news.offers));
  const proposals = new Proposals(line, about.id, about, draw);
  line.on("ready offer withdrawn", batched(draw));
  showErrors(line);
  if (byId("chat").dataset.lingers) talk.open(line);
}

placeAlerts();
if (about.live) follow();
else replay();
if (!about.live && !about.imported && about.players.includes(about.viewer)) offerRematch();
