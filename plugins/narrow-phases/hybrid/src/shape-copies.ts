import type { Shape, ShapeLibrary, Table, TableOf, Tables } from "@trunnion/core";
import type { Geometry, Hull, Surface } from "@trunnion/shapes";
import { Kind, layout, MOST_CORNERS } from "./layout.js";
import { PolyhedronCopies } from "./polyhedron-copies.js";
import { SurfaceCopies } from "./surface-copies.js";

/** A surface that lies further than this from its shape's origin is not within 0.2 mm in f32 (m). */
const SINGLE_PRECISION_REACH = 2048;

/** Copies of lost shapes are left alone until they take this many bytes, and more than the others do. */
const TOLERATED_WASTE = 1 << 16;

/** Bodies that roam a vast surface leave copies behind them. Past this many bytes, those are cleared away. */
const LEAST_BUDGET = 1 << 25;

function leverOf(shape: Geometry): number {
  if (shape.type === "sphere") return 0;
  if (shape.type === "capsule") return shape.halfHeight;
  const [x, y, z] = shape.centroid;
  return Math.sqrt(x * x + y * y + z * z) + shape.outerRadius;
}

function mostCornersOf({ faceStarts }: Hull): number {
  let most = 0;
  for (let face = 1; face < faceStarts.length; face++) most = Math.max(most, faceStarts[face] - faceStarts[face - 1]);
  return most;
}

function kindOf(shape: Geometry): number {
  const precise = leverOf(shape) + shape.rounding < SINGLE_PRECISION_REACH;
  switch (shape.type) {
    case "sphere":
    case "capsule":
      return precise ? Kind[shape.type] : Kind.other;
    case "box":
      // A slab of any width is exact on its broad faces, as it is collided in its own axes.
      return shape.innerRadius < SINGLE_PRECISION_REACH ? Kind.box : Kind.other;
    case "hull":
      return precise && mostCornersOf(shape) <= MOST_CORNERS ? Kind.hull : Kind.other;
    case "cylinder":
    case "cone":
      return precise ? Kind.revolved : Kind.other;
    case "plane":
      return Kind.plane;
    case "mesh":
    case "heightfield":
      return Kind.surface;
    default:
      return Kind.other;
  }
}

/** Spheres, then capsules, then other convex shapes by size, then surfaces, then planes. */
function rankOf(kind: number, shape: Geometry): number {
  if (kind === Kind.sphere) return -2;
  if (kind === Kind.capsule) return -1;
  if (kind === Kind.surface) return 1e30;
  return kind === Kind.plane ? Infinity : shape.outerRadius;
}

interface Copy {
  readonly shape: Shape;
  bytes: number;
}

/** The library's shapes in the world's memory. A shape is copied when a contact first needs it. */
export class ShapeCopies {
  readonly shapes: TableOf<typeof layout.tables.shapes>;
  readonly polyhedra: PolyhedronCopies;
  readonly surfaces: SurfaceCopies;
  private readonly parts: readonly Table[];
  private readonly copies = new Map<number, Copy>();
  private version = Number.NaN;
  private waste = 0;
  /** `NaN` for the step after a clearance, which shows how much is really in use. */
  private budget = LEAST_BUDGET;

  constructor(
    owner: Tables,
    private readonly library: ShapeLibrary,
  ) {
    this.shapes = owner.create(layout.tables.shapes);
    this.polyhedra = new PolyhedronCopies(owner, this.shapes);
    this.surfaces = new SurfaceCopies(owner);
    const { nodes, triangles } = this.surfaces.tables;
    this.parts = [...Object.values(this.polyhedra.tables), nodes, triangles];
  }

  /** Forgets the shapes that have left the library. May move tables. */
  synchronize(): void {
    const { rows, version } = this.library;
    if (version !== this.version) this.copies.forEach(this.review, this);
    this.version = version;
    const { bytes, waste } = this;
    if (Number.isNaN(this.budget)) this.budget = Math.max(LEAST_BUDGET, 4 * bytes);
    if (bytes > this.budget || (waste > TOLERATED_WASTE && 2 * waste > bytes)) this.forgetAll();
    if (this.shapes.count < rows.length) this.shapes.resize(rows.length);
  }

  /** Copies the shape in a row of the library, unless that is done. May move tables. */
  require(row: number): void {
    if (this.copies.has(row)) return;
    const shape = this.library.rows[row] as Geometry;
    const kind = kindOf(shape);
    const before = this.bytes;
    const { columns } = this.shapes;
    const at = row * this.shapes.layout.stride.kind;
    columns.kind[at] = kind;
    columns.rank[at] = rankOf(kind, shape);
    columns.rounding[at] = shape.rounding;
    columns.innerRadius[at] = shape.innerRadius;
    columns.outerRadius[at] = shape.outerRadius;
    columns.lever[at] = leverOf(shape);
    columns.centroid.set(shape.centroid, at);
    if (shape.type === "capsule") columns.halfHeight[at] = shape.halfHeight;
    if (shape.type === "capsule" || shape.type === "cylinder" || shape.type === "cone") {
      const lower = shape.radius - shape.rounding;
      columns.halfExtents.set([lower, shape.halfHeight, shape.type === "cone" ? 0 : lower], at);
    }
    if (shape.type === "box") columns.halfExtents.set(shape.halfExtents, at);
    if (shape.type === "hull") {
      columns.halfExtents.set(
        shape.halfExtents.map((half, axis) => half + Math.abs(shape.center[axis])),
        at,
      );
    }
    if (kind !== Kind.other && (shape.type === "box" || shape.type === "hull")) this.polyhedra.add(row, shape);
    if (shape.type === "mesh" || shape.type === "heightfield") {
      const root = this.surfaces.add(shape);
      columns.root[at] = root;
      columns.solid[at] = Number(shape.solid);
      columns.hasMaterials[at] = Number(shape.materials.length > 0);
    }
    this.copies.set(row, { shape, bytes: this.bytes - before });
  }

  /** Copies a branch of the tree of the surface in a row. See `SurfaceCopies.open`. May move tables. */
  open(row: number, child: number): void {
    const copy = this.copies.get(row) as Copy;
    const before = this.bytes;
    this.surfaces.open(copy.shape as Surface, child);
    copy.bytes += this.bytes - before;
  }

  private review(copy: Copy, row: number): void {
    if (this.library.rows[row] === copy.shape) return;
    this.copies.delete(row);
    this.shapes.clear(row);
    this.waste += copy.bytes;
  }

  private get bytes(): number {
    let bytes = 0;
    for (const table of this.parts) bytes += table.count * table.layout.rowBytes[0];
    return bytes;
  }

  /** Those still in use are copied again on demand, which costs no more than the lost ones did. */
  private forgetAll(): void {
    this.surfaces.tables.neighbourhoods.resize(0);
    for (const table of [this.shapes, ...this.parts]) table.count = 0;
    this.copies.clear();
    this.waste = 0;
    this.budget = Number.NaN;
  }
}
