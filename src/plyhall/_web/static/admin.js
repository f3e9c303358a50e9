/** The administrators' pages, and sheets that are printed. */

import { byId } from "./dom.js";

document.querySelector("[data-print]")?.addEventListener("click", () => print());
if (document.querySelector("[data-reload]")) setTimeout(() => location.reload(), 2000);

const address = document.getElementById("slip-address");
if (address instanceof HTMLInputElement) {
  address.addEventListener("input", () => {
    for (const each of document.querySelectorAll(".slips .address")) each.textContent = address.value;
  });
}

const chooser = document.getElementById("list-file");
if (chooser instanceof HTMLInputElement) {
  // The server decodes it, so that it is read just as at the shell.
  chooser.addEventListener("change", async () => {
    const reply = await fetch("/admin/list-text", { method: "POST", body: chooser.files?.[0] ?? "" });
    const list = chooser.form?.querySelector("textarea");
    byId("list-trouble").textContent = reply.ok ? "" : (await reply.json()).detail;
    if (reply.ok && list) list.value = await reply.text();
  });
}
