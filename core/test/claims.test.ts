import { expect, test } from "vitest";
import { BOARD, claim, MOST_UNITS, open } from "../src/threads/board.js";

/** The pieces that the threads get when they ask in the order that `turn` gives, until none is left. */
function shareOut(units, threads, turn) {
  const board = new Int32Array(BOARD.size);
  open(board, units, threads);
  const pieces = [];
  for (let ask = 0; ; ask++) {
    const thread = turn(ask) % threads;
    const piece = claim(board, BOARD, thread, threads);
    if (piece === 0) return pieces.sort((a, b) => a.first - b.first);
    pieces.push({ thread, first: piece & 0xffff, end: piece >> 16 });
  }
}

const TURNS = { "in turn": (ask) => ask, "the caller alone": () => 0, "a worker alone": () => 1 };

test.each(Object.entries(TURNS))("every unit of a job is claimed once by %s", (_, turn) => {
  for (const threads of [2, 3, 4, 7, 64]) {
    for (const units of [1, 2, 5, 63, 1000, MOST_UNITS]) {
      const pieces = shareOut(units, threads, turn);
      expect([...pieces.map(({ first }) => first), units]).toEqual([0, ...pieces.map(({ end }) => end)]);
    }
  }
});

test("two threads each get one unbroken share, and meet on pieces of one unit", () => {
  const pieces = shareOut(1000, 2, (ask) => ask);
  const meeting = pieces.findIndex(({ thread }) => thread === 1);
  expect(pieces.slice(meeting).every(({ thread }) => thread === 1)).toBe(true);
  expect(pieces.slice(meeting - 1, meeting + 1).map(({ first, end }) => end - first)).toEqual([1, 1]);
});
