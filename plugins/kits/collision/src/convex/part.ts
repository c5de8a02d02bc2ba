import type { Convex, Plane, Polyhedron, Triangle } from "@trunnion/shapes";
import { Frame } from "../frame.js";
import { Vector } from "../vector.js";

/** What a {@link Part} is. Those from `box` on are polyhedra. */
export const PartKind = {
  plane: 0,
  sphere: 1,
  capsule: 2,
  cylinder: 3,
  cone: 4,
  box: 5,
  hull: 6,
  triangle: 7,
} as const;

/**
 * A convex shape, a half-space or one triangle, placed in the frame in which a pair is worked out. It is a core grown
 * by `rounding`: the core of a sphere is a point, that of a capsule a segment, and any other shape is its own.
 */
export class Part {
  /** Of {@link PartKind}. */
  kind: number = PartKind.sphere;
  readonly frame = new Frame();
  /** A point well inside, in the part's own frame. */
  readonly centroid = new Vector();
  /** A box's half extents, or the radius, half height and radius of a round core. */
  readonly size = new Vector();
  rounding = 0;
  innerRadius = 0;
  outerRadius = 0;
  /** The vertex numbers of a triangle's corners in its surface. */
  readonly cornerIds = new Int32Array(3);

  private readonly triangle: Polyhedron = {
    vertices: new Float64Array(9),
    planes: new Float64Array(8),
    faceStarts: Int32Array.of(0, 3, 6),
    faceVertices: Int32Array.of(0, 1, 2, 2, 1, 0),
    edges: Int32Array.of(0, 1, 0, 1, 1, 2, 0, 1, 2, 0, 0, 1),
  };
  // A polyhedron's arrays, in the part's own frame. They are held here so that loops over them see one class.
  vertices = this.triangle.vertices;
  planes = this.triangle.planes;
  faceStarts = this.triangle.faceStarts;
  faceVertices = this.triangle.faceVertices;
  edges = this.triangle.edges;

  private shape: Convex | Plane | undefined;
  private readonly direction = new Vector();
  private readonly extreme = new Vector();

  /** Leaves `frame` as it is. */
  setShape(shape: Convex | Plane): this {
    if (shape === this.shape) return this;
    this.shape = shape;
    this.centroid.read(shape.centroid, 0);
    this.rounding = 0;
    this.innerRadius = shape.innerRadius;
    this.outerRadius = shape.outerRadius;
    switch (shape.type) {
      case "plane":
        this.kind = PartKind.plane;
        this.centroid.set(0, 0, 0);
        this.innerRadius = Infinity;
        this.outerRadius = Infinity;
        break;
      case "sphere":
        this.kind = PartKind.sphere;
        this.rounding = shape.rounding;
        this.size.set(0, 0, 0);
        break;
      case "capsule":
        this.kind = PartKind.capsule;
        this.rounding = shape.rounding;
        this.size.set(0, shape.halfHeight, 0);
        break;
      case "cylinder":
      case "cone":
        this.kind = shape.type === "cone" ? PartKind.cone : PartKind.cylinder;
        this.size.set(shape.radius, shape.halfHeight, shape.radius);
        break;
      case "box":
        this.kind = PartKind.box;
        this.size.read(shape.halfExtents, 0);
        this.setPolyhedron(shape);
        break;
      case "hull":
        this.kind = PartKind.hull;
        this.setPolyhedron(shape);
    }
    return this;
  }

  /** Leaves `frame` as it is. */
  setTriangle({ corners, normal, vertices: ids }: Triangle): this {
    if (this.kind !== PartKind.triangle) {
      this.shape = undefined;
      this.kind = PartKind.triangle;
      this.rounding = 0;
      this.setPolyhedron(this.triangle);
    }
    const { vertices, planes, centroid, extreme } = this;
    for (let i = 0; i < 9; i++) vertices[i] = corners[i];
    for (let i = 0; i < 3; i++) {
      planes[i] = normal[i];
      planes[4 + i] = -normal[i];
      this.cornerIds[i] = ids[i];
    }
    planes[3] = normal[0] * corners[0] + normal[1] * corners[1] + normal[2] * corners[2];
    planes[7] = -planes[3];
    centroid.x = (corners[0] + corners[3] + corners[6]) / 3;
    centroid.y = (corners[1] + corners[4] + corners[7]) / 3;
    centroid.z = (corners[2] + corners[5] + corners[8]) / 3;
    let squared = 0;
    for (let i = 0; i < 9; i += 3) squared = Math.max(squared, extreme.read(corners, i).squaredDistance(centroid));
    this.outerRadius = Math.sqrt(squared);
    // It has no thickness to set a tolerance by, so its partner's counts.
    this.innerRadius = this.outerRadius;
    return this;
  }

