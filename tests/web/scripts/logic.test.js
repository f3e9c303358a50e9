/** The scripts that need no page. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { clicksAfter, optionsOf } from "../../../src/plyhall/_web/static/choices.js";
import { Layout } from "../../../src/plyhall/_web/static/layout.js";
import { columnName, parseSpace, partsOf, spaceName } from "../../../src/plyhall/_web/static/notation.js";
import { sheetOf } from "../../../src/plyhall/_web/static/tree.js";

const picture = (axes, up = false) => ({ axes, up, grid: "cells", missing: [], pieces: {}, owned: {}, outlines: {} });

test("columns are named as in a spreadsheet", () => {
  assert.deepEqual([1, 26, 27, 52, 0, -2].map(columnName), ["A", "Z", "AA", "AZ", "0", "-B"]);
});

test("a space's name reads back, in any number of dimensions", () => {
  for (const space of [[3], [28, 11], [1, 2, 3, 4], [-2, -3]]) assert.deepEqual(parseSpace(spaceName(space)), space);
});

test("a move falls into its parts, without its messages", () => {
  const step = (space, piece = "") => ({ space, piece });
  assert.deepEqual(partsOf("E7:E8(Q)'a:b&c'&A1"), [[step("E7"), step("E8", "Q")], [step("A1")]]);
  assert.deepEqual(partsOf("()"), [[]]);
});

test("the space under a space's centre is that space, however the board is turned", () => {
  for (const [up, flipped] of [[false, false], [true, false], [true, true]]) {
    const layout = new Layout(picture([[1, 4], [1, 3], [1, 2]], up), { flipped });
    for (const space of ["A1A", "D3A", "B2B"]) assert.equal(layout.at(...layout.centre(space)), space);
    assert.equal(layout.at(0, 0), undefined);
  }
});

test("the cursor crosses to the next slice, and stops at the edge", () => {
  const layout = new Layout(picture([[1, 2], [1, 2], [1, 2]]), {});
  assert.deepEqual([layout.beside("B1A", [1, 0]), layout.beside("A1A", [-1, 0])], ["A1B", "A1A"]);
});

test("clicks narrow the legal moves", () => {
  const options = optionsOf(["A3:C5:E7", "A3:C5:A7", "C1:E3:C5:A3:C1", "C1:A3:C5:E3:C1", "G1:H2"], []);
  const after = (clicks, space) => clicksAfter(options, clicks, space).join(" ");
  assert.equal(after(["A3"], "C5"), "A3 C5");
  assert.equal(after(["A3"], "E7"), "A3 C5 E7", "the end of a path stands for all of it");
  assert.equal(after(["A3"], "G1"), "G1", "another piece is taken up");
  assert.equal(after(["A3"], "A3"), "", "a second click lets go");
  assert.equal(after(["A3"], "H8"), "");
  assert.equal(after([], "E7"), "");
});

test("a drop begins in the hand, and a second part needs no click", () => {
  const [drop, castling] = optionsOf(["F3(N)", "E1:G1&H1:F1"], ["N"]);
  assert.deepEqual([drop.clicks, drop.needed, castling.needed], [["hand:N", "F3"], 2, 2]);
});

test("a replay's main line comes before its variations", () => {
  const step = (parent, move) => ({ parent, move, seat: 0, comment: "", change: {} });
  const frames = { seats: ["Black", "White"], players: [], start: { ...picture([[1, 2]]), scores: [0, 0] } };
  const { root } = sheetOf({ ...frames, steps: [step(0, "A"), step(1, "B"), step(0, "B")] });
  assert.deepEqual(root.line().slice(1).map((each) => each.move), ["A", "B"]);
  assert.deepEqual(root.children.map((each) => each.move), ["A", "B"]);
});
