/** The shapes of boards and pieces. Their colours are in board.css. */

import { svg } from "./dom.js";
import { columnName, parseSpace, spaceName } from "./notation.js";

/** @typedef {import("./tree.js").Picture} Picture */
/** @typedef {import("./layout.js").Layout} Layout */

const BASE = "M25 78h50q5 0 5 5v5H20v-5q0-5 5-5z";
/** @type {Record<string, [body: string, detail: string]>} in a square of 100 */
const FIGURES = {
  pawn: ["M31 78q12-10 13-26h-8v-6l7-3a12.5 12.5 0 1 1 14 0l7 3v6h-8q1 16 13 26z", ""],
  rook: ["M30 78l4-39-7-6V16h11v8h7v-8h10v8h7v-8h11v17l-7 6 4 39z", "M36 39h28"],
  knight: ["M31 78q0-14 17-30-7 0-13 5l-7 6q-8 1-11-8l16-25 1-13 10 8 5-8 4 8q25 8 21 57z", "M37 33l1-2M57 30q11 12 9 38"],
  bishop: ["M34 78l6-13q-12-7-10-19t16-23a6 6 0 1 1 8 0q14 11 16 23t-10 19l6 13z", "M58 34l-9 14M42 65h16"],
  queen: ["M29 78L17 34a5 5 0 1 1 4-2l14 20 1-28a5 5 0 1 1 4-1l10 27 10-27a5 5 0 1 1 4 1l1 28 14-20a5 5 0 1 1 4 2L71 78z", "M32 68h36"],
  king: ["M30 78l-3-13Q11 51 19 39t27 0V26h-8v-8h8v-8h8v8h8v8h-8v13q19-12 27 0t-8 26l-3 13z", "M50 43v18M32 68h36"],
};
const MOST_LABELS = 60;
const MOST_LAYERS = 4;

const CROWN = "M-.2 .15l-.05-.28.14.11L0-.21l.11.19.14-.11-.05.28z";

/**
 * One piece, centred on the origin.
 * @param {Picture["figures"]} figures
 * @param {string} colour
 * @param {string} kind
 */
export function drawPiece(figures, colour, kind) {
  const piece = svg("g", { class: `piece ${colour}` });
  const letter = kind.replace("+", "");
  const figure = figures[letter];
  if (Object.hasOwn(FIGURES, figure)) {
    const [body, detail] = FIGURES[figure];
    const paths = [svg("path", { d: body }), svg("path", { d: BASE }), svg("path", { d: detail, class: "detail" })];
    piece.append(svg("g", { class: "figure", transform: "scale(.01) translate(-50 -50)" }, ...paths));
  } else if (figure === "dot") {
    piece.append(svg("circle", { class: "dot", r: 0.32 }));
  } else {
    piece.append(svg("circle", { r: 0.41 }));
    if (figure === "crown") piece.append(svg("path", { class: "crown", d: CROWN }));
    else if (letter && letter !== "*") piece.append(label(letter, 0, 0, 0.46));
  }
  if (kind.startsWith("+")) piece.append(badge("+", -0.3));
  return piece;
}

/**
 * A stack seen from the side: its top piece, on a slab for each of the others.
 * @param {SVGElement} top
 * @param {string[]} colours of the others, from the top down
 */
export function drawStack(top, colours) {
  const under = colours.slice(0, MOST_LAYERS).reverse();
  const slabs = under.map((colour, height) =>
    svg("rect", { class: `slab ${colour}`, x: -0.36, y: 0.35 - 0.11 * height, width: 0.72, height: 0.11, rx: 0.05 }),
  );
  const raised = svg("g", { transform: `translate(0 ${-0.055 * under.length}) scale(${1 - 0.11 * under.length})` }, top);
  return svg("g", {}, ...slabs, raised, svg("g", { class: "piece" }, badge(String(colours.length + 1), 0.3)));
}

/**
 * @param {string} text
 * @param {number} x
 */
function badge(text, x) {
  return svg("g", { class: "tag" }, svg("circle", { cx: x, cy: -0.3, r: 0.17 }), label(text, x, -0.3, 0.24));
}

/**
 * Text is drawn large and scaled down, since browsers round tiny font sizes.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function label(text, x, y, size) {
  return svg("text", { transform: `translate(${x} ${y}) scale(${size / 20})`, "font-size": 20, y: 7 }, text);
}

/**
 * @param {number} count
 * @param {(i: number) => string} stroke
 */
function strokes(count, stroke) {
  return Array.from({ length: count }, (_, i) => stroke(i)).join("");
}

/**
 * @param {Picture} picture
 * @param {Layout} layout
 */
