/** The boards of one match, with the list of moves, the score graph and the keys that step through them. */

import { byId, fill, html, svg } from "./dom.js";
import { _ } from "./i18n.js";
import { placeOf, stepAt } from "./lines.js";
import { Panel, button, refill } from "./panel.js";
import { outcomeAt } from "./tree.js";
import { moveLabel } from "./words.js";

/** @typedef {import("./tree.js").Step} Step */

/** Some browsers refuse more than a few changes of the address a second. */
const ADDRESS_MS = 350;
let [addressTimer, addressedAt] = [0, -Infinity];

/** @param {string} address the page's from now on, also after a change of language */
export function setAddress(address) {
  for (const back of document.querySelectorAll('footer [name="next"]')) back.setAttribute("value", address);
  const write = () => {
    addressedAt = performance.now();
    history.replaceState(null, "", address);
  };
  clearTimeout(addressTimer);
  if (address === location.pathname + location.search + location.hash) return;
  const wait = addressedAt + ADDRESS_MS - performance.now();
  if (wait > 0) addressTimer = setTimeout(write, wait);
  else write();
}

export class Stage {
  /** @type {import("./tree.js").Sheet[]} */
  sheets = [];
  /** @type {Panel[]} */
  panels = [];
  /** The board whose moves are listed. */
  active = 0;
  /** @type {Step | undefined} without one, each board shows its last position */
  cursor;
  /** Called when the reader has gone to another position. */
  onStep = () => this.draw();
  /** @type {Step[]} */
  #listed = [];
  /** @type {Set<() => void>} called just before the boards are drawn */
  onDraw = new Set();
  #followsAddress = false;

