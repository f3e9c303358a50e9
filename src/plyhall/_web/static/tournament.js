/** A tournament's page: keeps it fresh, and keeps an entrant connected so that their games can start. */

import { News } from "./news.js";
import { byId } from "./dom.js";
import { Connection } from "./connection.js";

const REFRESH_MS = 2000;
const PAGE_MS = 10_000;
const times = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

if ("entered" in byId("tournament").dataset) new News(new Connection(), { leads: true });

function isInUse() {
  const fields = [...byId("tournament").querySelectorAll("input"), ...byId("tournament").querySelectorAll("textarea")];
  const isTyped = fields.some((each) => each.value !== each.defaultValue);
  return isTyped || document.querySelector("dialog[open]") || byId("tournament").querySelector("details[open], :is(input, select):focus, :is(a, button):active");
}

async function refresh() {
  if (document.hidden || isInUse()) return;
  const address = new URL(location.href);
  address.pathname = address.pathname.replace(/\/boards$/, "");
  address.searchParams.set("since", byId("tournament").dataset.revision ?? "");
  const reply = await fetch(address);
  if (reply.status !== 200) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("tournament");
  if (!fresh || isInUse()) return;
  for (const time of fresh.querySelectorAll("time")) time.textContent = times.format(new Date(time.dateTime));
  const scrolled = [...document.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
  byId("tournament").replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((each, i) => each.scrollTo(scrolled[i] ?? 0, 0));
}

// A failed request means that the server is away; the next one will tell.
const again = () => setTimeout(() => refresh().then(again, again), REFRESH_MS);
again();

// Nobody stands by a projector to scroll a long list.
if (document.querySelector("main.screen")) {
  setInterval(() => {
    const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    scrollTo({ top: isAtEnd ? 0 : scrollY + 0.85 * innerHeight, behavior: "smooth" });
  }, PAGE_MS);
}
