import { buildTree, cellBoxes } from "@trunnion/points";
import type { Cloth } from "./description.js";
import type { Loom } from "./loom.js";
import type { Sheet } from "./sheet.js";

/** How far a point may stray from its expected path before pairs are sought again, in thicknesses. */
const SLACK = 0.5;

/** Passes go on, up to this many, while some pair was deeper than this share of the thickness. */
const MOST_PASSES = 32;
const DEEP = 0.05;

/** More pairs than this for each point mean a cloth crushed into less than its own volume. The rest are left out. */
const MOST_PAIRS = 500;

/** Keeps one cloth at a time from passing through itself. */
export class SelfCollision {
  /** The substep in which the pairs were found. */
  private found = 0;

  constructor(private readonly loom: Loom) {}

  build(row: number, cloth: Cloth, { rest, triangles }: Sheet): void {
    const { nodes, rests } = this.loom;
    const tree = buildTree(cloth.selfCollision ? cellBoxes(rest, { size: 3, indices: triangles }) : []);
    nodes.reset(row, tree.skips.length);
    nodes.view(row, "skip").set(tree.skips);
    nodes.view(row, "triangle").set(tree.items);
    rests.reset(row, cloth.selfCollision ? rest.length / 3 : 0);
    const position = rests.view(row, "position");
    for (let i = 0; i < 3 * rests.count(row); i++) position[i + Math.floor(i / 3)] = rest[i] - rest[i % 3];
  }

  /** May move tables. */
  solve(row: number, { thickness, friction }: Cloth, substep: number, substeps: number): void {
    const { module, rests, bench } = this.loom;
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      if (substep + pass === 0 || !module.calls.staysInBoxes(substep - this.found, thickness)) {
        this.find(row, pass === 0 ? substeps - substep : 1, (0.5 + SLACK) * thickness);
        this.found = substep;
      }
      if (module.calls.solvePairs(rests.start(row), thickness, friction) <= DEEP * thickness) return;
      bench.collide();
    }
  }

  private find(row: number, remaining: number, margin: number): void {
    const { module, nodes, triangles, nodeBoxes, pointBoxes, pairs, bench } = this.loom;
    const most = MOST_PAIRS * bench.work.count;
    nodeBoxes.resize(nodes.count(row));
    pointBoxes.resize(bench.work.count);
    const search = (): boolean => module.calls.findPairs(nodes.start(row), triangles.start(row), remaining, margin);
    while (!search() && pairs.count < most) pairs.reserve(2 * pairs.capacity);
    // The table's capacity depends on the world's past, and so must not decide which pairs are kept.
    pairs.count = Math.min(pairs.count, most);
  }
}