  constructor() {
    /** @type {Record<string, () => void>} */
    const keys = {
      Home: () => this.goTo(0),
      ArrowLeft: () => this.goTo(this.current().ply - 1),
      ArrowRight: () => this.goTo(this.current().ply + 1),
      End: () => this.goTo(Infinity),
      ArrowUp: () => this.#vary(-1),
      ArrowDown: () => this.#vary(1),
      f: () => this.#turn(),
    };
    for (const control of byId("steps").querySelectorAll("button")) {
      control.addEventListener("click", () => this.sheets.length && keys[control.value]());
    }
    addEventListener("keydown", (event) => {
      const fields = /^Arrow(Left|Right)$/.test(event.key) ? "input, textarea, dialog *" : "input, textarea, select, dialog *";
      const isTyping = event.target instanceof Element && event.target.matches(fields);
      if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !this.sheets.length) return;
      const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
      if (!(event.key in keys) || (isVertical && this.#alternatives().length < 2)) return;
      event.preventDefault();
      keys[event.key]();
    });
    addEventListener("hashchange", () => this.#followsAddress && this.followAddress());
    byId("graph").addEventListener("click", (event) => {
      const { x, width } = byId("graph").getBoundingClientRect();
      this.goTo(Math.round(((event.clientX - x) / width) * (this.#listed.length - 1)));
    });
  }

  /** @param {import("./tree.js").Sheet[]} sheets */
  load(sheets) {
    const isSame = sheets.length === this.sheets.length && sheets.every((sheet, i) => sheet.root === this.sheets[i].root);
    this.sheets = sheets;
    if (!isSame) this.cursor = undefined;
    if (this.panels.length === sheets.length) return;
    this.active = 0;
    this.panels = sheets.map(() => new Panel());
    fill(byId("boards"), this.panels.map((panel) => panel.element)).classList.toggle("pair", sheets.length > 1);
  }

  /** Go to the place in the address, and from now on keep the address at the place shown. */
  followAddress(place = location.hash.slice(1)) {
    this.#followsAddress = true;
    if (!this.sheets.length || !/^(\d|$)/.test(place)) return;
    const { board, step } = stepAt(place, this.sheets.map((sheet) => sheet.root));
    this.select(step, board);
  }

  /** The tree has been edited, so the list of moves must be made afresh. */
  relist() {
    this.#listed = [];
  }

  current() {
    return this.cursor ?? /** @type {Step} */ (this.sheets[this.active].root.line().at(-1));
  }

  /**
   * @param {number} ply
   * @param {number} [board]
   */
  goTo(ply, board = this.active) {
    const line = (board === this.active ? this.current() : this.sheets[board].root).line();
    this.select(line[Math.max(0, Math.min(ply, line.length - 1))], board);
  }

  /** @param {Step} step */
  select(step, board = this.active) {
    this.active = board;
    this.cursor = step === this.sheets[this.active].root.line().at(-1) ? undefined : step;
    this.onStep();
  }

  #alternatives() {
    return this.current().parent?.children ?? [];
  }

  /** @param {number} by */
  #vary(by) {
    const siblings = this.#alternatives();
    const step = siblings.at((siblings.indexOf(this.current()) + by) % siblings.length);
    if (step) this.select(step);
  }

  #turn() {
    for (const panel of this.panels) panel.turned = !panel.turned;
    this.draw();
  }

  draw() {
    if (!this.sheets.length) return;
    for (const hook of this.onDraw) hook();
    const current = this.current();
    if (this.#followsAddress) setAddress(location.pathname + (this.cursor || this.active ? `#${placeOf(current, this.active)}` : ""));
    for (const [number, sheet] of this.sheets.entries()) {
      const line = sheet.root.line();
      const step = number === this.active ? current : line[Math.min(this.cursor?.ply ?? Infinity, line.length - 1)];
      this.panels[number].show(sheet, step);
    }
    const tab = (/** @type {number} */ number) =>
      button(_("Board %(number)s", { number: number + 1 }), () => this.goTo(this.cursor?.ply ?? Infinity, number), {
        "aria-pressed": String(number === this.active),
      });
    refill(byId("tabs"), this.sheets.length > 1 ? [...this.sheets.keys()].map(tab) : []);
    const line = current.line();
    this.#list(line, current);
    this.#graph(line, current);
    byId("comment").textContent = current.comment;
    const choice = (/** @type {Step} */ step) =>
      button(moveLabel(step.move), () => this.select(step), { "aria-pressed": String(step === current) });
    const alternatives = this.#alternatives();
    const caption = html("span", { class: "muted" }, _("Variations:"));
    refill(byId("variations"), alternatives.length > 1 ? [caption, ...alternatives.map(choice)] : []);
  }

  /**
   * @param {Step[]} line
   * @param {Step} current
   */
  #list(line, current) {
    const list = byId("moves");
    let kept = 0;
    while (kept < line.length && line[kept] === this.#listed[kept]) kept++;
    while (list.children.length > Math.max(kept - 1, 0)) list.lastElementChild?.remove();
    for (const step of line.slice(Math.max(kept, 1))) {
      const signs = `${(step.parent?.children.length ?? 0) > 1 ? " ↳" : ""}${step.comment ? " *" : ""}`;
      const move = button(moveLabel(step.move) + signs, () => this.select(step), { tabindex: -1, title: step.move });
      move.prepend(html("small", {}, String(step.ply)));
      list.append(move);
    }
    this.#listed = line;
    const [old, marked] = [list.querySelector("[aria-current]"), list.children[current.ply - 1]];
    if (old === marked) return;
    old?.removeAttribute("aria-current");
    marked?.setAttribute("aria-current", "step");
    list.scrollTop = marked instanceof HTMLElement ? marked.offsetTop - list.clientHeight / 2 : 0;
  }

  /**
   * The first seat's lead, move by move.
   * @param {Step[]} line
   * @param {Step} current
   */
  #graph(line, current) {
    const graph = byId("graph");
    const leads = line.map(({ scores = [] }) => scores[0] - scores[1]);
    // The result also counts what the scores do not, such as empty cells.
    const sheet = this.sheets[this.active];
    const { margin, reason } = outcomeAt(sheet, line[line.length - 1]) ?? {};
    if (margin && reason === "played") leads[line.length - 1] = Number(margin);
    graph.hidden = !this.panels[this.active].surface.board.picture?.counted || line.length < 3 || !line.every((step) => step.scores?.length === 2) || !leads.some(Boolean);
    if (graph.hidden) return;
    const reach = Math.max(8, ...leads.map(Math.abs));
    const x = (/** @type {number} */ ply) => (300 * ply) / (line.length - 1);
    const y = (/** @type {number} */ lead) => 40 - (36 * lead) / reach;
    const panel = this.panels[this.active];
    const area = (/** @type {number} */ seat) => {
      const points = leads.map((lead, ply) => `L${x(ply)} ${y((seat ? Math.min : Math.max)(lead, 0))}`);
      return svg("path", { class: `lead ${panel.surface.board.colour(seat)}`, d: `M0 40${points.join("")}V40z` });
    };
    const lead = leads[current.ply];
    const caption = lead ? `${panel.names()[lead > 0 ? 0 : 1]} +${Math.abs(lead)}` : _("Even");
    fill(graph, [
      svg(
        "svg",
        { viewBox: "0 0 300 80", preserveAspectRatio: "none", role: "img", "aria-label": _("The score, move by move") },
        area(0),
        area(1),
        svg("path", { class: "now", d: `M${x(current.ply)} 0v80` }),
      ),
      html("figcaption", {}, html("bdi", {}, caption)),
    ]);
  }
}
