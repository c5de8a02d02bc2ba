import { Layer } from "@trunnion/core";
import fc from "fast-check";
import { worstOfLists } from "../../cases.js";
import { checksOf, demand, type Trial } from "../../check.js";
import { mixOf, TRAFFIC } from "./edits.js";
import { type Edit, overlap, Rig } from "./rig.js";
import { sameAsExhaustive } from "./whole-world.js";

type Move = Edit | "update";

const keyOf = (a: number, b: number): string => `${Math.min(a, b)} and ${Math.max(a, b)}`;

/** Updates the broad phase, and gives the pairs that it owed and did not report. `known` are those that overlapped. */
function update(rig: Rig, known: Map<string, readonly number[]>): string[] {
  const { pairs, boxes, pending } = rig;
  const owed = new Set<string>();
  for (const a of pending.keys()) {
    const own = boxes.get(a);
    for (const [b, other] of own ? boxes : []) {
      if (!own || a === b || !((own.layer | other.layer) & Layer.moving) || !overlap(own, other)) continue;
      if (!known.has(keyOf(a, b)) || rig.isRenewed(a)) owed.add(keyOf(a, b));
      known.set(keyOf(a, b), [a, b]);
    }
  }
  for (const [key, rows] of known) {
    const [a, b] = rows.map((row) => boxes.get(row));
    if (!a || !b || !overlap(a, b)) known.delete(key);
  }
  pairs.count = 0;
  rig.announce(Layer.all, (changed) => rig.world.plugin("broadPhase").update(changed, pairs));
  const { a, b } = pairs.columns;
  for (let i = 0; i < pairs.count; i++) {
    demand(Math.min(a[i], b[i]) >= 0, `it reports the rows ${keyOf(a[i], b[i])}`);
    owed.delete(keyOf(a[i], b[i]));
  }
  return [...owed];
}

function missedPairs(trial: Trial, rig: Rig, moves: readonly Move[]): number {
  rig.reset();
  trial.case = [...moves, "update"];
  const known = new Map<string, readonly number[]>();
  for (const move of trial.case as Move[]) {
    if (move !== "update") {
      rig.apply(move);
      continue;
    }
    const missed = update(rig, known);
    trial.remark = `it misses the rows ${missed[0]}`;
    if (missed.length > 0) return missed.length;
  }
  return 0;
}

export const broadPhaseChecks = checksOf(
  "broad-phase",
  ["broadPhase"],
  [
    ...TRAFFIC.map(({ id, story, edits, length, burst }) => ({
      id,
      rule: `It misses no new pair while ${story}.`,
      measures: "pairs missed",
      limit: 0,
      measure(trial: Trial) {
        const rig = new Rig(trial);
        const moves = mixOf<Move>([burst, edits], [1, fc.constant("update")]);
        return worstOfLists(trial, Math.ceil(600 / length), length, moves, (list) => missedPairs(trial, rig, list));
      },
    })),
    {
      id: "same-hash",
      rule: "A busy scene has the hash that it has when every pair is reported.",
      ...sameAsExhaustive,
    },
  ],
);
