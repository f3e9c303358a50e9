/** A tournament's page: keeps it fresh, and keeps an entrant connected so that their games can start. */

import { Offers } from "./offers.js";
import { byId } from "./dom.js";
import { Connection } from "./connection.js";

const REFRESH_MS = 2000;
const times = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

if ("entered" in byId("tournament").dataset) new Offers(new Connection());

const isInUse = () => byId("tournament").querySelector("details[open], input:focus, :is(a, button):active");

async function refresh() {
  if (document.hidden || isInUse()) return;
  const address = new URL(location.href);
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
