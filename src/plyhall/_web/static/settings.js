/** The settings that stay in this browser. */

import { chime, isWanted } from "./alerts.js";
import { byId } from "./dom.js";
import { _ } from "./i18n.js";

for (const kind of /** @type {const} */ (["sound", "notification"])) {
  const box = /** @type {HTMLInputElement} */ (byId(kind));
  box.checked = isWanted(kind);
  box.addEventListener("change", async () => {
    byId("trouble").textContent = "";
    if (box.checked && kind === "sound") chime();
    else if (box.checked && (await globalThis.Notification?.requestPermission()) !== "granted") {
      box.checked = false;
      byId("trouble").textContent = _("This browser does not allow the site's notifications. They need HTTPS, and your permission.");
    }
    localStorage.setItem(kind, box.checked ? "on" : "off");
  });
}
