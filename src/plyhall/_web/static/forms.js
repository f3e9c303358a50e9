/** Every form is posted once however often it is pressed, and asks first if it or its button has `data-confirm`. */

import { html } from "./dom.js";
import { _ } from "./i18n.js";

/** A post that brings a file leaves the page where it is, so a form cannot be shut for good. */
const SHUT_MS = 8000;

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export function isConfirmed(question) {
  const answers = html(
    "form",
    { method: "dialog", class: "submit" },
    html("button", { autofocus: true }, _("Cancel")),
    html("button", { value: "yes", class: "primary" }, _("Yes")),
  );
  const dialog = html("dialog", { class: "question", role: "alertdialog", "aria-label": question }, html("p", {}, question), answers);
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

export function guardForms() {
  /** @type {Map<HTMLFormElement, number>} when each was posted */
  const posted = new Map();
  /** @type {HTMLFormElement | undefined} */
  let confirmed;
  addEventListener("pageshow", () => posted.clear());
  document.addEventListener("submit", async (event) => {
    const [form, { submitter }] = [/** @type {HTMLFormElement} */ (event.target), event];
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const question = submitter?.dataset.confirm ?? form.dataset.confirm;
    if (performance.now() - (posted.get(form) ?? -Infinity) < SHUT_MS) return event.preventDefault();
    if (!question || confirmed === form) return void posted.set(form, performance.now());
    event.preventDefault();
    if (document.querySelector("dialog.question") || !(await isConfirmed(question))) return;
    // A page that refreshes itself may have replaced the form meanwhile, and only one in the document can be sent.
    if (!form.isConnected) document.body.appendChild(form).hidden = true;
    confirmed = form;
    form.requestSubmit(submitter);
    confirmed = undefined;
  });
}
