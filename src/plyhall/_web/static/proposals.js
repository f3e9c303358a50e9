/** What players settle besides moves: resigning, proposals and the rematch. */

import { html } from "./dom.js";
import { _ } from "./i18n.js";
import { PASS, withoutMessages } from "./notation.js";
import { button } from "./panel.js";
import { verdict } from "./words.js";

/**
 * @typedef {import("./live.js").LiveMatch} LiveMatch
 * @typedef {import("./dom.js").Child} Child
 */

/**
 * How many plies lead back to before a player's last real choice; 0 if they have made none.
 * @param {import("./live.js").LiveBoard} board
 * @param {number} seat
 */
function pliesToUndo(board, seat) {
  const count = board.players.length;
  let mover = board.head.whole?.turn ?? 0;
  for (let step = board.head; step.parent; step = step.parent) {
    mover = step.seat ?? (mover + count - 1) % count;
    if (mover === seat && withoutMessages(step.move) !== PASS) return board.head.ply - step.ply + 1;
  }
  return 0;
}

export class Proposals {
  #isResigning = false;

  /**
   * @param {import("./connection.js").Connection} line
   * @param {string} id the match's
   * @param {import("./match.js").About} about
   * @param {() => void} redraw
   */
  constructor(line, id, about, redraw) {
    this.line = line;
    this.id = id;
    this.about = about;
    this.redraw = redraw;
  }

  /**
   * @param {string} label
   * @param {string} command
   * @param {import("./dom.js").Attributes} [attributes]
   */
  #sender(label, command, attributes) {
    return button(label, () => (/^(rematch|accept) /.test(command) ? this.line.sendOnce(command) : this.line.send(command)), attributes);
  }

  /** @param {boolean} isResigning */
  #askToResign(isResigning) {
    this.#isResigning = isResigning;
    this.redraw();
  }

  /**
   * @param {LiveMatch} match
   * @returns {Child[]}
   */
  duringPlay(match) {
    const { id, about, line } = this;
    const [board] = match.boards;
    if (this.#isResigning) {
      return [
        this.#sender(_("Yes, resign"), `resign ${id}`, { class: "danger" }),
        button(_("Play on"), () => this.#askToResign(false)),
      ];
    }
    const plies = pliesToUndo(board, board.players.indexOf(line.name));
    const canUndo = plies > 0 && plies <= board.head.ply - Number(about.bidding);
    const hasBegun = board.head.ply > 1;
    return [
      ...this.#proposal(match),
      !about.synchro && this.#sender(_("Undo"), `undo ${id} plies=${plies}`, { disabled: !canUndo }),
      hasBegun ? this.#sender(_("Draw"), `draw ${id}`) : this.#sender(_("Call off"), `abort ${id}`),
      about.counts && hasBegun && this.#sender(_("Count"), `count ${id}`, { title: _("Propose to end the game and count it as it stands") }),
      button(_("Resign"), () => this.#askToResign(true), { class: "danger" }),
    ];
  }

  /** @param {LiveMatch} match */
  #proposal({ proposals, boards: [board] }) {
    const latest = [...proposals].findLast(([name]) => name !== this.line.name) ?? [...proposals][0];
    if (!latest) return [];
    const [name, { kind, value = "0" }] = latest;
    const result = verdict(+value ? board.players[+value > 0 ? 0 : 1] : "", value);
    const text = {
      draw: _("%(name)s offers a draw.", { name }),
      abort: _("%(name)s proposes to call the game off.", { name }),
      undo: _("%(name)s asks to take back moves: %(count)s.", { name, count: value }),
      count: _("%(name)s proposes to count now: %(result)s.", { name, result }),
      score: _("%(name)s claims a margin of %(points)s, before komi.", { name, points: value }),
    }[kind];
    const isMine = proposals.get(this.line.name)?.kind === kind && (kind !== "score" || name === this.line.name);
    const consent = `${kind} ${this.id}${kind === "score" ? ` ${-value}` : ""}`;
    return [
      html(
        "div",
        { class: "notice row wordy", role: "status" },
        html("span", { class: "wordy" }, text),
        !isMine && this.#sender(_("Accept"), consent, { class: "primary" }),
        this.#sender(isMine ? _("Withdraw") : _("Decline"), `reject ${this.id}`),
      ),
    ];
  }

  /**
   * @param {Map<string, import("./news.js").Offer>} offers
   * @returns {Child[]}
   */
  afterwards(offers) {
    const [number, offer] = [...offers].find(([, each]) => each.rematch === this.id) ?? [];
    if (!offer) {
      const again = this.#sender(_("Rematch"), `rematch ${this.id} keep=1`, { class: "primary" });
      return [again, html("a", { class: "button", href: "/" }, _("New game"))];
    }
    if (offer.from === this.line.name) {
      return [html("span", { class: "wordy" }, _("You have offered a rematch.")), this.#sender(_("Withdraw"), `cancel ${number}`)];
    }
    return [
      html("strong", { class: "wordy", role: "status" }, _("%(name)s wants a rematch.", { name: offer.from ?? "" })),
      this.#sender(_("Accept"), `accept ${number}`, { class: "primary" }),
      this.#sender(_("Decline"), `decline ${number}`),
    ];
  }
}
