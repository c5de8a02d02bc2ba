import { cos, quat, type ShapeLibrary, type State, sin, type Vec3, vec3 } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import type { BodyCopies } from "./body-copies.js";
import type { Machine } from "./machine.js";

/** The corners of a shape, and the pairs of them that its edges join. */
interface Frame {
  readonly corners: Vec3[];
  readonly edges: [number, number][];
}

const RIM_CORNERS = 12;
/** The most tips on the edges of one collider. */
const MOST_SAMPLES = 256;

function rim(radius: number, y: number): Vec3[] {
  const angles = Array.from({ length: RIM_CORNERS }, (_, k) => (2 * Math.PI * k) / RIM_CORNERS);
  return angles.map((angle) => [radius * cos(angle), y, radius * sin(angle)]);
}

function frameOf(shape: Geometry): Frame {
  switch (shape.type) {
    case "sphere":
      return { corners: [[0, 0, 0]], edges: [] };
    case "capsule":
      return { corners: [-1, 1].map((end) => [0, end * shape.halfHeight, 0]), edges: [[0, 1]] };
    case "cylinder": {
      const [bottom, top] = [-1, 1].map((end) => rim(shape.radius, end * shape.halfHeight));
      return { corners: [...bottom, ...top], edges: bottom.map((_, k) => [k, k + RIM_CORNERS]) };
    }
    case "cone": {
      const base = rim(shape.radius, -shape.halfHeight);
      return { corners: [...base, [0, shape.halfHeight, 0]], edges: base.map((_, k) => [k, RIM_CORNERS]) };
    }
    case "box":
    case "hull":
      return {
        corners: Array.from({ length: shape.vertices.length / 3 }, (_, k) => vec3.read(shape.vertices, 3 * k)),
        edges: Array.from({ length: shape.edges.length / 4 }, (_, k) => [shape.edges[4 * k], shape.edges[4 * k + 1]]),
      };
    default:
      return { corners: [], edges: [] };
  }
}

/** Lists the places on the convex obstacles that could come between the working points. */
export class Tips {
  private readonly frames = new WeakMap<Geometry, Frame>();

  constructor(
    private readonly machine: Machine,
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
    private readonly bodies: BodyCopies,
  ) {}

  /** May move tables. */
  list(spacing: number): void {
    const { obstacles, tips } = this.machine;
    tips.count = 0;
    for (let obstacle = 0; obstacle < obstacles.count; obstacle++) {
      const at = obstacles.layout.stride.row * obstacle;
      this.listCollider(obstacles.columns.row[at], obstacles.columns.travel[at], spacing);
    }
  }

  private listCollider(collider: number, travel: number, spacing: number): void {
    const { pose, shape: shapeRows } = this.state.colliders.columns;
    const { low, high, origin } = this.machine.job.columns;
    const shape = this.shapes.rows[shapeRows[collider]] as Geometry;
    const frame = this.frames.get(shape) ?? frameOf(shape);
    this.frames.set(shape, frame);
    const { corners, edges } = frame;
    const reach = travel + shape.rounding;
    const [least, most] = [vec3.read(low).map((x) => x - reach), vec3.read(high).map((x) => x + reach)];
    const [offset, rotation] = [vec3.sub(vec3.read(pose, 7 * collider), origin), quat.read(pose, 7 * collider + 3)];
    const placed = corners.map((corner) => vec3.add(offset, quat.rotate(rotation, corner)));
    const isNear = (a: Vec3, b = a): boolean =>
      a.every((x, k) => Math.max(x, b[k]) > least[k] && Math.min(x, b[k]) < most[k]);
    const outwards = (place: Vec3): Vec3 => vec3.scale(vec3.sub(place, shape.centroid), shape.rounding > 0 ? 0 : 1);
    for (const [k, corner] of corners.entries()) {
      if (isNear(placed[k])) this.add(collider, corner, outwards(corner), shape.rounding);
    }
    const near = edges.filter(([a, b]) => isNear(placed[a], placed[b]));
    for (const [a, b] of near) {
      const edge = vec3.sub(corners[b], corners[a]);
      const parts = Math.min(Math.ceil(vec3.length(edge) / spacing), Math.ceil(MOST_SAMPLES / near.length));
      const across = vec3.addScaled(
        outwards(corners[a]),
        edge,
        -vec3.dot(outwards(corners[a]), edge) / vec3.dot(edge, edge),
      );
      for (let k = 1; k < parts; k++) {
        if (!isNear(vec3.addScaled(placed[a], vec3.sub(placed[b], placed[a]), k / parts))) continue;
        this.add(collider, vec3.addScaled(corners[a], edge, k / parts), across, shape.rounding);
      }
    }
  }

  /** `place` and `outwards` are in the collider's frame. */
  private add(collider: number, place: Vec3, outwards: Vec3, radius: number): void {
    const { tips, work } = this.machine;
    const body = this.state.colliders.columns.body[collider];
    const copy = this.bodies.of(body);
    const point = work.count;
    work.resize(point + 1);
    const at = tips.layout.stride.arm * tips.push();
    const real = this.state.colliders.columns;
    const rotation = quat.read(real.localPose, 7 * collider + 3);
    const center = vec3.read(this.state.bodies.columns.localCenter, 3 * body);
    const arm = vec3.add(vec3.sub(vec3.read(real.localPose, 7 * collider), center), quat.rotate(rotation, place));
    const own = tips.columns;
    own.arm.set(arm, at);
    own.localOutwards.set(quat.rotate(rotation, outwards), at);
    own.point[at] = point;
    own.body[at] = copy;
    own.radius[at] = radius;
    own.friction[at] = real.friction[collider];
    own.group[at] = real.group[collider];
    own.mask[at] = real.mask[collider];
  }
}
