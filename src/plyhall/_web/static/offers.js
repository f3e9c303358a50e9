/** What reaches a player on any page with a connection: challenges, and matches that start. */

import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";
import { batched } from "./connection.js";
import { button } from "./panel.js";
import { clockName, describe, playerLink, titleOf } from "./words.js";

/** @typedef {import("./connection.js").Message["fields"]} Offer */

/** @param {Offer} offer */
export function terms({ from = "", game = "", clock = "", rated, position, definition, settings, seats }) {
  const [theirs, others] = settings?.split(";").map(clockName) ?? [];
  const notes = html("span", { class: "muted" });
  notes.textContent = [
    settings ? _("%(name)s has %(clock)s, the opponent %(other)s", { name: from, clock: theirs, other: others }) : clockName(clock),
    rated === "1" && _("rated"),
    position && _("from a chosen position"),
    definition && _("own rules"),
  ].filter(Boolean).join(" · ");
  describe(game).then((about) => {
    const colour = about.seats?.[seats?.split(",").indexOf(from) ?? about.asker ?? -1];
    if (colour) notes.append(` · ${_("%(name)s plays %(colour)s", { name: from, colour: _(colour) })}`);
  });
  return html("span", {}, titleOf(game), html("br"), notes);
}

export class Offers {
  /** @type {Map<string, Offer>} by id */
  open = new Map();
  /** @type {Set<string>} the player's own matches */
  matches = new Set();
  /** @type {Set<string>} those of them that began while the player was busy */
  #waiting = new Set();

  /**
   * @param {import("./connection.js").Connection} line
   * @param {{isBusy?: () => boolean, showsItself?: (offer: Offer) => boolean}} [page]
   */
  constructor(line, { isBusy = () => false, showsItself = () => false } = {}) {
    this.line = line;
    this.showsItself = showsItself;
    line.on("welcome", () => this.open.clear());
    line.on("offer", ({ words, fields }) => this.open.set(words[0], fields));
    line.on("withdrawn", ({ words }) => this.open.delete(words[0]));
    line.on("result", ({ words }) => this.#waiting.delete(words[0]));
    line.on("start", ({ words, fields }) => {
      const [id] = words[0].split(".");
      if (this.matches.has(id) || !fields.players?.split(",").includes(line.name)) return;
      this.matches.add(id);
      if (!line.ready || location.pathname === `/matches/${id}`) return;
      if (!isBusy()) return location.assign(`/matches/${id}`);
      this.#waiting.add(id);
      // The players of a match are not told that its offer has gone.
      for (const [number, offer] of this.open) {
        if (offer.game === fields.game && fields.players.split(",").includes(offer.from ?? "")) this.open.delete(number);
      }
    });
    line.on("ready offer withdrawn start result", batched(() => this.#draw()));
  }

  #draw() {
    const { line } = this;
    const challenges = [...this.open].filter(
      ([, offer]) => offer.to?.split(",").includes(line.name) && !this.showsItself(offer),
    );
    const banner = (/** @type {import("./dom.js").Child[]} */ ...parts) => html("div", { class: "notice row" }, ...parts);
    fill(byId("challenges"), [
      ...challenges.map(([id, offer]) =>
        banner(
          html("span", { class: "wordy" }, _("A challenge from"), " ", playerLink(offer.from ?? ""), ": ", terms(offer)),
          button(_("Accept"), () => line.send(`accept ${id}`), { class: "primary" }),
          button(_("Decline"), () => line.send(`decline ${id}`)),
        ),
      ),
      ...[...this.#waiting].map((id) =>
        banner(
          html("span", { class: "wordy" }, _("Another game of yours has begun.")),
          html("a", { class: "button primary", href: `/matches/${id}` }, _("Go to it")),
        ),
      ),
    ]);
  }
}
