import { type Part, PartKind } from "../convex/part.js";
import { Vector, vectors } from "../vector.js";

/** A face that meets a direction at a cosine under this is seen edge-on, and one of its edges stands for it. */
const EDGE_ON = 0.2;

/** A cap that is tilted by less than this keeps its points where they are on the body (rad). */
const LEVEL = 1e-3;

const RIM_POINTS = 8;
const RIM_COSINES = [1, Math.SQRT1_2, 0, -Math.SQRT1_2, -1, -Math.SQRT1_2, 0, Math.SQRT1_2];

/** The face, edge or line that the core of a part turns towards a direction. A half-space's has no corners. */
export class Feature {
  count = 0;
  /** Anticlockwise about `normal`. */
  readonly corners = vectors(RIM_POINTS);
  /** What each corner is called for as long as the shape lives. */
  readonly ids: number[] = new Array(RIM_POINTS).fill(0);
  /** Whether it has area, and with that a `normal`. */
  flat = false;
  readonly normal = new Vector();
  /** A point in the plane of a flat feature: the middle of a cap. */
  readonly center = new Vector();
  /** That of a cap, whose corners are samples of its rim. Otherwise 0. */
  radius = 0;

  private readonly local = new Vector();

  /** Finds the feature of anything but a sphere along the unit vector `sign * direction`. */
  find(part: Part, direction: Vector, sign: number): this {
    const local = part.frame.directionIn(direction, this.local);
    local.scaled(local, sign);
    this.radius = 0;
    if (part.kind >= PartKind.box) this.ofPolyhedron(part, local);
    else if (part.kind !== PartKind.plane) this.ofRound(part, local);
    else {
      this.count = 0;
      this.flat = true;
      this.normal.copy(part.frame.y);
      this.center.copy(part.frame.origin);
    }
    return this;
  }

  private ofPolyhedron(part: Part, local: Vector): void {
    const { vertices, planes, faceStarts, faceVertices, frame } = part;
    const { corners, ids, normal } = this;
    let face = bestFace(part, local, -1);
    let cosine = normal.read(planes, 4 * face).dot(local);
    // On a box or a triangle, the face that is best aligned always holds the furthest vertex.
    if (part.kind === PartKind.hull && cosine < 1 - 1e-12) {
      face = bestFace(part, local, part.furthestVertex(local));
      cosine = normal.read(planes, 4 * face).dot(local);
    }
    const start = faceStarts[face];
    const count = faceStarts[face + 1] - start;
    while (corners.length < count) {
      corners.push(new Vector());
      ids.push(0);
    }
    for (let i = 0; i < count; i++) {
      const vertex = faceVertices[start + i];
      corners[i].read(vertices, 3 * vertex);
      ids[i] = part.kind === PartKind.triangle ? part.cornerIds[vertex] : vertex;
    }
    this.count = count;
    this.flat = cosine >= EDGE_ON;
    if (!this.flat) this.keepLeadingEdge(local);
    for (let i = 0; i < this.count; i++) frame.pointOut(corners[i], corners[i]);
    frame.directionOut(normal, normal);
    this.center.copy(corners[0]);
  }

  /** Keeps the furthest corner and the more level of its two edges. */
  private keepLeadingEdge(direction: Vector): void {
    const { corners, ids, count, center, normal } = this;
    let tip = 0;
    for (let i = 1; i < count; i++) if (corners[i].above(corners[tip], direction) > 0) tip = i;
    const before = (tip + count - 1) % count;
    const after = (tip + 1) % count;
    const slopeBefore = center.difference(corners[before], corners[tip]).normalize().dot(direction);
    const slopeAfter = normal.difference(corners[after], corners[tip]).normalize().dot(direction);
    const tail = slopeBefore > slopeAfter ? before : tip;
    const head = (tail + 1) % count;
    const headId = ids[head];
    center.copy(corners[head]);
    corners[0].copy(corners[tail]);
    ids[0] = ids[tail];
    corners[1].copy(center);
    ids[1] = headId;
    this.count = 2;
  }

  private ofRound({ kind, size, frame }: Part, local: Vector): void {
    const { corners, ids } = this;
    const radius = size.x;
    const half = size.y;
    const radial = Math.sqrt(local.x * local.x + local.z * local.z);
    const onCap =
      kind === PartKind.cone
        ? -local.y * Math.sqrt(4 * half * half + radius * radius) > 2 * half * radial + radius * local.y
        : kind === PartKind.cylinder && Math.abs(local.y) > radial;
    const turned = radial > (onCap ? LEVEL : 0);
    const x = turned ? (radius * local.x) / radial : radius;
    const z = turned ? (radius * local.z) / radial : 0;
    this.flat = onCap;
    if (!onCap) {
      const taper = kind === PartKind.cone ? 0 : 1;
      frame.pointOut(corners[0].set(x, -half, z), corners[0]);
      frame.pointOut(corners[1].set(taper * x, half, taper * z), corners[1]);
      ids[0] = 0;
      ids[1] = 1;
      this.count = 2;
      return;
    }
    // The first sample is the lowest point of the true rim, so that a tilted cap rolls smoothly.
    const side = local.y < 0 ? -1 : 1;
    for (let i = 0; i < RIM_POINTS; i++) {
      const cosine = RIM_COSINES[i];
      const sine = side * RIM_COSINES[(i + 6) % RIM_POINTS];
      frame.pointOut(corners[i].set(cosine * x + sine * z, side * half, cosine * z - sine * x), corners[i]);
      ids[i] = (side < 0 ? 2 : 2 + RIM_POINTS) + i;
    }
    this.count = RIM_POINTS;
    this.radius = radius;
    this.normal.scaled(frame.y, side);
    this.center.along(frame.origin, this.normal, half);
  }
}

/** The face best aligned with a direction, among those at `vertex` unless that is negative. */
function bestFace({ planes, faceStarts, faceVertices }: Part, { x, y, z }: Vector, vertex: number): number {
  let best = 0;
  let greatest = -Infinity;
  for (let at = 0, face = 0; at < planes.length; at += 4, face++) {
    const cosine = x * planes[at] + y * planes[at + 1] + z * planes[at + 2];
    if (cosine <= greatest) continue;
    let found = vertex < 0;
    for (let i = faceStarts[face]; !found && i < faceStarts[face + 1]; i++) found = faceVertices[i] === vertex;
    if (!found) continue;
    greatest = cosine;
    best = face;
  }
  return best;
}
