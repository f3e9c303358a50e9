/** Where each space lies in the drawing. A space is one unit wide; further dimensions are slices side by side. */

import { parseSpace, spaceName } from "./notation.js";

const MOST_SLICES = 64;

/**
 * The coordinates beyond the second of each slice: all of them, or on a vast board those that hold pieces.
 * @param {import("./tree.js").Picture} picture
 * @returns {number[][]}
 */
function slicesOf({ axes, pieces }) {
  const further = axes.slice(2);
  if (!further.length) return [[]];
  /** @type {number[][]} */
  let slices = [[]];
  const fits = further.reduce((count, [low, high]) => count * (high - low + 1), 1) <= MOST_SLICES;
  for (const [low, high] of further) {
    slices = slices.flatMap((slice) => Array.from({ length: fits ? high - low + 1 : 1 }, (_, i) => [...slice, low + i]));
  }
  const used = Object.keys(pieces).map((name) => parseSpace(name).slice(2));
  return [...new Map([...slices, ...used].map((slice) => [slice.join(), slice])).values()];
}

export class Layout {
  /**
   * @param {import("./tree.js").Picture} picture
   * @param {{flipped?: boolean, labelled?: boolean}} options
   */
  constructor(picture, { flipped = false, labelled = true }) {
    const [columns, rows = [1, 1]] = picture.axes;
    this.dimensions = picture.axes.length;
    this.columns = columns;
    this.rows = rows;
    this.across = columns[1] - columns[0] + 1;
    this.down = rows[1] - rows[0] + 1;
    this.mirrored = flipped;
    this.upward = picture.up !== flipped;
    this.missing = new Set(picture.missing);
    this.slices = slicesOf(picture);
    this.labelled = labelled;
    this.type = Math.min(0.52, 0.07 + Math.max(this.across, this.down) * (picture.grid === "crossings" ? 0.025 : 0.019));
    this.margin = labelled ? this.type * 1.9 : 0.12;
    this.perRow = Math.ceil(Math.sqrt(this.slices.length));
    this.width = this.perRow * (this.across + 2 * this.margin);
    this.height = Math.ceil(this.slices.length / this.perRow) * (this.down + 2 * this.margin);
    this.key = JSON.stringify([picture.axes, picture.grid, picture.missing, this.slices, flipped]);
  }

  /** @param {number} slice */
  corner(slice) {
    const { margin, perRow } = this;
    return [
      margin + (slice % perRow) * (this.across + 2 * margin),
      margin + Math.floor(slice / perRow) * (this.down + 2 * margin),
    ];
  }

  /** @param {number} column */
  x(column) {
    return 0.5 + (this.mirrored ? this.columns[1] - column : column - this.columns[0]);
  }

  /** @param {number} row */
  y(row) {
    return 0.5 + (this.upward ? this.rows[1] - row : row - this.rows[0]);
  }

  /** @param {string} name */
  centre(name) {
    const [column, row = 1, ...rest] = parseSpace(name);
    const [left, top] = this.corner(Math.max(0, this.slices.map(String).indexOf(String(rest))));
    return [left + this.x(column), top + this.y(row)];
  }

  /**
   * The space under a point of the drawing.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    for (const [number, slice] of this.slices.entries()) {
      const [left, top] = this.corner(number);
      const [i, j] = [Math.floor(x - left), Math.floor(y - top)];
      if (i < 0 || j < 0 || i >= this.across || j >= this.down) continue;
      const column = this.mirrored ? this.columns[1] - i : this.columns[0] + i;
      const row = this.upward ? this.rows[1] - j : this.rows[0] + j;
      return spaceName([column, row, ...slice].slice(0, this.dimensions));
    }
    return undefined;
  }

  /**
   * The next space in a direction, across the gaps between slices.
   * @param {string} name
   * @param {number[]} direction
   */
  beside(name, [dx, dy]) {
    const [x, y] = this.centre(name);
    const gap = 1 + 2 * this.margin;
    return this.at(x + dx, y + dy) ?? this.at(x + dx * gap, y + dy * gap) ?? name;
  }
}
