/** The analysis board: a tree of moves to play in and to edit, with the engine, the explorer and the review beside it. */

import { button, byId, fill, html } from "./dom.js";
import { draftHere, keepDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { Explorer } from "./explorer.js";
import { _ } from "./i18n.js";
import { keptInTab } from "./kept.js";
import { addressOf, lineTo, placeOf, queryOf, stepAt, treeOf } from "./lines.js";
import { Mover } from "./mover.js";
import { post, reason, request } from "./requests.js";
import { Review, lineSource, matchSource } from "./review.js";
import { Stage, setAddress } from "./stage.js";
import { sheetOf } from "./tree.js";

/**
 * @typedef {import("./tree.js").Step} Step
 *
 * @typedef {object} Opened a game as the server opens it for this page
 * @property {import("./tree.js").Frames} frames
 * @property {string} title
 * @property {string[]} formats
 * @property {string[]} kinds for the editor
 * @property {string} archives
 * @property {boolean} explorable
 * @property {boolean} playable
 */

/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (byId(id));
const dialog = /** @type {HTMLDialogElement} */ (byId("opener"));
const lastPane = keptInTab("pane");

const stage = new Stage();
const engine = new Engine(stage, (from, moves) => mover.play(from, moves.join("\n")));
const explorer = new Explorer(stage, (from, move) => mover.play(from, move));
/** @type {Opened} */
let opened;
/** @type {Mover} */
let mover;
/** @type {Review | undefined} */
let review;
/** @type {Editor | undefined} */
let editor;
/** @type {import("./draft.js").Notes} */
let notes = {};
/** The tree is just as its study has it. */
let isSaved = false;
/** @type {(() => void) | undefined} */
let undelete;
let pane = (!new URLSearchParams(location.search).has("player") && lastPane.get()) || "explorer";

const sheet = () => stage.sheets[0];
const tree = () => ({ ...treeOf(opened.frames.origin, sheet().root), players: sheet().players, komi: sheet().komi });

/** @param {() => Promise<unknown>} action */
function attempt(action, where = "trouble") {
  byId(where).textContent = "";
  return action().catch((error) => (byId(where).textContent = reason(error)));
}

/**
 * @param {Step} from
 * @param {string} moves a line for each
 */
async function play(from, moves) {
  /** @type {Step | undefined} */
  let step = from;
  const root = sheet().root;
  for (const move of moves.split("\n")) {
    /** @type {Step[]} */
    const known = step ? [...step.children] : [];
    step = step && (await mover.after(step, move));
    if (step && !known.includes(step)) changed();
  }
  if (step && root === sheet().root) stage.select(step);
}

function changed() {
  [isSaved, undelete] = [false, undefined];
  stage.relist();
}

function renewReview() {
  const { origin } = opened.frames;
  const line = sheet().root.line();
  if (review && review.steps.length === line.length && review.steps.at(-1) === line.at(-1)) return;
  review?.close();
  const { match } = notes;
  const isMatch = match && match.moves === lineTo(origin, line[line.length - 1]).moves;
  review = origin.analysable ? new Review(stage, 0, origin, isMatch ? matchSource(match.id, match.board) : lineSource(origin, sheet())) : undefined;
  fill(byId("analysis"), [review?.element]);
  if (isMatch) review?.update(false);
}

function drawPanes() {
  const offered = { explorer: opened.explorable, analysis: opened.frames.origin.analysable, sharing: true };
  const shown = Object.entries(offered).flatMap(([name, isOffered]) => (isOffered ? [name] : []));
  for (const tab of byId("panes").querySelectorAll("button")) {
    const isChosen = tab.value === (shown.includes(pane) ? pane : shown[0]);
    [tab.hidden, tab.ariaPressed, byId(tab.value).hidden] = [!shown.includes(tab.value), String(isChosen), !isChosen];
  }
}

/** @param {Step} step the last on the way to it that is not its parent's first choice */
function branchOf(step) {
  while (step.parent && step.parent.children[0] === step) step = step.parent;
  return step.parent && step;
}

function draw() {
  const { origin } = opened.frames;
  const [step, [panel]] = [stage.current(), stage.panels];
  const look = mover.look(step);
  renewReview();
  drawPanes();
  review?.draw();
  if (!review?.isAsking) panel.input = editor ?? mover.inputAt(step);
  engine.show(origin, editor || review?.isAsking ? undefined : step);
  if (!byId("explorer").hidden) explorer.show(origin, step);
  if (look) byId("opening").textContent = look.opening ?? "";
  input("text").value = look?.text ?? "";
  input("note").value = step.comment;
  input("promote").disabled = !branchOf(step);
  input("remove").disabled = !step.parent;
  byId("restore").hidden = !undelete;
  for (const aside of document.querySelectorAll(".study aside")) aside.toggleAttribute("inert", Boolean(editor));
  const canPlayOn = look?.legal.length && opened.playable;
  if (canPlayOn) byId("play-on").setAttribute("href", `/?${queryOf({ game: origin.game, position: look.text })}`);
  else byId("play-on").removeAttribute("href");
  byId("play-on").hidden = Boolean(look) && !canPlayOn;
  const address = isSaved ? `/studies/${notes.key}#${placeOf(step)}` : addressOf(origin, step);
  input("link").value = location.origin + address;
  document.getElementById("log-in")?.setAttribute("href", `/login?${new URLSearchParams({ next: address })}`);
  const saved = document.getElementById("saved");
  if (saved) saved.textContent = isSaved ? _("Saved. Anyone with the link can read it.") : notes.mine ? _("Changed since it was saved.") : "";
  setAddress(address);
}

/** @param {string} extension */
async function download(extension) {
  const reply = await request(`/analysis/export.${extension}`, { method: "POST", body: JSON.stringify(tree()) });
  const href = URL.createObjectURL(await reply.blob());
  html("a", { href, download: `${notes.title || "analysis"}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Opened} game
 * @param {import("./draft.js").Notes} [known]
 */
function open(game, known = {}, place = "") {
  const loaded = sheetOf(game.frames);
  // A result belongs to the move that it came after, whatever becomes the main line.
  Object.assign(loaded.root.line().at(-1) ?? {}, loaded.outcome && { outcome: loaded.outcome });
  review?.close();
  [opened, notes, review, editor, undelete] = [game, known, undefined, undefined, undefined];
  isSaved &&= Boolean(known.key);
  stage.load([{ ...loaded, outcome: null }]);
  const [panel] = stage.panels;
  [panel.linked, panel.input] = [false, undefined];
  panel.show(sheet(), loaded.root);
  mover = new Mover(game.frames.origin, panel, () => stage.onStep(), play);
  explorer.reset();
  byId("title").textContent = notes.title || game.title;
  byId("archives").textContent = game.archives;
  byId("edit").hidden = !game.kinds.length;
  fill(byId("exports"), game.formats.map((extension) => button(extension.toUpperCase(), () => attempt(() => download(extension)))));
  if (document.getElementById("name")) input("name").value = notes.title ?? loaded.players.filter(Boolean).join(" – ");
  stage.select(stepAt(place, [loaded.root]).step);
}

byId("panes").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  lastPane.set((pane = target.value));
  stage.onStep();
});
byId("note").addEventListener("input", () => {
  stage.current().comment = input("note").value;
  changed();
  stage.onStep();
});
byId("promote").addEventListener("click", () => {
  const step = stage.current();
  const branch = branchOf(step);
  branch?.remove();
  branch?.parent?.children.unshift(branch);
  changed();
  stage.select(step);
});
byId("remove").addEventListener("click", () => {
  const step = stage.current();
  const { parent } = step;
  if (!parent) return;
  const place = parent.children.indexOf(step);
  step.remove();
  changed();
  undelete = () => {
    parent.children.splice(place, 0, step);
    changed();
    stage.select(step);
  };
  stage.select(parent);
});
byId("restore").addEventListener("click", () => undelete?.());
byId("edit").addEventListener("click", () => {
  const [[panel], picture] = [stage.panels, stage.current().picture()];
  const { game, definition } = opened.frames.origin;
  if (!picture) return;
  editor = new Editor(panel, picture, opened.kinds, (set) => {
    if (set) return void post("/analysis/arranged", { game, definition, ...set }).then(open, (error) => panel.complain(reason(error)));
    editor = undefined;
    stage.onStep();
  });
  stage.onStep();
  panel.element.scrollIntoView({ block: "nearest" });
});
document.getElementById("saving")?.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    const [title, sent] = [input("name").value, tree()];
    const { key } = await post(notes.mine ? `/studies?key=${notes.key}` : "/studies", { ...sent, title });
    notes = { ...notes, title, key, mine: true };
    isSaved = JSON.stringify(sent) === JSON.stringify(tree());
    byId("title").textContent = title;
    stage.onStep();
  });
});
for (const id of ["link", "text"]) byId(id).addEventListener("focus", () => input(id).select());

byId("new").addEventListener("click", () => {
  [input("game").value, input("pasted").value, byId("opener-trouble").textContent] = [opened.frames.origin.game, "", ""];
  dialog.showModal();
});
byId("usual").addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && (input("game").value = target.value));
byId("close-opener").addEventListener("click", () => dialog.close());
byId("opening-form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    open(await post("/analysis/pasted", { game: input("game").value.trim(), text: input("pasted").value }));
    dialog.close();
  }, "opener-trouble");
});
addEventListener("paste", ({ target, clipboardData }) => {
  if (dialog.open || (target instanceof Element && target.matches("input, textarea"))) return;
  byId("new").click();
  input("pasted").value = clipboardData?.getData("text") ?? "";
});
addEventListener("hashchange", () => {
  const place = location.hash.slice(1);
  if (isSaved) stage.select(stepAt(place, [sheet().root]).step);
  else if (/^\d*$/.test(place)) stage.goTo(place ? Number(place) : Infinity);
});
addEventListener("pagehide", () => opened && !isSaved && keepDraft(opened.frames.origin, sheet(), stage.current(), notes));

const { dataset } = byId("match");
const about = JSON.parse(dataset.about ?? "");
const kept = about.key ? undefined : draftHere();
const restored = kept && (await post("/analysis/tree", kept.tree).catch((error) => void (byId("trouble").textContent = reason(error))));
isSaved = Boolean(about.key);
stage.onDraw.add(draw);
if (kept && restored) open(restored, kept.notes, kept.place);
else open(JSON.parse(dataset.opened ?? ""), about, location.hash.slice(1) || (about.key ? "0" : ""));
