import type { Vec3 } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import { type Fragment, type Joint, widen } from "./fragment.js";
import { areaVector } from "./mesh/shell.js";
import { Sets } from "./sets.js";
import type { FractureEdge, FracturePiece } from "./types.js";

/** The search for the nearest pair between a loose part and the rest looks at about this many of each. */
const SAMPLES = 32;

/** Collects the faces that pieces share. All those of a piece with later ones must come together. */
export class Graph {
  readonly edges: (FractureEdge & Joint)[] = [];

  constructor(private readonly pieces: readonly FracturePiece[]) {}

  add(a: number, b: number, joint: Joint): void {
    const { edges } = this;
    for (let i = edges.length - 1; i >= 0 && edges[i].a === a; i--) {
      if (edges[i].b !== b) continue;
      widen(edges[i], joint);
      return;
    }
    edges.push({ a, b, area: joint.area, center: joint.center, level: 0 });
  }

  /** Follows the cut faces of a piece to the cells beyond them, and fills in its `across`. */
  addCuts(fragments: readonly Fragment[], site: number, cells: readonly Fragment[][]): void {
    const { piece } = fragments[0];
    const { across } = this.pieces[piece];
    const vector: Vec3 = [0, 0, 0];
    let base = 0;
    for (const fragment of fragments) {
      const { vertices, indices, tags } = fragment.shell;
      let joint: Joint = { area: 0, center: [0, 0, 0] };
      for (let triangle = 0; triangle < tags.length; triangle++) {
        const tag = tags[triangle];
        if (tag < 0) across[base + triangle] = beyond(fragment, triangle, cells[~tag], ~site);
      }
      for (let triangle = 0; triangle < tags.length; triangle++) {
        const other = across[base + triangle];
        if (other <= piece) continue;
        const area = areaVector(vertices, indices, triangle, vector);
        joint.area += area;
        for (let k = 3 * triangle; k < 3 * triangle + 3; k++) {
          for (let axis = 0; axis < 3; axis++) joint.center[axis] += area * vertices[3 * indices[k] + axis];
        }
        if (triangle + 1 < tags.length && across[base + triangle + 1] === other) continue;
        if (joint.area > 0)
          this.add(piece, other, { area: joint.area, center: vec3.scale(joint.center, 1 / (3 * joint.area)) });
        joint = { area: 0, center: [0, 0, 0] };
      }
      base += tags.length;
    }
  }

  /** Parts of one solid that do not touch are still one body, so each is tied to a near piece of those before it. */
  connect(): FractureEdge[] {
    const { pieces, edges } = this;
    const sets = new Sets(pieces.length);
    for (const { a, b } of edges) sets.join(a, b);
    const [joined, ...loose] = sets.split();
    const sample = (list: number[], most: number): number[] =>
      list.length <= most ? list : Array.from({ length: most }, (_, i) => list[Math.floor((i * list.length) / most)]);
    for (const members of loose) {
      let best = { a: 0, b: 0, distance: Infinity };
      for (const a of sample(joined, SAMPLES * SAMPLES)) {
        for (const b of sample(members, SAMPLES)) {
          const distance = vec3.length(vec3.sub(pieces[a].center, pieces[b].center));
          if (distance < best.distance) best = { a: Math.min(a, b), b: Math.max(a, b), distance };
        }
      }
      const center = vec3.scale(vec3.add(pieces[best.a].center, pieces[best.b].center), 0.5);
      edges.push({ a: best.a, b: best.b, area: 0, center, level: 0 });
      for (const member of members) joined.push(member);
    }
    return edges;
  }
}

/** The piece behind a triangle of a cut. Of several fragments with such a cut, it is the one that has its corner. */
function beyond({ solid, shell }: Fragment, triangle: number, cell: readonly Fragment[], tagBack: number): number {
  if (cell.length === 1) return cell[0].piece;
  const kin = cell.filter((other) => other.solid === solid);
  if (kin.length < 2) return kin[0]?.piece ?? NONE;
  const [x, y, z] = vec3.read(shell.vertices, 3 * shell.indices[3 * triangle]);
  let [piece, least] = [NONE, Infinity];
  for (const other of kin) {
    const { vertices, indices, tags } = other.shell;
    for (let k = 3 * tags.indexOf(tagBack); k >= 0 && tags[(k / 3) | 0] === tagBack; k++) {
      const at = 3 * indices[k];
      const distance = Math.abs(vertices[at] - x) + Math.abs(vertices[at + 1] - y) + Math.abs(vertices[at + 2] - z);
      if (distance < least) [piece, least] = [other.piece, distance];
    }
  }
  return piece;
}
