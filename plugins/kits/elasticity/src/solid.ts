import { Hit, Probe, quat, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { closestPoint, type Geometry, raycast, type Surface, shapeTypes, Triangle } from "@trunnion/shapes";

/** A prepared shape, and its position followed by its rotation. */
export interface PlacedShape {
  readonly shape: Geometry;
  readonly pose: Float64Array;
}

/** Where a line goes in (1) or out (-1). */
type Crossing = [distance: number, way: number];

/** Lines are moved by this share of a mesh's size, so that they miss the edges that run through round coordinates. */
const NUDGE = [0.618034e-9, 0.414214e-9, 0.732051e-9];

/** The space inside some shapes, which may overlap. */
export class SolidRegion {
  /** The least x, y and z. */
  readonly low: Vec3 = [Infinity, Infinity, Infinity];
  /** The greatest x, y and z. */
  readonly high: Vec3 = [-Infinity, -Infinity, -Infinity];
  readonly #hit = new Hit();
  readonly #ray = new Probe();
  readonly #triangle = new Triangle();

  /** Refuses, naming `path`, shapes that have no inside or no end. */
  constructor(
    readonly parts: readonly PlacedShape[],
    path: string,
  ) {
    const box = new Float64Array(6);
    if (parts.length === 0) throw new TrunnionError("invalid-value", path, "has no solid shape");
    for (const { shape, pose } of parts) {
      if (!(shape.volume > 0 && shape.volume < Infinity)) {
        const reason = shape.type === "mesh" ? "the mesh is not closed" : `a ${shape.type} has no finite volume`;
        throw new TrunnionError("invalid-value", path, `cannot be filled with elements: ${reason}`);
      }
      shapeTypes.bound(shape, pose, 0, box);
      for (let axis = 0; axis < 3; axis++) {
        this.low[axis] = Math.min(this.low[axis], box[axis]);
        this.high[axis] = Math.max(this.high[axis], box[3 + axis]);
      }
    }
  }

  /** The coordinates along an axis at which the line through `point` goes in and comes out, in pairs and in order. */
  spans(point: Vec3, axis: number): number[] {
    const length = this.high[axis] - this.low[axis];
    const origin: Vec3 = [...point];
    const direction: Vec3 = [0, 0, 0];
    origin[axis] = this.low[axis] - length;
    direction[axis] = 1;
    const crossings = this.parts.flatMap((part) => this.#crossings(part, origin, direction, 3 * length));
    const ends: number[] = [];
    let depth = 0;
    for (const [distance, way] of crossings.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
      if (depth === 0 || depth + way === 0) ends.push(origin[axis] + distance);
      depth += way;
    }
    return depth === 0 ? ends : [];
  }

  contains(point: Vec3): boolean {
    return this.spans(point, 0).filter((end) => end < point[0]).length % 2 === 1;
  }

  /** The nearest point on the surface of any of the shapes, from outside or inside. */
  nearestSurface(point: Vec3): Vec3 {
    const hit = this.#hit;
    let [nearest, least] = [point, Infinity];
    for (const part of this.parts) {
      if (!closestPoint(part.shape, part.pose, 0, Float64Array.from(point), least, hit)) continue;
      let found = vec3.read(hit.point);
      if (hit.distance === 0 && !part.shape.concave) {
        const reach = 4 * part.shape.outerRadius;
        const outwards = vec3.read(hit.normal);
        const back = this.#entry(part, vec3.addScaled(point, outwards, reach), vec3.scale(outwards, -1), reach);
        found = vec3.addScaled(point, outwards, reach - (back ?? reach));
      }
      const distance = vec3.length(vec3.sub(found, point));
      if (distance < least) [nearest, least] = [found, distance];
    }
    return nearest;
  }

  #entry({ shape, pose }: PlacedShape, origin: Vec3, direction: Vec3, length: number): number | undefined {
    this.#ray.origin.set(origin);
    this.#ray.direction.set(direction);
    return raycast(shape, pose, 0, this.#ray, length, this.#hit) ? this.#hit.distance : undefined;
  }

  #crossings(part: PlacedShape, origin: Vec3, direction: Vec3, length: number): Crossing[] {
    const { shape, pose } = part;
    if (shape.type === "mesh") {
      const rotation = quat.read(pose, 3);
      const local = vec3.addScaled(quat.unrotate(rotation, vec3.sub(origin, pose)), NUDGE, shape.outerRadius);
      return this.#meshCrossings(shape, local, quat.unrotate(rotation, direction), length);
    }
    const near = this.#entry(part, origin, direction, length);
    const far = this.#entry(part, vec3.addScaled(origin, direction, length), vec3.scale(direction, -1), length);
    if (near === undefined || far === undefined || near >= length - far) return [];
    return [
      [near, 1],
      [length - far, -1],
    ];
  }

  #meshCrossings(mesh: Surface, origin: Vec3, direction: Vec3, length: number): Crossing[] {
    const crossings: Crossing[] = [];
    const triangle = this.#triangle;
    this.#ray.origin.set(origin);
    this.#ray.direction.set(direction);
    mesh.cast(this.#ray.origin, this.#ray.direction, this.#ray.extent, length, (index) => {
      mesh.triangle(index, triangle);
      const corners = [0, 3, 6].map((at) => vec3.read(triangle.corners, at));
      const sides = corners.map((corner, k) =>
        vec3.dot(direction, vec3.cross(vec3.sub(corner, origin), vec3.sub(corners[(k + 1) % 3], corner))),
      );
      if (sides.every((side) => side > 0) || sides.every((side) => side < 0)) {
        const slope = vec3.dot(triangle.normal, direction);
        const distance = vec3.dot(triangle.normal, vec3.sub(corners[0], origin)) / slope;
        // A mesh that is not `solid` is wound inside out.
        crossings.push([distance, slope < 0 === mesh.solid ? 1 : -1]);
      }
      return length;
    });
    return crossings;
  }
}
