/** The protocol's codes and figures in plain words. */

import { html } from "./dom.js";
import { _, language } from "./i18n.js";
import { PASS, STOP, withoutMessages } from "./notation.js";

/**
 * @param {string} name such as `Illegal-Occupied`
 * @param {Record<string, string>} own the game's own refusals
 */
export function refusal(name, own) {
  if (Object.hasOwn(own, name)) return _(own[name]);
  return (
    {
      "Illegal-Syntax": _("That is not a move in the notation."),
      "Illegal-SeveralTurns": _("That is several turns: play one move at a time."),
      "Illegal-OffBoard": _("That is not on the board."),
      "Illegal-Occupied": _("That place is taken."),
      "Illegal-NotYourTurn": _("It is not your turn."),
      "Illegal-Pass": _("You cannot pass now."),
      "Illegal-GameOver": _("The game is over."),
      "Illegal-Objection": _("You cannot object now. A move that its player has insisted on stands."),
      "Illegal-BidRequired": _("The first move needs a bid."),
    }[name] ?? _("The rules do not allow that move.")
  );
}

/** @param {string[]} words of an `error` line */
export function complaint([code, ...words]) {
  const text = words.join(" ");
  const known = {
    "no-such-offer": _("That offer has been taken or withdrawn."),
    "no-such-player": _("There is no player of that name."),
  }[code];
  return known ?? sentence(text);
}

/** @param {string} text an error's */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/**
 * @param {string} winner a name; empty in a draw
 * @param {string | null | undefined} margin
 */
export function verdict(winner, margin) {
  if (!winner) return _("A draw");
  const points = Math.abs(Number(margin));
  return points ? _("%(name)s wins by %(points)s", { name: winner, points }) : _("%(name)s wins", { name: winner });
}

/**
 * @param {import("./tree.js").Outcome} outcome
 * @param {string[]} names by seat
 */
export function ending({ winner, margin, reason }, names) {
  if (reason === "aborted") return _("The game was called off");
  const how = {
    played: "",
    resigned: _("by resignation"),
    timeout: _("on time"),
    agreed: _("by agreement"),
    stopped: _("after a stop"),
    abandoned: _("abandoned"),
    length: _("the game was too long"),
    unknown: "",
  }[reason];
  return [verdict(winner === null ? "" : names[winner], margin), how ?? reason].filter(Boolean).join(" · ");
}

/** @param {string} move */
export function moveLabel(move) {
  if (move.startsWith(STOP)) return _("stop");
  const [first, ...rest] = withoutMessages(move).split("&");
  if (first === PASS) return _("pass");
  return first.length > 14 ? "…" : first.replaceAll(":", "–") + (rest.length ? "…" : "");
}

/** @param {number} ms */
export function clockFace(ms) {
  const seconds = Math.floor(ms / 1000);
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  if (days) return _("%(days)s d %(hours)s h", { days, hours });
  if (hours) return `${hours}:${two(minutes)}:${two(seconds % 60)}`;
  return `${minutes}:${two(seconds % 60)}${seconds < 10 ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}

/** @param {string} clock as the protocol writes it */
export function clockName(clock) {
  const days = /^(\d+)d\/move$/.exec(clock)?.[1];
  if (!days) return clock;
  const time = new Intl.NumberFormat(language, { style: "unit", unit: "day", unitDisplay: "long" }).format(+days);
  return days === "365" ? _("no clock") : _("%(time)s a move", { time });
}

/** @param {string} name */
export function playerLink(name) {
  return html("a", { class: "player", href: `/players/${encodeURIComponent(name)}` }, html("bdi", {}, name));
}

/**
 * @typedef {object} Description
 * @property {string} title
 * @property {string} [error]
 * @property {string} [name]
 * @property {string} [position] the one asked about, as one word
 * @property {number | null} [asker] the seat that the name gives whoever asks
 * @property {string[]} [seats]
 * @property {boolean} [choosable] the asker may choose a seat
 * @property {import("./tree.js").Picture} [picture]
 */

/** @type {Map<string, Promise<Description>>} */
const descriptions = new Map();

/** @param {string} colour as in a diagram */
export function colourName(colour) {
  const names = { black: _("Black"), white: _("White"), blue: _("Blue"), orange: _("Orange"), green: _("Green") };
  const more = { pink: _("Pink"), yellow: _("Yellow"), sky: _("Sky"), brown: _("Brown"), grey: _("Grey") };
  return /** @type {Record<string, string | undefined>} */ ({ ...names, ...more })[colour] ?? "";
}

/** @param {string} name */
export function isProgram(name) {
  return /^(builtin|bot):/.test(name);
}

/** @param {string} game */
export function describe(game, position = "") {
  const query = String(new URLSearchParams({ name: game, position }));
  let description = descriptions.get(query);
  if (!description) {
    description = fetch(`/games/describe?${query}`)
      .then((reply) => reply.json())
      .catch(() => {
        descriptions.delete(query);
        return { title: game };
      });
    descriptions.set(query, description);
  }
  return description;
}

/** @param {string} game */
export function titleOf(game) {
  const element = html("span");
  describe(game).then(({ title }) => (element.textContent = title));
  return element;
}

/** @param {string} clock as the protocol writes it */
export function isCorrespondence(clock) {
  const [, count, unit] = /^([\d.]+)([dh:])/.exec(clock) ?? [];
  return unit === "d" || (+count >= 24 && (unit === "h" || /^\d+:\d+:/.test(clock)));
}

/** @param {import("./news.js").Offer} offer */
export function terms({ from = "", game = "", clock = "", rated, position, definition, settings, seats, seat, variant }) {
  const [theirs, others] = settings?.split(";").map(clockName) ?? [];
  const notes = html("span", { class: "muted" });
  notes.textContent = [
    settings ? _("%(name)s has %(clock)s, the opponent %(other)s", { name: from, clock: theirs, other: others }) : clockName(clock),
    rated === "1" && _("rated"),
    position && _("from a chosen position"),
    definition && _("own rules"),
  ].filter(Boolean).join(" · ");
  describe(variant ? `variant:${variant}` : game).then((about) => {
    const colour = about.picture?.colours[seats?.split(",").indexOf(from) ?? (seat ? +seat - 1 : about.asker) ?? -1];
    if (colour) notes.append(` · ${_("%(name)s plays %(colour)s", { name: from, colour: colourName(colour) })}`);
  });
  const title = variant ? html("a", { href: `/workshop/${variant}` }, titleOf(`variant:${variant}`)) : titleOf(game);
  return html("span", {}, title, html("br"), notes);
}
