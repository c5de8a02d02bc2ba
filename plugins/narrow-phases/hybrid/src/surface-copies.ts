import type { TableOf, Tables } from "@trunnion/core";
import { type Surface, Triangle } from "@trunnion/shapes";
import { LANES, layout } from "./layout.js";

type Layouts = typeof layout.tables;

/** A request copies this many levels of nodes. */
const LEVELS = 3;

const NODE_STRIDE = layout.tables.nodes.stride.child;

/**
 * The trees and triangles of meshes and heightfields, with four children to a node. A branch is copied when a search
 * first enters it, so the cost follows the ground that bodies touch and not the size of the surface.
 */
export class SurfaceCopies {
  readonly tables: { readonly [Name in "nodes" | "triangles" | "neighbourhoods"]: TableOf<Layouts[Name]> };
  private readonly triangle = new Triangle();

  constructor(owner: Tables) {
    const { nodes, triangles, neighbourhoods } = layout.tables;
    this.tables = {
      nodes: owner.create(nodes),
      triangles: owner.create(triangles),
      neighbourhoods: owner.create(neighbourhoods),
    };
  }

  /** Returns the root. */
  add(surface: Surface): number {
    return this.copyNode(surface, 0, 1);
  }

  /** Copies the branch under a child, which is given as its node times `LANES`, plus its lane. */
  open(surface: Surface, child: number): void {
    const { columns } = this.tables.nodes;
    const at = Math.floor(child / LANES) * NODE_STRIDE + (child % LANES);
    if (columns.child[at] !== 0) return;
    const node = this.copyNode(surface, columns.source[at], LEVELS);
    columns.child[at] = node;
  }

  private addNode(): number {
    const node = this.tables.nodes.push();
    const { low, high } = this.tables.nodes.columns;
    for (let at = node * NODE_STRIDE, end = at + 3 * LANES; at < end; at++) {
      low[at] = Infinity;
      high[at] = -Infinity;
    }
    return node;
  }

  /** `source` is a node of the surface's own binary tree. */
  private copyNode(surface: Surface, source: number, levels: number): number {
    const { boxes, links } = surface.tree;
    const childrenOf = (node: number): number[] =>
      links[2 * node + 1] > 0 ? [node] : [links[2 * node], links[2 * node] + 1];
    if (links[2 * source + 1] > 0) {
      const indices: number[] = [];
      surface.leaf(source, (index) => indices.push(index));
      return this.copyTriangles(surface, indices, 0, indices.length);
    }
    const node = this.addNode();
    const { columns } = this.tables.nodes;
    let at = node * NODE_STRIDE;
    for (const half of childrenOf(source)) {
      for (const quarter of childrenOf(half)) {
        const child = levels > 1 ? this.copyNode(surface, quarter, levels - 1) : 0;
        columns.child[at] = child;
        columns.source[at] = quarter;
        for (let axis = 0; axis < 3; axis++) {
          columns.low[at + axis * LANES] = boxes[6 * quarter + axis];
          columns.high[at + axis * LANES] = boxes[6 * quarter + axis + 3];
        }
        at++;
      }
    }
    return node;
  }

  /** Makes a node over some triangles of a leaf, with nodes under it if they are more than its lanes. */
  private copyTriangles(surface: Surface, indices: readonly number[], begin: number, end: number): number {
    const node = this.addNode();
    const { columns } = this.tables.nodes;
    const { corners } = this.triangle;
    const share = Math.ceil((end - begin) / LANES);
    for (let first = begin, at = node * NODE_STRIDE; first < end; first += share, at++) {
      const isOne = share === 1;
      const child = isOne
        ? ~this.copyTriangle(surface, indices[first])
        : this.copyTriangles(surface, indices, first, Math.min(first + share, end));
      const { low, high } = columns;
      columns.child[at] = child;
      for (let axis = 0; axis < 3; axis++) {
        const lane = at + axis * LANES;
        for (let k = 0; k < (isOne ? 3 : LANES); k++) {
          const part = child * NODE_STRIDE + axis * LANES + k;
          low[lane] = Math.min(low[lane], isOne ? corners[3 * k + axis] : low[part]);
          high[lane] = Math.max(high[lane], isOne ? corners[3 * k + axis] : high[part]);
        }
      }
    }
    return node;
  }

  private copyTriangle(surface: Surface, index: number): number {
    const { triangle } = this;
    const { corners, normal } = triangle;
    const { triangles } = this.tables;
    const { columns, layout } = triangles;
    surface.triangle(index, triangle);
    const row = triangles.push();
    const at = row * layout.stride.corners;
    for (let k = 0; k < 9; k++) columns.corners[at + k] = corners[k];
    for (let k = 0; k < 3; k++) columns.plane[at + k] = normal[k];
    columns.plane[at + 3] = normal[0] * corners[0] + normal[1] * corners[1] + normal[2] * corners[2];
    const word = row * layout.stride.index;
    columns.index[word] = index;
    columns.material[word] = triangle.material;
    columns.frontEdges[word] = triangle.frontEdges;
    columns.backEdges[word] = triangle.backEdges;
    return row;
  }
}