function drawSlice({ grid, river }, layout) {
  const { across, down } = layout;
  const shapes = [svg("rect", { class: "ground", width: across, height: down })];
  /** @type {SVGElement[]} */
  const lines = [];
  if (grid === "chequered") {
    // Odd rows and odd columns, crossed by the even-odd rule: two strokes a line, however large the board.
    const isDark = (layout.columns[0] + layout.rows[0] + layout.x(layout.columns[0]) + layout.y(layout.rows[0])) % 2;
    const d =
      strokes(Math.ceil(across / 2), (i) => `M${2 * i} 0h1v${down}h-1z`) +
      strokes(Math.ceil(down / 2), (i) => `M0 ${2 * i}v1h${across}v-1z`);
    lines.push(svg("path", { class: "dark-cells", d: d + (isDark ? `M0 0h${across}v${down}H0z` : "") }));
  } else if (grid === "lines") {
    const banks = river ? [layout.y(river), layout.y(river + 1)].sort((a, b) => a - b) : [];
    const gap = (/** @type {number} */ i) => (river && i > 0 && i < across - 1 ? `V${banks[0]}m0 1` : "");
    const d = strokes(across, (i) => `M${i + 0.5} .5${gap(i)}V${down - 0.5}`) + strokes(down, (i) => `M.5 ${i + 0.5}H${across - 0.5}`);
    if (river) lines.push(svg("rect", { class: "river", x: 0.5, y: banks[0], width: across - 1, height: 1 }));
    lines.push(svg("path", { class: "rules", d }));
  } else {
    const [shift, more] = grid === "crossings" ? [0.5, 0] : [0, 1];
    const d =
      strokes(across + more, (i) => `M${i + shift} 0v${down}`) + strokes(down + more, (i) => `M0 ${i + shift}h${across}`);
    lines.push(svg("path", { class: "rules", d }));
    if (shift) lines.push(svg("rect", { class: "edge", x: shift, y: shift, width: across - 1, height: down - 1 }));
  }
  return [...shapes, ...lines];
}

/**
 * The coordinates of each slice.
 * @param {Layout} layout
 */
export function drawLabels(layout) {
  const { margin, type, columns, rows, across, down } = layout;
  const every = Math.ceil(Math.max(across, down) / MOST_LABELS);
  const y = layout.upward === layout.mirrored ? -margin / 2 : down + margin / 2;
  return layout.slices.map((slice, number) => {
    const above = svg("g", { class: "columns-ruler" }, svg("rect", { x: -margin, y: y - margin / 2, width: across + 2 * margin, height: margin }));
    const beside = svg("g", { class: "rows-ruler" }, svg("rect", { x: -margin, y: 0, width: margin, height: down }));
    for (let column = columns[0]; column <= columns[1]; column += every) above.append(label(columnName(column), layout.x(column), y, type));
    for (let row = rows[0]; row <= rows[1] && layout.dimensions > 1; row += every) beside.append(label(String(row), -margin / 2, layout.y(row), type));
    const name = slice.length > 0 && slice.every(Number.isInteger) && label(`…${spaceName(slice)}`, across / 2, down - y, type);
    return svg("g", { transform: `translate(${layout.corner(number).join(" ")})` }, beside, above, name);
  });
}

/**
 * The empty board.
 * @param {Picture} picture
 * @param {Layout} layout
 */
export function drawBoard(picture, layout) {
  const { missing, lines = [] } = picture;
  return [
    ...layout.slices.map((_slice, number) => svg("g", { transform: `translate(${layout.corner(number).join(" ")})` }, ...drawSlice(picture, layout))),
    svg("path", { class: "rules", d: lines.map((line) => pathThrough(line, layout)).join("") }),
    svg("path", { class: "missing", d: squares(missing, layout) }),
  ];
}

/**
 * @param {string[]} spaces
 * @param {Layout} layout
 */
export function squares(spaces, layout) {
  const corners = spaces.map((space) => layout.centre(space)).map(([x, y]) => `M${x - 0.5} ${y - 0.5}h1v1h-1z`);
  return corners.join("");
}

/**
 * @param {string[]} spaces
 * @param {Layout} layout
 */
export function pathThrough(spaces, layout) {
  return `M${spaces.map((space) => layout.centre(space).join(" ")).join("L")}`;
}

/**
 * Whether a closed chain runs round a space.
 * @param {number[][]} corners
 * @param {number[]} space
 */
function surrounds(corners, [x, y]) {
  let inside = false;
  for (const [i, [x1, y1]] of corners.entries()) {
    const [x2, y2] = corners[(i + 1) % corners.length];
    if (y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1)) inside = !inside;
  }
  return inside;
}

/**
 * The bases, and as shaded squares whatever is owned without a chain round it.
 * @param {Picture} picture
 * @param {Layout} layout
 * @param {(seat: number) => string} colour
 */
export function drawBases({ outlines, owned }, layout, colour) {
  const chains = Object.entries(outlines).map(([chain, seat]) => ({ spaces: chain.split(":"), seat }));
  const shapes = chains.map(({ spaces, seat }) =>
    svg("path", { class: `base ${colour(seat)}`, d: `${pathThrough(spaces, layout)}z` }),
  );
  for (const seat of new Set(Object.values(owned))) {
    const rings = chains.filter((chain) => chain.seat === seat).map(({ spaces }) => spaces.map(parseSpace));
    const bare = Object.keys(owned).filter((space) => {
      const point = parseSpace(space);
      return owned[space] === seat && !rings.some((ring) => surrounds(ring, point));
    });
    shapes.push(svg("path", { class: `owned ${colour(seat)}`, d: squares(bare, layout) }));
  }
  return shapes;
}
