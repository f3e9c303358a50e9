/** Builds elements. Strings always become text nodes, so nothing that a user wrote can become markup. */

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function is a listener, as in `onclick`; false and null are left out
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id of an element that the template always has */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, text);
}

/**
 * Replace children, and keep the keyboard's focus on the control in the same place.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function refill(element, children) {
  const controls = () => [...element.querySelectorAll("button, input")];
  const place = controls().indexOf(/** @type {Element} */ (document.activeElement));
  const made = children.filter((child) => child instanceof Node || Boolean(child));
  const isSame = (/** @type {Child} */ child, /** @type {number} */ i) =>
    child instanceof Node ? child === element.childNodes[i] : child === element.childNodes[i].textContent;
  if (made.length === element.childNodes.length && made.every(isSame)) return;
  fill(element, made);
  if (place >= 0) /** @type {HTMLElement | undefined} */ (controls()[place])?.focus({ preventScroll: true });
}

/**
 * Show times in the reader's zone.
 * @param {ParentNode} parent
 */
export function localiseTimes(parent) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
  for (const time of parent.querySelectorAll("time")) {
    if (time.dateTime.includes("T")) time.textContent = format.format(new Date(time.dateTime));
  }
}
