/** The chat of a match. */

import { byId, html } from "./dom.js";

const MOST_LINES = 300;

/**
 * @param {import("./connection.js").Connection} line
 * @param {string} match
 */
export function openChat(line, match) {
  const [log, form] = [byId("said"), byId("say")];
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  byId("chat").hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim() && line.send(`say ${match} ${input.value}`)) input.value = "";
  });
  line.on("said", ({ words: [id, name, ...text] }) => {
    if (id !== match) return;
    log.append(html("p", {}, html("bdi", { class: "speaker" }, name), " ", html("bdi", {}, text.join(" "))));
    if (log.children.length > MOST_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  });
}
