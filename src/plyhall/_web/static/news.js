/** What reaches a player on every page: challenges, games that begin, turns and messages. */

import { alertOf } from "./alerts.js";
import { batched } from "./connection.js";
import { button, byId, html, refill } from "./dom.js";
import { _ } from "./i18n.js";
import { isCorrespondence, playerLink, terms } from "./words.js";

/**
 * @typedef {import("./connection.js").Message["fields"]} Offer
 * @typedef {import("./dom.js").Child} Child
 *
 * @typedef {object} Own one of the player's matches
 * @property {string} rivals
 * @property {boolean} isLive
 * @property {Map<string, string>} due the ply, for each board on which the player must move
 *
 * @typedef {object} Page
 * @property {() => boolean} [isBusy] a game that begins must not take the player away
 * @property {(offer: Offer) => boolean} [showsItself]
 * @property {boolean} [listsTurns] the page itself shows where it is the player's turn
 * @property {boolean} [leads] to a live game that has not been opened yet, even one that began before the page
 */

const MOST_REMEMBERED = 200;
const MOST_NOTES = 3;
const LONGEST_NOTE = 140;

/**
 * A list that lasts from page to page.
 * @param {string} name
 * @param {(items: any[]) => any[]} [change]
 * @returns {any[]}
 */
function kept(name, change) {
  const storage = name.startsWith("notes") ? sessionStorage : localStorage;
  const items = JSON.parse(storage.getItem(name) ?? "[]");
  if (change) storage.setItem(name, JSON.stringify(change(items).slice(-MOST_REMEMBERED)));
  return items;
}

/**
 * @param {Child[]} text
 * @param {Child[]} controls
 */
function banner(text, ...controls) {
  return html("div", { class: "notice row" }, html("span", { class: "wordy" }, ...text), ...controls);
}

export class News {
  /** @type {Map<string, Offer>} by id */
  offers = new Map();
  /** @type {Map<string, Own>} by id */
  matches = new Map();
  /** @type {Set<string>} */
  #ofTournaments = new Set();
  /** @type {Map<string, HTMLElement>} kept, so that a button is not replaced under a finger */
  #banners = new Map();
  #here = /^\/matches\/(\d+)$/.exec(location.pathname)?.[1];
  #title = document.title;
  #redraw = batched(() => this.#draw());

