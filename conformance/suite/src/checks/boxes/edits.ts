import { type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import { between, vectors } from "../../cases.js";
import type { Edit } from "./rig.js";

/** A way in which boxes change. */
export interface Traffic {
  readonly id: string;
  /** Ends the sentence "... while". */
  readonly story: string;
  readonly edits: fc.Arbitrary<Edit>;
  /** Places among the boxes. */
  readonly places: fc.Arbitrary<Vec3>;
  /** The edits in one case, and between two looks. */
  readonly length: number;
  readonly burst: number;
}

export const mixOf = <T>(...parts: [weight: number, arbitrary: fc.Arbitrary<T>][]): fc.Arbitrary<T> =>
  fc.oneof(...parts.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const triple = (part: fc.Arbitrary<number>): fc.Arbitrary<Vec3> => fc.tuple(part, part, part);
const rowsUpTo = (count: number): fc.Arbitrary<number> => fc.nat(count - 1);
const FIXED = fc.constantFrom(false, false, false, true);
const ORDINARY = triple(between(0.2, 1.2));

const puts = (rows: number, center: fc.Arbitrary<Vec3>, half = ORDINARY, fixed = FIXED): fc.Arbitrary<Edit> =>
  fc.record({ put: rowsUpTo(rows), center, half, fixed });

const moves = (rows: number, by: fc.Arbitrary<Vec3>): fc.Arbitrary<Edit> => fc.record({ move: rowsUpTo(rows), by });
const removals = (rows: number): fc.Arbitrary<Edit> => fc.record({ remove: rowsUpTo(rows) });
const renewals = (rows: number): fc.Arbitrary<Edit> => fc.record({ renew: rowsUpTo(rows) });

const ROOM = vectors(3);
/** Halves of a metre make many boxes touch exactly. */
const LATTICE = vectors(1.5, 2);
const FAR = ROOM.map((place) => vec3.add(place, [1e6, -3e5, 7e4]));
const SIZES = fc.constantFrom(0.005, 0.05, 0.5, 0.5, 5, 50);
/** The box of a plane reaches to the edge of the world. */
const VAST = fc.constant<Vec3>([4e7, 1, 4e7]);

const SMALL = { length: 150, burst: 5 };

export const TRAFFIC: readonly Traffic[] = [
  {
    id: "come-and-go",
    story: "boxes come, go, are renewed, and change between fixed and moving",
    edits: mixOf([4, puts(24, ROOM)], [2, removals(24)], [1, renewals(24)]),
    places: ROOM,
    ...SMALL,
  },
  {
    id: "creep",
    story: "boxes creep past one another",
    edits: mixOf([1, puts(12, vectors(2))], [8, moves(12, vectors(0.3))]),
    places: ROOM,
    ...SMALL,
  },
  {
    id: "jump",
    story: "boxes jump, some of them a kilometre and back",
    edits: mixOf([5, puts(20, ROOM, ORDINARY, fc.constant(false))], [1, moves(20, vectors(1000, 1))]),
    places: ROOM,
    ...SMALL,
  },
  {
    id: "coincide",
    story: "boxes coincide, only touch, or have no thickness",
    edits: mixOf(
      [3, puts(40, LATTICE, triple(fc.constantFrom(0.5, 0.5, 0.5, 0)))],
      [2, puts(40, fc.constant<Vec3>([1, 1, 1]), fc.constant<Vec3>([0.5, 0.5, 0.5]))],
      [1, moves(40, vectors(0.5, 2))],
    ),
    places: LATTICE,
    ...SMALL,
  },
  {
    id: "sizes",
    story: "boxes differ 10,000-fold in size, and some are needles, sheets or as wide as the world",
    edits: mixOf(
      [
        8,
        puts(
          30,
          mixOf([3, ROOM], [1, vectors(50)]),
          SIZES.map((size): Vec3 => [size, size, size]),
        ),
      ],
      [6, puts(30, ROOM, triple(SIZES))],
      [1, puts(30, ROOM, VAST)],
      [4, moves(30, vectors(1))],
    ),
    places: ROOM,
    ...SMALL,
  },
  {
    id: "far-away",
    story: "the boxes are 1,000 km from the origin",
    edits: mixOf([2, puts(20, FAR)], [2, moves(20, vectors(0.5))]),
    places: FAR,
    ...SMALL,
  },
  {
    id: "crowd",
    story: "hundreds of boxes change at once",
    edits: mixOf([8, puts(400, vectors(8))], [2, moves(400, vectors(0.5))], [1, removals(400)]),
    places: vectors(8),
    length: 600,
    burst: 100,
  },
];
