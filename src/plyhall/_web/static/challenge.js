/** The page behind a challenge link: its maker waits here, and a friend accepts here. */

import { Board } from "./board.js";
import { News } from "./news.js";
import { byId } from "./dom.js";
import { _ } from "./i18n.js";
import { Connection } from "./connection.js";
import { complaint } from "./words.js";

const RETRY_MS = 2000;

const { key, asker = "", picture = "" } = byId("challenge").dataset;
const line = new Connection();
const news = new News(line);
const accept = /** @type {HTMLButtonElement | null} */ (document.getElementById("accept"));
const board = new Board(false);
board.show(JSON.parse(picture));
byId("picture").append(board.element);

function offerId() {
  return [...news.offers].find(([, offer]) => offer.link === key)?.[0];
}

if (accept) {
  let isWanted = false;
  const claim = () => isWanted && line.send(`claim ${key}`);
  accept.addEventListener("click", () => {
    isWanted = accept.disabled = true;
    claim();
  });
  line.on("ready", claim);
  line.on("seated", () => (byId("news").textContent = _("You have a seat. Waiting for the other players.")));
  line.on("withdrawn", ({ fields }) => fields.match || claim());
  line.on("error", ({ words }) => {
    // The server knows whether it was withdrawn, or has become a match.
    if (words[0] === "no-such-offer") location.reload();
    const isAway = words[0] === "away";
    byId("news").textContent = isAway ? _("%(name)s is not here now. The game starts when they come back.", { name: asker }) : complaint(words);
    if (isAway) setTimeout(claim, RETRY_MS);
  });
} else {
  const address = /** @type {HTMLInputElement} */ (byId("address"));
  address.value = location.href;
  address.addEventListener("focus", () => address.select());
  byId("copy").addEventListener("click", async () => {
    address.select();
    // The clipboard is only for secure pages, and a club's server may be plain HTTP.
    if (isSecureContext) await navigator.clipboard.writeText(address.value);
    else document.execCommand("copy");
    byId("copy").textContent = _("Copied");
  });
  byId("withdraw").addEventListener("click", () => line.send(`cancel ${offerId()}`));
  line.on("withdrawn", () => offerId() || location.assign("/"));
  // It was taken or withdrawn while the page was away, and the server knows which.
  line.on("ready", () => offerId() || location.reload());
}