  /**
   * @param {import("./connection.js").Connection} line
   * @param {Page} [page]
   */
  constructor(line, page = {}) {
    this.line = line;
    this.page = page;
    /** @type {Set<string>} */
    const known = new Set();
    let hasBeenReady = false;
    line.on("welcome", () => {
      this.offers.clear();
      this.matches.clear();
      if (this.#here) this.#markSeen([this.#here]);
      kept(`notes ${line.name}`, (notes) => notes.filter(({ address }) => address !== location.pathname));
    });
    line.on("offer", ({ words: [id], fields }) => {
      this.offers.set(id, fields);
      if (line.ready && this.#isChallenge(fields)) alertOf(`offer ${id}`, `${_("A challenge from")} ${fields.from}`, "/");
    });
    line.on("withdrawn", ({ words }) => this.offers.delete(words[0]));
    line.on("start", ({ words, fields }) => {
      const [[id], players] = [words[0].split("."), fields.players?.split(",") ?? []];
      if (!players.includes(line.name)) return;
      const rivals = players.filter((name) => name !== line.name).join(", ");
      if (!this.matches.has(id)) this.matches.set(id, { rivals, isLive: !isCorrespondence(fields.clock ?? ""), due: new Map() });
      this.matches.get(id)?.due.delete(words[0]);
      if (hasBeenReady && !known.has(id) && id !== this.#here) this.#begun(id, fields, players);
      known.add(id);
    });
    line.on("turn", ({ words: [board, ply] }) => {
      const [id] = board.split(".");
      const own = this.matches.get(id);
      own?.due.set(board, ply);
      if (own && line.ready) alertOf(`turn ${id} ${ply}`, _("Your turn against %(name)s.", { name: own.rivals }), `/matches/${id}`);
    });
    line.on("moved held end", ({ verb, words: [board, ply] }) => {
      const due = this.matches.get(board.split(".")[0])?.due;
      if (verb === "end" || due?.get(board) === ply) due?.delete(board);
    });
    line.on("out", ({ words }) => words[1] === line.name && this.matches.get(words[0].split(".")[0])?.due.clear());
    line.on("result", ({ words }) => this.matches.delete(words[0]));
    line.on("pairing", ({ fields }) => fields.match && this.#ofTournaments.add(fields.match));
    line.on("news", ({ words: [number, what] }) => {
      if (what === "invited") this.#note(`${_("You are invited to a tournament:")} ${_("Tournament %(number)s", { number })}`, `/tournaments/${number}`);
    });
    line.on("declined", ({ fields: { by: name = "", rematch } }) => {
      this.#note(rematch ? _("%(name)s has declined the rematch.", { name }) : _("%(name)s has declined your challenge.", { name }));
    });
    line.on("told", ({ words: [name, ...text] }) => this.#note(`${name}: ${text.join(" ")}`, `/messages/${encodeURIComponent(name)}`));
    line.on("said", ({ words: [id, name, ...text] }) => name === line.name || this.#note(`${name}: ${text.join(" ")}`, `/matches/${id}`));
    line.on("error", ({ words: [code, ...text] }) => code !== "logged-out" && line.ready && !line.plays && this.#note(text.join(" ")));
    line.on("ready", () => {
      hasBeenReady = true;
      const [unopened] = page.leads ? this.#unopened() : [];
      if (unopened) line.leaveFor(`/matches/${unopened[0]}`);
    });
    line.on("ready offer withdrawn start turn moved held end out result pairing", this.#redraw);
  }

  /** @param {Offer} offer */
  #isChallenge(offer) {
    return offer.to?.split(",").includes(this.line.name);
  }

  /**
   * @param {string} id
   * @param {Offer} fields of its `start`
   * @param {string[]} players
   */
  #begun(id, fields, players) {
    // The players of a match are not told that its offer has gone.
    const [taken] = [...this.offers].find(([, offer]) => offer.game === fields.game && players.includes(offer.from ?? "")) ?? [];
    this.offers.delete(taken ?? "");
    alertOf(`turn ${id} 0`, _("Your game against %(name)s has begun.", { name: this.matches.get(id)?.rivals ?? "" }), `/matches/${id}`);
    if (!this.page.isBusy?.() || this.line.hasJustAsked) this.line.leaveFor(`/matches/${id}`);
  }

  /** @param {string[]} keys */
  #markSeen(keys) {
    kept(`seen ${this.line.name}`, (seen) => [...new Set([...seen, ...keys])]);
    this.#redraw();
  }

  #unopened() {
    const seen = kept(`seen ${this.line.name}`);
    return [...this.matches].filter(([id, own]) => own.isLive && !seen.includes(id));
  }

  /**
   * News that the server tells only once, which stays until it is closed or followed.
   * @param {string} text
   * @param {string} [address]
   */
  #note(text, address) {
    if (address === location.pathname) return;
    const note = { text: text.length > LONGEST_NOTE ? `${text.slice(0, LONGEST_NOTE)}…` : text, address };
    kept(`notes ${this.line.name}`, (notes) => [...notes.filter((each) => (address ? each.address !== address : each.text !== text)), note]);
    if (this.line.ready && address) alertOf(text, note.text, address);
    this.#redraw();
  }

  #draw() {
    const { line, page } = this;
    /** @type {Map<string, HTMLElement>} */
    const banners = new Map();
    const add = (/** @type {string} */ key, /** @type {() => HTMLElement} */ make) => banners.set(key, this.#banners.get(key) ?? make());
    const link = (/** @type {string} */ href, text = _("Go to it")) => html("a", { class: "button primary", href }, text);
    const closer = (/** @type {() => void} */ close) => button("×", close, { "aria-label": _("Close") });

    const challenges = [...this.offers].filter(([, offer]) => this.#isChallenge(offer));
    for (const [id, offer] of challenges.filter(([, each]) => !page.showsItself?.(each))) {
      const text = [_("A challenge from"), " ", playerLink(offer.from ?? ""), ": "];
      const accept = button(_("Accept"), () => line.sendOnce(`accept ${id}`), { class: "primary" });
      add(`offer ${id} ${offer.from}`, () => banner([...text, terms(offer)], accept, button(_("Decline"), () => line.sendOnce(`decline ${id}`))));
    }

    const unopened = page.listsTurns || line.isLeaving ? [] : this.#unopened();
    for (const [id, { rivals: name }] of unopened) {
      const isOfTournament = this.#ofTournaments.has(id);
      const text = isOfTournament ? _("Your tournament game against %(name)s has begun.", { name }) : _("Your game against %(name)s has begun.", { name });
      add(`${id} ${text}`, () => banner([text], link(`/matches/${id}`), closer(() => this.#markSeen([id]))));
    }

    const seen = kept(`seen ${line.name}`);
    const due = [...this.matches].filter(([, own]) => own.due.size).map(([id, own]) => ({ id, own, key: `${id} ${[...own.due.values()][0]}` }));
    const fresh = due.filter(({ id, key }) => id === this.#here || !seen.includes(key));
    const elsewhere = fresh.filter(({ id }) => id !== this.#here && !unopened.some(([other]) => other === id));
    // Slow games can wait until the fast one on this page is over.
    const shown = page.listsTurns || line.isLeaving ? [] : elsewhere.filter(({ own }) => own.isLive || !this.matches.get(this.#here ?? "")?.isLive);
    if (shown.length) {
      const [{ id, own }, ...more] = shown;
      const text = more.length ? _("Games where it is your turn: %(count)s.", { count: shown.length }) : _("Your turn against %(name)s.", { name: own.rivals });
      const keys = shown.map(({ key }) => key);
      add(`turns ${keys}`, () => banner([text], more.length ? link("/games", _("My games")) : link(`/matches/${id}`), closer(() => this.#markSeen(keys))));
    }

    const notes = kept(`notes ${line.name}`).slice(-MOST_NOTES);
    for (const { text, address } of notes) {
      const close = () => {
        kept(`notes ${line.name}`, (all) => all.filter((each) => each.text !== text));
        this.#draw();
      };
      add(`note ${text}`, () => banner([html("bdi", {}, text)], address && link(address, _("Answer")), closer(close)));
    }

    this.#banners = banners;
    refill(byId("challenges"), [...banners.values()]);
    const sign = fresh.length ? _("Your turn") : unopened.length ? _("Your game has begun") : challenges.length ? _("A challenge") : notes.length ? _("A message") : "";
    document.title = sign ? `● ${sign} · ${this.#title}` : this.#title;
  }
}
