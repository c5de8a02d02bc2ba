import type { Columns, TableLayout } from "@trunnion/core";
import { defineTable, f64, i32, vec3 } from "@trunnion/core";
import type { Ranges } from "@trunnion/points";
import { type Lattice, type LatticeBeam, RIGID } from "./description.js";
import { BeamFlag, layout } from "./layout.js";
import { type LatticePlan, spanOf } from "./plan.js";
import { longestSubstep, type Springs, sharesFor } from "./softening.js";

/** By default a beam that yields reaches its strength when it has flowed by this share of its length. */
const DUCTILITY = 0.2;

const RESTS = defineTable({ name: "rests", role: "state", columns: { position: f64(3), pinned: i32() } });

/** One row for each lattice: the longest substep that softens no beam, and the one for which `share` holds. */
const SUBSTEPS = defineTable({ name: "substeps", role: "state", columns: { longest: f64(), fitted: f64() } });

const FLAGS = ["rope", "solid", "broken"] as const;

function usualHardening({ yield: limit = Infinity, strength = 0 }: LatticeBeam, length: number): number {
  return strength > limit && length > 0 ? (strength - limit) / (DUCTILITY * length) : 0;
}

/** The nodes and beams of all lattices, as they are stored. */
export class Frames {
  readonly beams: Ranges<typeof layout.tables.beams.columns>;
  readonly probes: Ranges<typeof layout.tables.probes.columns>;
  readonly rests: Ranges<typeof RESTS.columns>;
  private readonly substeps: Ranges<typeof SUBSTEPS.columns>;

  constructor(ranges: <C extends Columns>(layout: TableLayout<C>) => Ranges<C>) {
    this.beams = ranges(layout.tables.beams);
    this.probes = ranges(layout.tables.probes);
    this.rests = ranges(RESTS);
    this.substeps = ranges(SUBSTEPS);
  }

  /** `masses` are infinite for pinned nodes. May move tables. */
  write(row: number, { lattice, positions, probeCounts }: LatticePlan, masses: Float64Array): void {
    const { rests, beams, probes } = this;
    rests.reset(row, lattice.nodes.length);
    rests.view(row, "position").set(positions);
    rests.view(row, "pinned").set(lattice.nodes.map(({ pinned = false }) => Number(pinned)));
    let at = beams.reset(row, lattice.beams.length);
    for (const beam of lattice.beams) {
      const { columns } = beams;
      columns.a[at] = beam.a;
      columns.b[at] = beam.b;
      columns.flags[at] = FLAGS.reduce((flags, name) => flags | (beam[name] ? BeamFlag[name] : 0), 0);
      columns.rest[at] = beam.length ?? spanOf(positions, beam);
      columns.stiffness[at] = beam.stiffness ?? RIGID;
      columns.damping[at] = beam.damping ?? 0;
      columns.yieldForce[at] = beam.yield ?? Infinity;
      columns.hardening[at] = beam.hardening ?? usualHardening(beam, columns.rest[at]);
      columns.strength[at++] = beam.strength ?? Infinity;
    }
    const total = probeCounts.reduce((sum, count) => sum + count, 0);
    at = probes.reset(row, total);
    for (const [beam, count] of probeCounts.entries()) {
      for (let probe = 1; probe <= count; probe++) {
        probes.columns.beam[at] = beam;
        probes.columns.along[at] = (probe - 0.5) / count;
        probes.columns.leeway[at++] = 0.5 / count;
      }
    }
    this.substeps.reset(row, 1);
    this.substeps.view(row, "longest")[0] = longestSubstep(this.springs(row), masses);
  }

  /** The description of a lattice's nodes and beams, without the fields that have their defaults. */
  read(row: number, masses: Float64Array): Pick<Lattice, "nodes" | "beams"> {
    const positions = this.rests.view(row, "position");
    const nodes = Array.from(this.rests.view(row, "pinned"), (pinned, node) => ({
      position: vec3.read(positions, 3 * node),
      mass: masses[node],
      pinned: pinned > 0,
    }));
    const { a, b, flags, rest, stiffness, damping, yieldForce, hardening, strength } = this.beams.columns;
    const beams: LatticeBeam[] = [];
    for (let at = this.beams.start(row), end = this.beams.end(row); at < end; at++) {
      const beam: LatticeBeam = { a: a[at], b: b[at] };
      if (stiffness[at] < RIGID) beam.stiffness = stiffness[at];
      if (damping[at] > 0) beam.damping = damping[at];
      if (rest[at] !== spanOf(positions, beam)) beam.length = Math.max(0, rest[at]);
      if (yieldForce[at] < Infinity) beam.yield = yieldForce[at];
      if (strength[at] < Infinity) beam.strength = strength[at];
      if (hardening[at] !== usualHardening(beam, rest[at])) beam.hardening = hardening[at];
      for (const name of FLAGS) if (flags[at] & BeamFlag[name]) beam[name] = true;
      beams.push(beam);
    }
    return { nodes, beams };
  }

  substepsNeeded(row: number, dt: number): number {
    return Math.max(1, Math.ceil(dt / this.substeps.view(row, "longest")[0]));
  }

  /** Softens the beams that a substep of `h` could not carry. */
  fit(row: number, h: number, masses: () => Float64Array): void {
    const fitted = this.substeps.view(row, "fitted");
    if (fitted[0] === h) return;
    fitted[0] = h;
    const share = this.beams.view(row, "share");
    if (h <= this.substeps.view(row, "longest")[0]) share.fill(1);
    else share.set(sharesFor(this.springs(row), masses(), h));
  }

  /** The numbers of the beams that have, or lack, a flag. */
  flagged(row: number, flag: number, has = true): number[] {
    const found: number[] = [];
    const flags = this.beams.view(row, "flags");
    for (let beam = 0; beam < flags.length; beam++) if (((flags[beam] & flag) !== 0) === has) found.push(beam);
    return found;
  }

  /** For each node, the least node of its piece, by union-find. */
  pieces(row: number): Int32Array {
    const { a, b } = this.springs(row);
    const parents = new Int32Array(this.rests.count(row)).map((_, node) => node);
    const rootOf = (start: number): number => {
      let node = start;
      for (; parents[node] !== node; node = parents[node]) parents[node] = parents[parents[node]];
      return node;
    };
    for (const beam of this.flagged(row, BeamFlag.broken, false)) {
      const [first, second] = [rootOf(a[beam]), rootOf(b[beam])];
      parents[Math.max(first, second)] = Math.min(first, second);
    }
    return parents.map((_, node) => rootOf(node));
  }

  springs(row: number): Springs {
    const { beams } = this;
    return {
      a: beams.view(row, "a"),
      b: beams.view(row, "b"),
      stiffness: beams.view(row, "stiffness"),
      damping: beams.view(row, "damping"),
    };
  }
}
