/** Fetches a page's `#fresh` part again after any of the lines that its `data-after` names. */

import { Connection, batched } from "./connection.js";
import { byId, fill, localiseTimes } from "./dom.js";
import { News } from "./news.js";

const part = byId("fresh");

const refresh = batched(async () => {
  const reply = await fetch(location.pathname).catch(() => undefined);
  const fresh = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("fresh");
  if (fresh) localiseTimes(fill(part, [...fresh.childNodes]));
});

if (document.body.dataset.viewer) {
  const line = new Connection({ plays: false });
  new News(line, { isBusy: () => true, listsTurns: location.pathname === "/games" });
  line.on(`ready ${part.dataset.after}`, () => line.ready && refresh());
}
