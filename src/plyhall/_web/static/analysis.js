/** The replay page's analysis: a graph of the expected score, and the moves that lost most. */

import { fill, html, svg } from "./dom.js";
import { _, language } from "./i18n.js";
import { moveLabel } from "./words.js";

/** @typedef {{seat: number, move: string, score: number, loss: number | null, better: string | null}} Judged */
/** @typedef {{state: string, players: string[], total: number, start: number | null, moves: Judged[]}} Analysis */
/** @typedef {(ply: number) => void} GoTo shows the position after so many moves */

const POLL_MS = 700;
const LISTED = 8;
const [WIDTH, HEIGHT, MARGIN] = [360, 130, 6];

const plain = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
const signed = new Intl.NumberFormat(language, { maximumFractionDigits: 1, signDisplay: "exceptZero" });

/**
 * The moves that lost most, in the order played.
 * @param {Judged[]} moves
 */
function mistakes(moves) {
  return moves
    .map((move, ply) => ({ ...move, ply, loss: move.loss ?? 0 }))
    .filter((move) => move.better)
    .sort((one, other) => other.loss - one.loss)
    .slice(0, LISTED)
    .sort((one, other) => one.ply - other.ply);
}

/**
 * @param {Analysis} analysis
 * @param {GoTo} goTo
 */
function graph({ players, start, moves, total }, goTo) {
  const scores = [start ?? 0, ...moves.map((move) => move.score)];
  const reach = Math.ceil(Math.max(4, ...scores.map(Math.abs)));
  const x = (/** @type {number} */ ply) => MARGIN + ((WIDTH - 2 * MARGIN) * ply) / total;
  const y = (/** @type {number} */ score) => HEIGHT / 2 - ((HEIGHT / 2 - MARGIN) * score) / reach;
  const curve = scores.map((score, ply) => `${x(ply)},${y(score)}`).join(" ");
  const area = `${x(0)},${y(0)} ${curve} ${x(moves.length)},${y(0)}`;
  /** One player's half of the picture, which clips the area under the curve. */
  const half = (/** @type {number} */ seat) => {
    const top = (seat * HEIGHT) / 2;
    const frame = { y: top, width: WIDTH, height: HEIGHT / 2, viewBox: `0 ${top} ${WIDTH} ${HEIGHT / 2}` };
    return svg("svg", frame, svg("polygon", { class: `seat-${seat}`, points: area }));
  };
  const cursor = svg("line", { class: "cursor", y2: HEIGHT, visibility: "hidden" });
  const reading = svg("text", { x: WIDTH - MARGIN, y: HEIGHT - 7, "text-anchor": "end" });
  const plyAt = (/** @type {MouseEvent} */ event) => {
    const box = picture.getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
    return Math.max(0, Math.min(moves.length, Math.round(share * total)));
  };
  const point = (/** @type {MouseEvent} */ event) => {
    const ply = plyAt(event);
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(ply)));
    cursor.removeAttribute("visibility");
    fill(reading, [`${ply ? `${ply}. ${moveLabel(moves[ply - 1].move)}: ` : ""}${signed.format(scores[ply])}`]);
  };
  /** @type {SVGSVGElement} */
  const picture = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": _("The expected score after each move"),
      onpointermove: point,
      onclick: (event) => goTo(plyAt(event)),
    },
    half(0),
    half(1),
    svg("line", { class: "axis", x2: WIDTH, y1: y(0), y2: y(0) }),
    svg("polyline", { points: curve }),
    ...mistakes(moves).map(({ ply, seat, score }) =>
      svg("circle", { class: `seat-${seat}`, cx: x(ply + 1), cy: y(score), r: 3.5 }),
    ),
    svg("text", { x: MARGIN, y: 16 }, `${players[0]} +${reach}`),
    svg("text", { x: MARGIN, y: HEIGHT - 7 }, `${players[1]} +${reach}`),
    cursor,
    reading,
  );
  return picture;
}

/**
 * @param {Analysis} analysis
 * @param {GoTo} goTo
 */
function table({ players, moves }, goTo) {
  const rows = mistakes(moves).map(({ ply, seat, move, loss, better }) =>
    html(
      "tr",
      {},
      html(
        "td",
        {},
        html("button", { type: "button", class: "link", onclick: () => goTo(ply + 1) }, `${ply + 1}. ${moveLabel(move)}`),
      ),
      html("td", { class: `seat-${seat}` }, html("bdi", {}, players[seat])),
      html("td", {}, plain.format(loss)),
      html("td", { title: better }, moveLabel(better ?? "")),
    ),
  );
  if (!rows.length) return html("p", { class: "muted" }, _("The engine found no mistake."));
  const heads = [_("Move"), _("Player"), _("Points lost"), _("Better")].map((head) => html("th", { scope: "col" }, head));
  return html("table", {}, html("thead", {}, html("tr", {}, ...heads)), html("tbody", {}, ...rows));
}

/** @param {number} status */
function excuse(status) {
  if (status === 409) return _("There is no analysis during a rated game.");
  if (status === 429) return _("Too many games are waiting for analysis. Try again in a minute.");
  return _("The analysis failed.");
}

/**
 * @param {HTMLElement} element
 * @param {{match: number | string, board?: number, goTo: GoTo}} replay
 */
export function mount(element, { match, board = 0, goTo }) {
  const sheet = new URL("analysis.css", import.meta.url).pathname;
  if (!document.querySelector(`link[href="${sheet}"]`)) {
    document.head.append(html("link", { rel: "stylesheet", href: sheet }));
  }
  const status = html("p", { class: "muted", role: "status" });
  const body = html("div");
  const title = board ? _("Analysis of the second board") : _("Analysis");
  const panel = html("section", { class: "analysis", hidden: true }, html("h2", {}, title), body, status);
  const button = html("button", { type: "button", onclick: () => update("POST") }, _("Analyse this game"));
  fill(element, [panel]);

  /** @param {Analysis} analysis */
  function show(analysis) {
    const { state, moves, total } = analysis;
    if (state === "unsupported" || state === "uninstalled") {
      panel.hidden = state === "unsupported";
      fill(status, [_("This server was installed without the engine that analyses games.")]);
      return;
    }
    if (state === "none" || state === "failed") {
      fill(body, [button]);
      fill(status, [state === "failed" && excuse(0)]);
      return;
    }
    fill(body, [moves.length > 0 && graph(analysis, goTo), state === "done" && table(analysis, goTo)]);
    fill(status, [
      state === "waiting" && _("Waiting for the engine…"),
      state === "running" && _("Analysing: %(done)s of %(total)s", { done: moves.length, total }),
    ]);
    if (state !== "done") setTimeout(() => update("GET"), POLL_MS);
  }

  /** @param {string} method */
  async function update(method) {
    button.disabled = true;
    const reply = await fetch(`/api/matches/${match}/analysis?board=${board}`, { method }).catch(() => null);
    button.disabled = false;
    panel.hidden = false;
    if (reply?.ok) return show(await reply.json());
    fill(body, [button]);
    fill(status, [excuse(reply?.status ?? 0)]);
  }

  return update("GET");
}
