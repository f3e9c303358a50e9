/** What every page does: shows its times in the reader's zone, guards its forms, and hears the player's news. */

import { Connection } from "./connection.js";
import { byId, localiseTimes } from "./dom.js";
import { guardForms } from "./forms.js";
import { News } from "./news.js";

localiseTimes(document);
guardForms();

// The end of a page can be scrolled clear of the news.
const tray = byId("tray");
new ResizeObserver(() => document.body.style.setProperty("--tray", `${tray.offsetHeight}px`)).observe(tray);

function listen() {
  // By now the page's own script has run, and one that plays has opened its connection.
  setTimeout(() => {
    if (document.body.dataset.viewer && !Connection.isMade) new News(new Connection({ plays: false }), { isBusy: () => true });
  });
}
if (document.readyState === "complete") listen();
else addEventListener("load", listen);