  private setPolyhedron(polyhedron: Polyhedron): void {
    this.vertices = polyhedron.vertices;
    this.planes = polyhedron.planes;
    this.faceStarts = polyhedron.faceStarts;
    this.faceVertices = polyhedron.faceVertices;
    this.edges = polyhedron.edges;
  }

  /** Writes the centroid, in the pair's frame. */
  center(out: Vector): Vector {
    return this.frame.pointOut(this.centroid, out);
  }

  /** Writes the point of the core that is furthest along `sign * direction`. Not for a half-space. */
  support(direction: Vector, sign: number, out: Vector): Vector {
    const { frame, size, kind } = this;
    if (kind === PartKind.sphere) return out.copy(frame.origin);
    const local = frame.directionIn(direction, out);
    const x = sign * local.x;
    const y = sign * local.y;
    const z = sign * local.z;
    if (kind >= PartKind.hull) {
      out.read(this.vertices, 3 * this.furthestVertex(out.scaled(local, sign)));
    } else if (kind === PartKind.box || kind === PartKind.capsule) {
      out.x = x < 0 ? -size.x : size.x;
      out.y = y < 0 ? -size.y : size.y;
      out.z = z < 0 ? -size.z : size.z;
    } else {
      const radial = Math.sqrt(x * x + z * z);
      const k = radial > 0 ? size.x / radial : 0;
      if (kind === PartKind.cylinder) out.set(k * x, y < 0 ? -size.y : size.y, k * z);
      else if (2 * size.y * y > size.x * radial) out.set(0, size.y, 0);
      else out.set(k * x, -size.y, k * z);
    }
    return frame.pointOut(out, out);
  }

  /** The number of a polyhedron's furthest vertex along a direction in its own frame. */
  furthestVertex({ x, y, z }: Vector): number {
    const { vertices } = this;
    let best = 0;
    let greatest = -Infinity;
    for (let i = 0, vertex = 0; i < vertices.length; i += 3, vertex++) {
      const height = x * vertices[i] + y * vertices[i + 1] + z * vertices[i + 2];
      if (height > greatest) {
        greatest = height;
        best = vertex;
      }
    }
    return best;
  }

  /** How far the surface reaches along `sign * direction`, a unit vector, from the origin of the pair's frame. */
  reach(direction: Vector, sign: number): number {
    return sign * this.support(direction, sign, this.extreme).dot(direction) + this.rounding;
  }

  /** Writes the least x, y, z, then the greatest, with `padding` all round. Not for a half-space. */
  bound(padding: number, out: Float64Array): void {
    const { size, direction } = this;
    if (this.kind <= PartKind.capsule || this.kind === PartKind.box) {
      const { x, y, z, origin } = this.frame;
      const radius = this.rounding + padding;
      const half = direction.set(
        radius + size.x * Math.abs(x.x) + size.y * Math.abs(y.x) + size.z * Math.abs(z.x),
        radius + size.x * Math.abs(x.y) + size.y * Math.abs(y.y) + size.z * Math.abs(z.y),
        radius + size.x * Math.abs(x.z) + size.y * Math.abs(y.z) + size.z * Math.abs(z.z),
      );
      this.extreme.difference(origin, half).write(out, 0);
      this.extreme.along(origin, half, 1).write(out, 3);
      return;
    }
    for (let axis = 0; axis < 3; axis++) {
      direction.set(axis === 0 ? 1 : 0, axis === 1 ? 1 : 0, axis === 2 ? 1 : 0);
      out[axis] = -this.reach(direction, -1) - padding;
      out[3 + axis] = this.reach(direction, 1) + padding;
    }
  }
}
