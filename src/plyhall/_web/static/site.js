/** What every page does: shows its times in the reader's zone. */

const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});
for (const time of document.querySelectorAll("time")) {
  if (time.dateTime.includes("T")) time.textContent = format.format(new Date(time.dateTime));
}
