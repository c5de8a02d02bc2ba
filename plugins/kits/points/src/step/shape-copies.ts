import { NONE, type ShapeLibrary } from "@trunnion/core";
import { type Geometry, type Hull, type Surface, Triangle } from "@trunnion/shapes";
import { ShapeKind } from "../layout.js";
import type { Machine } from "./machine.js";

/** A shape as an obstacle holds it. */
export interface ShapeCopy {
  readonly kind: number;
  readonly size: readonly number[];
  readonly first: number;
  readonly end: number;
}

/** Copies hulls and triangles to where the module can read them, once for as long as they are in use. */
export class ShapeCopies {
  private readonly copies = new Map<Geometry, ShapeCopy>();
  private readonly triangle = new Triangle();
  private version = NONE;

  constructor(
    private readonly machine: Machine,
    private readonly library: ShapeLibrary,
  ) {}

  /** Starts afresh once most of what was copied has left the world. No obstacle may be in use. */
  tidy(): void {
    const { library, copies, machine } = this;
    if (library.version === this.version) return;
    this.version = library.version;
    const present = new Set(library.rows);
    let balance = 0;
    for (const [shape, { first, end }] of copies) balance += (1 + end - first) * (present.has(shape) ? 1 : -1);
    if (balance >= 0) return;
    copies.clear();
    for (const table of [machine.planes, machine.nodes, machine.triangles]) table.count = 0;
  }

  /** May move tables. */
  of(row: number): ShapeCopy {
    const shape = this.library.rows[row] as Geometry;
    const copy = this.copies.get(shape) ?? this.copy(shape);
    this.copies.set(shape, copy);
    return copy;
  }

  private copy(shape: Geometry): ShapeCopy {
    const simple = (kind: number, ...size: number[]): ShapeCopy => ({ kind, size, first: 0, end: 0 });
    switch (shape.type) {
      case "sphere":
        return simple(ShapeKind.capsule, shape.radius);
      case "box":
        return simple(ShapeKind.box, ...shape.halfExtents);
      case "plane":
        return simple(ShapeKind.plane);
      case "hull":
        return this.copyHull(shape);
      case "mesh":
      case "heightfield":
        return this.copySurface(shape);
      default:
        return simple(ShapeKind[shape.type], shape.radius, shape.halfHeight);
    }
  }

  private copyHull({ planes, center, halfExtents }: Hull): ShapeCopy {
    // The faces of its box blunt the mitres at sharp corners.
    const bevels = [0, 1, 2].flatMap((axis) =>
      [1, -1].flatMap((sign) => [
        ...[0, 1, 2].map((k) => (k === axis ? sign : 0)),
        sign * center[axis] + halfExtents[axis],
      ]),
    );
    const table = this.machine.planes;
    const first = table.count;
    table.resize(first + (planes.length + bevels.length) / 4);
    table.columns.plane.set(planes, 4 * first);
    table.columns.plane.set(bevels, 4 * first + planes.length);
    return { kind: ShapeKind.hull, size: [], first, end: table.count };
  }

  private copySurface(surface: Surface): ShapeCopy {
    const { nodes, triangles } = this.machine;
    const { boxes, links } = surface.tree;
    const first = nodes.count;
    const stride = nodes.layout.stride.low;
    let top = first;
    nodes.resize(first + links.length / 2);
    triangles.reserve(triangles.count + surface.triangleCount);
    const { low, high, skip, first: firstTriangle, size } = nodes.columns;
    const visit = (node: number): void => {
      const at = stride * top++;
      for (let axis = 0; axis < 3; axis++) {
        low[at + axis] = boxes[6 * node + axis];
        high[at + axis] = boxes[6 * node + 3 + axis];
      }
      if (links[2 * node + 1] === 0 && links[2 * node] > node) {
        visit(links[2 * node]);
        visit(links[2 * node] + 1);
      } else {
        firstTriangle[at] = triangles.count;
        surface.leaf(node, (index) => this.copyTriangle(surface, index));
        size[at] = triangles.count - firstTriangle[at];
      }
      skip[at] = top;
    };
    visit(0);
    return { kind: surface.type === "mesh" ? ShapeKind.mesh : ShapeKind.terrain, size: [], first, end: top };
  }

  /** Each triangle of a mesh is listed once, with `normal` towards its front. */
  private copyTriangle(surface: Surface, index: number): void {
    const { triangle } = this;
    const { triangles } = this.machine;
    const { a, b, c, normal } = triangles.columns;
    const at = triangles.layout.stride.a * triangles.count++;
    surface.triangle(index, triangle);
    for (let axis = 0; axis < 3; axis++) {
      a[at + axis] = triangle.corners[axis];
      b[at + axis] = triangle.corners[3 + axis];
      c[at + axis] = triangle.corners[6 + axis];
      normal[at + axis] = triangle.normal[axis];
    }
    a[at + 3] = surface.materials[triangle.material]?.friction ?? -1;
    b[at + 3] = c[at + 3] = normal[at + 3] = 0;
  }
}
