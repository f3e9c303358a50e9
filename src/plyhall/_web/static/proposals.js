/** What players settle besides moves: resigning, proposals, objections and the rematch. */

import { button, html } from "./dom.js";
import { _ } from "./i18n.js";
import { verdict } from "./words.js";

/**
 * @typedef {import("./live.js").LiveMatch} LiveMatch
 * @typedef {import("./dom.js").Child} Child
 */

export class Proposals {
  /** @type {"" | "resign" | "object"} what the player has begun, and must confirm */
  #asking = "";
  #reason = html("input", { maxlength: 200, placeholder: _("What is wrong with the move?"), "aria-label": _("What is wrong with the move?") });
  /** @type {Map<string, HTMLElement>} kept, so that a button is not replaced between press and release */
  #buttons = new Map();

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
    const key = JSON.stringify([label, command, attributes]);
    const send = () => (/^(rematch|accept) /.test(command) ? this.line.sendOnce(command) : this.line.send(command));
    const made = this.#buttons.get(key) ?? button(label, send, attributes);
    this.#buttons.set(key, made);
    return made;
  }

  /** @param {"" | "resign" | "object"} what */
  #ask(what) {
    this.#asking = what;
    this.redraw();
    if (what === "object") this.#reason.focus();
  }

  /** @param {number} ply */
  #object(ply) {
    const why = this.#reason.value.trim().replaceAll("'", "’");
    this.line.send(`move ${this.id}.0 ${ply} 'Illegal-${why || "Move"}'`);
    this.#reason.value = "";
    this.#ask("");
  }

  /**
   * @param {LiveMatch} match
   * @returns {Child[]}
   */
  duringPlay({ boards, isPaused }) {
    const { id, about } = this;
    const [{ head, isDue, isBidding }] = boards;
    const back = button(_("Play on"), () => this.#ask(""));
    if (this.#asking === "resign") return [this.#sender(_("Yes, resign"), `resign ${id}`, { class: "danger" }), back];
    if (this.#asking === "object" && isDue) return [this.#reason, button(_("Have it taken back"), () => this.#object(head.ply), { class: "primary" }), back];
    const hasBegun = head.ply > 1;
    const due = boards.findIndex((board) => board.isDue);
    return [
      about.hints && this.#sender(_("Hint"), `hint ${id}.${due}`, { disabled: due < 0 }),
      !about.rules && button(_("Object…"), () => this.#ask("object"), { disabled: !isDue || !head.ply }),
      !about.synchro && this.#sender(_("Undo"), `undo ${id} plies=own`, { disabled: head.ply <= Number(about.bidding) }),
      hasBegun ? this.#sender(_("Draw"), `draw ${id}`) : this.#sender(_("Call off"), `abort ${id}`),
      about.counts && hasBegun && this.#sender(_("Count"), `count ${id}`, { title: _("Propose to end the game and count it as it stands") }),
      !about.tournament && !isBidding && (isPaused ? this.#sender(_("End the pause"), `unpause ${id}`) : this.#sender(_("Pause"), `pause ${id}`)),
      button(_("Resign"), () => this.#ask("resign"), { class: "danger" }),
    ];
  }

  /**
   * What waits for the player's answer.
   * @param {LiveMatch} match
   * @returns {Child[]}
   */
  pending({ proposals, objection, boards: [board] }) {
    const { id, line } = this;
    const latest = [...proposals].findLast(([name]) => name !== line.name) ?? [...proposals][0];
    if (!latest && objection && board.isDue) {
      const move = objection.text.replace(/'Illegal(-[^']*)?'.*/i, "");
      const values = { name: objection.by, move, why: /'Illegal-?([^']*)/i.exec(objection.text)?.[1] ?? "" };
      const text = _("%(name)s objects to %(move)s: %(why)s. Make another move, or insist on that one.", values);
      return [html("span", { class: "wordy" }, text), this.#sender(_("Insist"), `move ${id}.0 ${board.head.ply} ${move}`)];
    }
    if (!latest) return [];
    const [name, { kind, value = "0" }] = latest;
    const result = verdict(+value ? board.players[+value > 0 ? 0 : 1] : "", value);
    const text = {
      draw: _("%(name)s offers a draw.", { name }),
      abort: _("%(name)s proposes to call the game off.", { name }),
      undo: _("%(name)s asks to take back moves: %(count)s.", { name, count: value }),
      count: _("%(name)s proposes to count now: %(result)s.", { name, result }),
      score: _("%(name)s claims a margin of %(points)s, before komi.", { name, points: value }),
      pause: _("%(name)s proposes to pause the clocks.", { name }),
      unpause: _("%(name)s asks to end the pause.", { name }),
    }[kind];
    const own = proposals.get(line.name);
    const isMine = name === line.name || (own?.kind === kind && kind !== "score" && (own.value ?? "0") === value);
    const terms = { score: ` ${-value}`, undo: ` plies=${value}` }[kind] ?? "";
    return [
      html("span", { class: "wordy" }, text),
      !isMine && this.#sender(_("Accept"), `${kind} ${id}${terms}`, { class: "primary" }),
      this.#sender(isMine ? _("Withdraw") : kind === "unpause" ? _("Not yet") : _("Decline"), `reject ${id}`),
    ];
  }

  /**
   * @param {Map<string, import("./news.js").Offer>} offers
   * @returns {{actions: Child[], pending: Child[]}}
   */
  afterwards(offers) {
    const [number, offer] = [...offers].find(([, each]) => each.rematch === this.id) ?? [];
    if (!offer) {
      const again = this.#sender(_("Rematch"), `rematch ${this.id} keep=1`, { class: "primary" });
      return { actions: [again, html("a", { class: "button", href: "/" }, _("New game"))], pending: [] };
    }
    const pending =
      offer.from === this.line.name
        ? [html("span", { class: "wordy" }, _("You have offered a rematch.")), this.#sender(_("Withdraw"), `cancel ${number}`)]
        : [
            html("strong", { class: "wordy" }, _("%(name)s wants a rematch.", { name: offer.from ?? "" })),
            this.#sender(_("Accept"), `accept ${number}`, { class: "primary" }),
            this.#sender(_("Decline"), `decline ${number}`),
          ];
    return { actions: [], pending };
  }
}
