/** The server's account of a match: how its result is made up, what has happened, and why its clocks stand still. */

import { byId, fill, html } from "./dom.js";

/** @typedef {{rows: string[][], areas: Record<string, number>}} Tally */

export class Details {
  /** @type {(Tally | null)[]} by board */
  #tallies = [];
  #asked = 0;

  /**
   * @param {string} match
   * @param {import("./stage.js").Stage} stage
   */
  constructor(match, stage) {
    this.match = match;
    this.stage = stage;
  }

  get hasTally() {
    return this.#tallies.some(Boolean);
  }

  async load() {
    const request = ++this.#asked;
    /** @type {{notes: string[], held: string[], tallies: (Tally | null)[]} | undefined} */
    const details = await fetch(`/matches/${this.match}/details`).then((reply) => (reply.ok ? reply.json() : undefined)).catch(() => undefined);
    if (!details || request !== this.#asked) return;
    this.#tallies = details.tallies;
    byId("held").textContent = details.held.join(" ");
    fill(byId("notes"), details.notes.map((note) => html("p", {}, note)));
    fill(byId("tally"), this.stage.panels.map((panel, number) => {
      const tally = this.#tallies[number];
      panel.areas = tally?.areas;
      panel.redraw();
      return tally && table(tally, panel.names());
    }));
  }
}

/**
 * @param {Tally} tally
 * @param {string[]} names
 */
function table({ rows }, names) {
  const head = html("tr", {}, html("td"), ...names.map((name) => html("th", { class: "number" }, html("bdi", {}, name))));
  const row = (/** @type {string[]} */ [label, ...points]) =>
    html("tr", {}, html("th", { scope: "row" }, label), ...points.map((each) => html("td", { class: "number" }, each)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows.map(row)));
}
