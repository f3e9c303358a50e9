/** Sends an administrator's files to the server, and follows their import. */

import { byId, fill, html } from "./dom.js";
import { _, language } from "./i18n.js";
import { reason, request } from "./requests.js";

const POLL_MS = 500;
const chooser = /** @type {HTMLInputElement} */ (byId("files"));
const begin = /** @type {HTMLButtonElement} */ (byId("begin"));
const count = new Intl.NumberFormat(language);

/** @param {boolean} isWorking */
function setWorking(isWorking) {
  byId("working").hidden = !isWorking;
  begin.disabled = isWorking || !chooser.files?.length;
}

/** @param {Promise<Response>} asked */
async function follow(asked) {
  try {
    /** @type {{state: string, added: number, known: number, refused: number, remarks: string[]}} */
    const { state, added, known, refused, remarks } = await (await asked).json();
    const counts = { added: count.format(added), known: count.format(known), refused: count.format(refused) };
    setWorking(state === "running");
    byId("counts").textContent = state === "none" ? "" : _("Imported: %(added)s. Already there: %(known)s. Left out: %(refused)s.", counts);
    byId("trouble").textContent = state === "failed" ? _("The import broke off. It can simply be run again.") : "";
    byId("onward").hidden = state !== "done";
    fill(byId("remarks"), remarks.map((remark) => html("li", {}, remark)));
    if (state === "running") setTimeout(() => follow(request("/archive/import/progress")), POLL_MS);
  } catch (error) {
    setWorking(false);
    byId("trouble").textContent = reason(error);
  }
}

chooser.addEventListener("change", () => setWorking(!byId("working").hidden));
begin.addEventListener("click", () => {
  const chosen = [...(chooser.files ?? [])];
  const [body, limit] = [new Blob(chosen), Number(chooser.dataset.limit)];
  byId("trouble").textContent = body.size > limit ? _("That file is too large: the limit is %(bytes)s bytes.", { bytes: limit }) : "";
  if (body.size > limit) return;
  setWorking(true);
  byId("onward").hidden = true;
  const files = JSON.stringify(chosen.map(({ name, size }) => [name, size]));
  follow(request(`/archive/import?${new URLSearchParams({ files })}`, { method: "POST", body }));
});
follow(request("/archive/import/progress"));
