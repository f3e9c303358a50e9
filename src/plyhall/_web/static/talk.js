/** The chat of a match, along with the messages that its moves carry. */

import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { remarksOf } from "./notation.js";
import { moveLabel } from "./words.js";

/** @typedef {{name: string, text: string, ply: number}} Line */

const MOST_LINES = 500;

export class Talk {
  /** @type {Line[]} */
  #said = [];
  #drawn = "";
  #heard = 0;

  /**
   * @param {string} match
   * @param {import("./stage.js").Stage} stage
   * @param {string[]} unheard
   */
  constructor(match, stage, unheard) {
    this.unheard = unheard;
    this.match = match;
    this.stage = stage;
  }

  async load() {
    const heard = this.#heard;
    const said = await fetch(`/matches/${this.match}/talk`).then((reply) => (reply.ok ? reply.json() : [])).catch(() => this.#said);
    // A line that came meanwhile may or may not be among these.
    if (heard !== this.#heard) return void this.load();
    this.#said = said;
    this.draw();
  }

  /** @param {import("./connection.js").Connection} line */
  open(line) {
    const form = byId("say");
    const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    byId("chat").hidden = form.hidden = false;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (input.value.trim() && line.send(`say ${this.match} ${input.value}`)) input.value = "";
    });
    line.on("ready", () => this.load());
    line.on("said", ({ words: [id, name, ...text] }) => {
      if (id !== this.match || !line.ready) return;
      this.#heard++;
      this.#said.push({ name, text: text.join(" "), ply: this.stage.sheets[0]?.root.line().at(-1)?.ply ?? 0 });
      this.draw();
    });
  }

  draw() {
    const withMoves = this.stage.sheets.flatMap(({ root, players }) =>
      root.line().flatMap(({ move, seat = -1, ply }) =>
        remarksOf(move).map((remark) => ({ name: players[seat] ?? "", text: `(${moveLabel(move)}) ${remark === "Disputed" ? _("made again, against an objection") : remark}`, ply })),
      ),
    );
    const lines = [...withMoves.filter(({ name }) => name && !this.unheard.includes(name)), ...this.#said].sort((a, b) => a.ply - b.ply).slice(-MOST_LINES);
    if (this.#drawn === JSON.stringify(lines) || !lines.length) return;
    this.#drawn = JSON.stringify(lines);
    byId("chat").hidden = false;
    const log = fill(byId("said"), lines.map(({ name, text }) => html("p", {}, html("bdi", { class: "speaker" }, name), " ", html("bdi", {}, text))));
    log.scrollTop = log.scrollHeight;
  }
}
