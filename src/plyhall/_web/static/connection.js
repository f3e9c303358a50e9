/** The page's connection: the line protocol on a WebSocket, opened again whenever it drops. */

import { byId, fill, html } from "./dom.js";
import { _ } from "./i18n.js";

/**
 * @typedef {object} Message
 * @property {string} verb also `ready` after each login, and `lost` when the connection drops
 * @property {string[]} words
 * @property {Record<string, string | undefined>} fields
 * @property {any} [json] of a `diagram` or a `preview`
 */

const HEARTBEAT_MS = 10_000;
const LONGEST_RETRY_MS = 4000;
const WAKING_MS = 2500;
const DOUBLE_CLICK_MS = 5000;

export class Connection {
  static isMade = false;
  /** Another page is on its way. */
  isLeaving = false;
  name = "";
  /** The lines that greet a login have all arrived. */
  ready = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, ((message: Message) => void)[]>} */
  #listeners = new Map();
  #parts = "";
  #retry = 250;
  #silent = false;

  #asked = { text: "", at: -Infinity };

  /** @param {{plays?: boolean}} [page] one that does not play gets no diagrams, and makes nobody a guest */
  constructor({ plays = true } = {}) {
    Connection.isMade = true;
    this.plays = plays;
    this.#open();
    this.on("error withdrawn", () => (this.#asked.at = -Infinity));
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    addEventListener("online", () => this.#wake());
    addEventListener("beforeunload", () => {
      this.isLeaving = true;
      setTimeout(() => (this.isLeaving = false), DOUBLE_CLICK_MS); // it was only a download
    });
    setInterval(() => this.#beat(), HEARTBEAT_MS);
    // A page that comes back from the browser's history has missed everything since.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    addEventListener("pagehide", () => this.#close());
  }

  /**
   * @param {string} verbs parted by spaces
   * @param {(message: Message) => void} listener
   */
  on(verbs, listener) {
    for (const verb of verbs.split(" ")) this.#listeners.set(verb, [...(this.#listeners.get(verb) ?? []), listener]);
  }

  /**
   * @param {string} text
   * @returns {boolean} whether it went out
   */
  send(text) {
    if (this.ready) this.#socket?.send(text.replace(/[\r\n]+/g, " "));
    return this.ready;
  }

  /**
   * For what starts a game, which a double click must not do twice.
   * @param {string} text
   */
  sendOnce(text) {
    if (this.isLeaving || (this.hasJustAsked && text === this.#asked.text)) return;
    if (this.send(text)) this.#asked = { text, at: performance.now() };
  }

  get hasJustAsked() {
    return performance.now() - this.#asked.at < DOUBLE_CLICK_MS;
  }

  /** @param {string} address */
  leaveFor(address) {
    this.isLeaving = true;
    location.assign(address);
  }

  /** A tab that was suspended has a socket that may have died unnoticed. */
  #wake() {
    const socket = this.#socket;
    this.#silent = this.send("ping");
    setTimeout(() => this.#silent && socket === this.#socket && this.ready && this.#lose(), WAKING_MS);
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    this.#socket = socket;
    this.name = this.#parts = "";
    this.#silent = false;
    socket.onopen = () => socket.send(this.plays ? "option legal=on state=on diagram=on" : "option diagram=off");
    socket.onmessage = (event) => String(event.data).split("\n").forEach((text) => this.#receive(text));
    socket.onclose = () => this.#lose();
  }

  #close() {
    this.ready = false;
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = undefined;
  }

  #lose() {
    this.#close();
    if (this.plays && !this.isLeaving) byId("connection").textContent = _("The connection is lost. Trying again…");
    this.#emit({ verb: "lost", words: [], fields: {} });
    setTimeout(() => this.#open(), this.#retry * (1 + Math.random()));
    this.#retry = Math.min(this.#retry * 1.5, LONGEST_RETRY_MS);
  }

  /** A phone that changes networks leaves a socket that looks open and hears nothing. */
  #beat() {
    if (this.#silent && this.ready) this.#lose();
    else this.#silent = this.send("ping");
  }

  async #enterAsGuest() {
    this.#close();
    const reply = await fetch("/session/guest", { method: "POST" }).catch(() => undefined);
    if (!reply) return this.#lose();
    if (reply.ok && (await (await fetch("/session")).json()).name) return this.#open();
    const why = reply.ok ? _("Playing needs a cookie, which this browser has refused.") : (await reply.json()).detail;
    fill(byId("connection"), [why, " ", html("a", { href: "/login" }, _("Log in"))]);
  }

  /** @param {string} text */
  #receive(text) {
    this.#silent = false;
    const [verb, ...words] = text.split(" ");
    /** @type {Message} */
    const message = { verb, words, fields: Object.create(null) };
    if (verb === "diagram" || verb === "preview") {
      this.#parts += words[3];
      if (words[2] !== "0") return;
      message.json = JSON.parse(this.#parts);
      this.#parts = "";
    }
    for (const word of words) {
      const at = word.indexOf("=");
      if (at > 0) message.fields[word.slice(0, at)] = word.slice(at + 1);
    }
    if (verb === "server") {
      byId("connection").textContent = words[0] === "running" ? "" : _("The server has paused. The clocks are stopped.");
    }
    if (verb === "welcome") this.name = words[0];
    if (text === "ok option") {
      const { viewer } = document.body.dataset;
      if (viewer && viewer !== this.name) {
        // The page was made for someone who is no longer logged in here.
        this.#close();
        return void (this.isLeaving || location.replace(location.pathname + location.search));
      }
      if (!this.name) return void this.#enterAsGuest();
      this.ready = true;
      this.#retry = 250;
      byId("connection").textContent = "";
      message.verb = "ready";
    }
    this.#emit(message);
  }

  /** @param {Message} message */
  #emit(message) {
    for (const listener of this.#listeners.get(message.verb) ?? []) listener(message);
  }
}

/**
 * A function that runs `work` once for a whole burst of lines. Frames would not do: a hidden tab gets none.
 * @param {() => void} work
 */
export function batched(work) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      work();
    }, 10);
  };
}
