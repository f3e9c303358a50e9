/** A board that can be played on, by mouse, touch or keyboard, and magnified. */

import { Board } from "./board.js";
import { html } from "./dom.js";
import { _ } from "./i18n.js";

/** A finger cannot be trusted with a space narrower than this many pixels. */
const FINGER = 27;
const LARGEST_SPACE = 64;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Hand what the surface tells its owner
 * @property {(space: string) => void} click
 * @property {(space: string) => boolean} canDrag
 * @property {() => boolean} isActive
 * @property {() => boolean} isFinal whether a click would be played at once
 * @property {(spoken: boolean) => void} aimed
 * @property {() => void} cancel
 */

export class Surface {
  board = new Board();
  /** @type {string | undefined} */
  aim;
  /** The aim is a first tap, which waits for a second. */
  tapped = false;
  zoom = 1;
  #hand;
  #isTouch = false;
  #pinch = 0;
  /** @type {{from: string, piece: Element | null | undefined, moved: boolean} | undefined} */
  #drag;

  /** @param {Hand} hand */
  constructor(hand) {
    this.#hand = hand;
    const label = _("The board. The arrow keys move the cursor, and Enter plays there.");
    const element = html("div", { class: "surface", tabindex: 0, role: "application", "aria-label": label }, this.board.element);
    this.element = element;
    // A click must not take the arrow keys away from the list of moves.
    this.board.element.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#slide(event));
    element.addEventListener("pointerleave", () => this.#isTouch || this.aimAt(undefined));
    element.addEventListener("pointercancel", () => this.#letGo());
    element.addEventListener("click", (event) => this.#click(event));
    element.addEventListener("keydown", (event) => this.#key(event));
    element.addEventListener("scroll", () => this.#pinLabels());
    element.addEventListener("blur", () => this.aimAt(undefined));
    element.addEventListener("touchstart", (event) => this.#touch(event), { passive: false });
    element.addEventListener("touchmove", (event) => this.#spread(event), { passive: false });
  }

  /** A space's width in pixels. */
  get scale() {
    return this.board.element.getBoundingClientRect().width / (this.board.layout?.width ?? 1);
  }

  /**
   * @param {string | undefined} space
   * @param {{tapped?: boolean, spoken?: boolean}} [how]
   */
  aimAt(space, { tapped = false, spoken = false } = {}) {
    if (space === this.aim && tapped === this.tapped && !spoken) return;
    [this.aim, this.tapped] = [space, tapped];
    this.#hand.aimed(spoken);
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [point] that stays where it is
   */
  magnify(factor, point) {
    const frame = this.element.getBoundingClientRect();
    const { clientX, clientY } = point ?? { clientX: frame.x + frame.width / 2, clientY: frame.y + frame.height / 2 };
    const before = this.board.element.getBoundingClientRect();
    this.zoom = Math.max(1, this.zoom * Math.min(factor, Math.max(1, LARGEST_SPACE / this.scale)));
    this.element.style.setProperty("--zoom", String(this.zoom));
    this.element.classList.toggle("magnified", this.zoom > 1.01);
    const after = this.board.element.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(after.x + (clientX - before.x) * growth - clientX, after.y + (clientY - before.y) * growth - clientY);
    this.#pinLabels();
  }

  #pinLabels() {
    const { scrollLeft, scrollTop, clientHeight } = this.element;
    this.board.pinLabels(scrollLeft / this.scale, scrollTop / this.scale, (scrollTop + clientHeight) / this.scale);
  }

  /** @param {string} space to scroll to, if it is out of sight */
  reveal(space) {
    if (this.zoom === 1 || !this.board.layout) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const { scale } = this;
    const [x, y] = this.board.layout.centre(space).map((units) => units * scale);
    const [dx, dy] = [x - scrollLeft - clientWidth / 2, y - scrollTop - clientHeight / 2];
    if (Math.abs(dx) > clientWidth / 2 - scale || Math.abs(dy) > clientHeight / 2 - scale) this.element.scrollBy(dx, dy);
  }

  /** @param {{clientX: number, clientY: number}} point */
  #units({ clientX, clientY }) {
    const { x, y } = this.board.element.getBoundingClientRect();
    return [(clientX - x) / this.scale, (clientY - y) / this.scale];
  }

  /** @param {{clientX: number, clientY: number}} point */
  #spaceAt(point) {
    const [x, y] = this.#units(point);
    const space = this.board.layout?.at(x, y);
    return space && !this.board.layout?.missing.has(space) ? space : undefined;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#letGo();
    this.#isTouch = event.pointerType === "touch";
    const from = this.#spaceAt(event);
    if (event.button || !from || !this.#hand.canDrag(from)) return;
    this.#drag = { from, piece: this.board.pieceAt(from)?.firstElementChild, moved: false };
  }

  /** @param {PointerEvent} event */
  #slide(event) {
    const drag = this.#drag;
    const space = this.#spaceAt(event);
    if (drag && !event.buttons) this.#letGo();
    else if (drag && this.board.layout) {
      if (!drag.moved && space !== drag.from) {
        drag.moved = true;
        this.element.setPointerCapture(event.pointerId);
        this.element.addEventListener("pointerup", (up) => this.#drop(up), { once: true });
        this.#hand.cancel();
        this.#hand.click(drag.from);
      }
      const [[x, y], [fromX, fromY]] = [this.#units(event), this.board.layout.centre(drag.from)];
      if (drag.moved) drag.piece?.setAttribute("transform", `translate(${x - fromX} ${y - fromY})`);
    }
    if (event.pointerType !== "touch") {
      this.#isTouch = false;
      this.aimAt(this.#hand.isActive() ? space : undefined);
    }
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const drag = this.#drag;
    const space = this.#spaceAt(event);
    drag?.piece?.removeAttribute("transform");
    if (drag?.moved && space && space !== drag.from) this.#hand.click(space);
  }

  #letGo() {
    this.#drag?.piece?.removeAttribute("transform");
    this.#drag = undefined;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const wasDragged = this.#drag?.moved;
    this.#letGo();
    const space = this.#spaceAt(event);
    if (wasDragged || !space) return;
    const isFine = this.#isTouch && (this.scale < FINGER || this.board.picture?.grid === "crossings");
    if (isFine && this.#hand.isFinal() && !(this.tapped && this.aim === space)) {
      if (this.scale < FINGER) this.magnify((FINGER + 1) / this.scale, event);
      this.aimAt(space, { tapped: true });
    } else {
      if (this.#isTouch) this.aimAt(undefined);
      this.#hand.click(space);
    }
  }

  /** @param {TouchEvent} event */
  #touch(event) {
    this.#pinch = 0;
    if (event.touches.length > 1) this.#letGo();
  }

  /** @param {TouchEvent} event */
  #spread(event) {
    if (this.#drag && event.cancelable) event.preventDefault();
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    const distance = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    if (this.#pinch) this.magnify(distance / this.#pinch, middle);
    this.#pinch = distance;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { layout } = this.board;
    if (!layout || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      const [left, top] = layout.corner(0);
      const middle = layout.at(left + layout.across / 2 - 0.25, top + layout.down / 2 - 0.25);
      this.aimAt(this.aim ? layout.beside(this.aim, ARROWS[event.key]) : middle, { spoken: true });
      if (this.aim) this.reveal(this.aim);
    } else if ((event.key === "Enter" || event.key === " ") && this.aim) this.#hand.click(this.aim);
    else if (event.key === "Escape") this.#hand.cancel();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
