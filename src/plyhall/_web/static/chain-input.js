/** Makes a move in a game of chains: a dot, a pass or a stop, with any chains. The server says what each would do. */

import { html } from "./dom.js";
import { _ } from "./i18n.js";
import { PASS, STOP, isSameChain } from "./notation.js";
import { button } from "./panel.js";
import { yourTurn } from "./listed-input.js";
import { ending, sentence } from "./words.js";

export class ChainInput {
  /** The move is being put together, and waits for a button. */
  #isOpen = false;
  /** A point, a stop, or nothing yet. */
  #act = "";
  /** @type {string[]} the smallest chains, for the player to pick from */
  #offered = [];
  /** @type {string[]} */
  #chains = [];
  /** @type {string[] | undefined} the dots of the chain that is being drawn */
  #drawing;
  /** @type {import("./listed-input.js").Preview | undefined} of the move as it stands */
  #preview;
  #asked = 0;

  /**
   * @param {import("./listed-input.js").Turn} turn
   * @param {Set<string>} declined chains that the player has left undrawn, and is not asked about again
   */
  constructor(turn, declined) {
    this.turn = turn;
    this.declined = declined;
    this.legal = new Set(turn.legal);
  }

  #move(chains = this.#chains) {
    return [this.#act, ...chains].filter(Boolean).join("&");
  }

  /**
   * @param {string} move
   * @returns {Promise<import("./listed-input.js").Preview | undefined>} nothing if the player has gone on meanwhile
   */
  async #ask(move) {
    const asked = ++this.#asked;
    const preview = await this.turn.preview(move);
    return asked === this.#asked ? preview : undefined;
  }

  /** @param {import("./listed-input.js").Preview} preview */
  #complain({ illegal = "", why = "" }) {
    this.turn.complain(this.turn.refusal(illegal) + (illegal === "Illegal-Enclosure" ? ` ${sentence(why)}` : ""));
  }

  /** @param {string} act */
  async #begin(act) {
    const preview = await this.#ask(act);
    if (!preview) return;
    if (preview.illegal) return this.#complain(preview);
    const offered = preview.chains ?? [];
    const hasNews = offered.some((chain) => !this.declined.has(chain));
    if (!this.#isOpen && act !== STOP && !hasNews) return this.turn.play(act);
    // Chains that were drawn before the dot was placed are kept.
    const drawn = this.#act ? [] : this.#chains;
    [this.#isOpen, this.#act, this.#offered, this.#drawing] = [true, act, offered, undefined];
    await this.#choose(drawn.length ? drawn : offered);
  }

  /** @param {string[]} chains */
  async #choose(chains) {
    const move = this.#move(chains);
    const preview = move ? await this.#ask(move) : {};
    if (!preview) return;
    const lacksOnlyDot = preview.illegal === "Illegal-Pass";
    if (preview.illegal && !lacksOnlyDot) this.#complain(preview);
    else [this.#chains, this.#preview] = [chains, preview];
    this.turn.redraw();
  }

  /** @param {string} space */
  click(space) {
    const { pieces, turn } = this.turn.picture;
    const isMine = space === this.#act || (pieces[space]?.[0][0] === turn && !pieces[space][0][2]);
    if (this.#drawing && isMine) this.#extend(this.#drawing, space);
    else if (this.#drawing?.length) this.turn.complain(_("A chain runs through your own live dots."));
    else if (!this.turn.chains && !this.#isOpen) this.turn.play(space);
    else if (!this.#isOpen || this.legal.has(space)) this.#begin(space);
  }

  /**
   * @param {string[]} dots
   * @param {string} space
   */
  #extend(dots, space) {
    if (space === dots[0] && dots.length > 2) {
      this.#drawing = undefined;
      const drawn = [...dots, space].join(":");
      const known = [...this.#offered, ...this.#chains].find((chain) => isSameChain(chain, drawn));
      this.#choose([...new Set([...this.#chains, known ?? drawn])]);
    } else if (space === dots.at(-1)) dots.pop();
    else if (dots.includes(space)) dots.length = dots.indexOf(space) + 1;
    else dots.push(space);
  }

  #draw() {
    this.#isOpen = true;
    this.#drawing = [];
    this.#choose(this.#chains.filter((chain) => !this.#offered.includes(chain)));
    this.turn.redraw();
  }

  #play() {
    for (const chain of this.#offered) if (!this.#chains.includes(chain)) this.declined.add(chain);
    this.turn.play(this.#move());
  }

  /** @param {string} space */
  canPut(space) {
    return !this.#isOpen && this.legal.has(space);
  }

  isFinal() {
    return !this.#isOpen;
  }

  cancel() {
    this.#asked++;
    [this.#isOpen, this.#act, this.#offered, this.#chains] = [false, "", [], []];
    this.#drawing = this.#preview = undefined;
  }

  marks() {
    const after = this.#preview?.picture;
    const open = this.#offered.filter((chain) => !this.#chains.includes(chain));
    const chains = [
      ...(this.#drawing ? [] : open).map((chain) => ({ spaces: chain.split(":"), drawn: false })),
      ...(after ? [] : this.#chains).map((chain) => ({ spaces: chain.split(":"), drawn: true })),
      ...(this.#drawing?.length ? [{ spaces: this.#drawing, drawn: true }] : []),
    ];
    const dot = this.legal.has(this.#act) && this.#act !== STOP ? [this.#act] : [];
    const picture = after && Object.assign(after, { turn: this.turn.picture.turn });
    return { picture, chains, chosen: this.#drawing?.length ? [this.#drawing[0]] : dot };
  }

  #stopWarning() {
    const { picture: after, outcome } = this.#preview ?? {};
    if (!after || !outcome) return undefined;
    const { scores, turn } = this.turn.picture;
    const values = { count: after.scores[1 - turn] - scores[1 - turn], result: ending(outcome, this.turn.names()) };
    return html("span", { class: "wordy" }, _("Stopping ends the game. Dots that you lose: %(count)s. Result: %(result)s.", values));
  }

  prompt() {
    const cancel = button(_("Cancel"), () => {
      this.cancel();
      this.turn.redraw();
    });
    const draw = this.turn.chains && button(_("Draw a chain"), () => this.#draw());
    if (!this.#isOpen) {
      return [
        yourTurn(),
        draw,
        this.legal.has(PASS) && button(_("Pass"), () => this.turn.play(PASS)),
        this.legal.has(STOP) && button(_("Stop…"), () => this.#begin(STOP)),
      ];
    }
    if (this.#drawing) {
      const help = this.#act
        ? _("Click your dots in order, and the first one again to close the chain.")
        : _("Place your dot first, or click the dots of a chain in order and close it on the first.");
      return [html("span", { class: "wordy" }, help), cancel];
    }
    const toggles = [...new Set([...this.#offered, ...this.#chains])].map((chain) => {
      const isOn = this.#chains.includes(chain);
      const others = this.#chains.filter((each) => each !== chain);
      const label = _("Chain at %(space)s", { space: chain.split(":")[0] });
      return button(label, () => this.#choose(isOn ? others : [...others, chain]), { "aria-pressed": String(isOn) });
    });
    const isStop = this.#act === STOP;
    const label = isStop ? _("Stop the game") : this.#chains.length ? _("Enclose") : _("Play without enclosing");
    return [
      isStop && this.#stopWarning(),
      this.#preview?.picture ? button(label, () => this.#play(), { class: "primary" }) : html("strong", {}, _("Now place your dot.")),
      ...toggles,
      draw,
      cancel,
    ];
  }
}
