import { type Axis, Frame, type Part, PartKind, Vector } from "@trunnion/collision";
import { LINEAR_SLOP } from "@trunnion/core";

/** What gives an axis. */
export const Source = { none: 0, faceA: 1, faceB: 2, edges: 3 } as const;

/** Edges that cross at a sine under this give no axis that their faces do not. */
const PARALLEL = 1e-6;

/** How far a pair may move on an old axis, and by how much an axis must beat one tried before it (m). */
export const toleranceOf = (a: Part, b: Part): number =>
  Math.min(0.1 * LINEAR_SLOP, 2e-3 * a.innerRadius, 2e-3 * b.innerRadius);

/**
 * The separating axis test for two polyhedra: the faces of each, then the pairs of edges whose arcs cross on the Gauss
 * map (Gregorius 2013). It works in the frame of a, which may be a triangle.
 */
export class SeparatingAxes {
  /** The best axis so far: a {@link Source}, and the face or edge of each part. */
  source: number = Source.none;
  indexA = 0;
  indexB = 0;
  separation = 0;
  /** The frame of b, in that of a. */
  readonly relative = new Frame();

  private a!: Part;
  private b!: Part;
  /** From a to b. */
  private readonly normal = new Vector();
  private readonly trial = new Vector();
  private readonly tailA = new Vector();
  private readonly tailB = new Vector();
  private readonly edgeA = new Vector();
  private readonly edgeB = new Vector();
  private readonly u = new Vector();
  private readonly v = new Vector();
  /** The face normals of b in the frame of a, and their products with one edge of a. */
  private normalsB = new Float64Array(3 * 32);
  private productsB = new Float64Array(32);

  begin(a: Part, b: Part): void {
    this.a = a;
    this.b = b;
    this.relative.relative(b.frame, a.frame);
  }

  /** Takes up one axis alone. Its separation is `-Infinity` if its edges no longer give one. */
  test(source: number, indexA: number, indexB: number): void {
    this.separation = -Infinity;
    if (source === Source.faceA) this.tryFaceA(indexA, 0);
    else if (source === Source.faceB) this.tryFaceB(indexB, 0);
    else this.tryEdges(indexA, indexB, 0);
  }

  /** Finds the axis of greatest separation, or else the first that passes `margin`. */
  search(margin: number): void {
    const { a, b } = this;
    const bias = 0.1 * toleranceOf(a, b);
    this.separation = -Infinity;
    for (let face = 0; 4 * face < a.planes.length && this.separation <= margin; face++) this.tryFaceA(face, 0);
    for (let face = 0; 4 * face < b.planes.length && this.separation <= margin; face++) {
      this.tryFaceB(face, this.source === Source.faceB ? 0 : bias);
    }
    if (this.separation <= margin) this.searchEdges(margin, bias);
  }

  private tryFaceA(face: number, bias: number): void {
    const { b, relative, trial } = this;
    const { planes } = this.a;
    const inward = relative.directionIn(trial.read(planes, 4 * face), this.u).scaled(this.u, -1);
    const separation = trial.dot(relative.origin) - extent(b, inward, this.v) - planes[4 * face + 3];
    if (separation > this.separation + bias) this.keep(Source.faceA, face, 0, separation);
  }

  private tryFaceB(face: number, bias: number): void {
    const { a, relative, trial } = this;
    const { planes } = this.b;
    relative.directionOut(trial.read(planes, 4 * face), trial).scaled(trial, -1);
    const separation = trial.dot(relative.origin) - extent(a, trial, this.v) - planes[4 * face + 3];
    if (separation > this.separation + bias) this.keep(Source.faceB, 0, face, separation);
  }

  private searchEdges(margin: number, bias: number): void {
    const { a, b, u, edgeA } = this;
    const facesB = b.planes.length / 4;
    if (this.productsB.length < facesB) {
      this.normalsB = new Float64Array(6 * facesB);
      this.productsB = new Float64Array(2 * facesB);
    }
    const { normalsB, productsB } = this;
    const edgesB = b.edges;
    for (let face = 0; face < facesB; face++) {
      this.relative.directionOut(u.read(b.planes, 4 * face), u).write(normalsB, 3 * face);
    }
    for (let i = 0; 4 * i < a.edges.length && this.separation <= margin; i++) {
      readEdge(a, i, this.tailA, edgeA);
      for (let face = 0; face < facesB; face++) productsB[face] = u.read(normalsB, 3 * face).dot(edgeA);
      for (let j = 0, at = 0; at < edgesB.length; j++, at += 4) {
        // The arc of b's edge must cross the great circle of a's, and do so in the sense of facing it.
        const first = productsB[edgesB[at + 2]];
        const second = productsB[edgesB[at + 3]];
        if (first * second >= 0) continue;
        const t = first / (first - second);
        u.between(u.read(normalsB, 3 * edgesB[at + 2]), this.v.read(normalsB, 3 * edgesB[at + 3]), t);
        if (this.isOnArc(i, u.scaled(u, -1))) this.tryEdges(i, j, this.source === Source.edges ? 0 : bias);
      }
    }
  }

  /** Whether a direction square to the edge in `edgeA` lies between the normals of its two faces. */
  private isOnArc(edge: number, direction: Vector): boolean {
    const { planes, edges } = this.a;
    const across = this.trial.cross(direction, this.edgeA);
    return (
      this.v.read(planes, 4 * edges[4 * edge + 2]).dot(across) > 0 &&
      this.v.read(planes, 4 * edges[4 * edge + 3]).dot(across) < 0
    );
  }

  private tryEdges(i: number, j: number, bias: number): void {
    const { a, b, relative, trial, tailA, tailB, edgeA, edgeB, u, v } = this;
    this.readEdges(i, j);
    trial.cross(edgeA, edgeB);
    if (trial.dot(trial) < PARALLEL * PARALLEL * edgeA.dot(edgeA) * edgeB.dot(edgeB)) return;
    // Out of a: on the far side of the edge from its first face.
    u.cross(edgeA, v.read(a.planes, 4 * a.edges[4 * i + 2]));
    trial.normalize().scaled(trial, trial.dot(u) < 0 ? -1 : 1);
    if (tailB.above(tailA, trial) <= this.separation + bias) return;
    // Measured on the whole shapes, the gap is right even for a cached pair whose arcs have since parted.
    relative.directionIn(trial, u).scaled(u, -1);
    const separation = trial.dot(relative.origin) - extent(b, u, v) - extent(a, trial, v);
    if (separation > this.separation + bias) this.keep(Source.edges, i, j, separation);
  }

  private readEdges(i: number, j: number): void {
    const { relative, tailB, edgeB } = this;
    readEdge(this.a, i, this.tailA, this.edgeA);
    readEdge(this.b, j, tailB, edgeB);
    relative.pointOut(tailB, tailB);
    relative.directionOut(edgeB, edgeB);
  }

  private keep(source: number, indexA: number, indexB: number, separation: number): void {
    this.source = source;
    this.indexA = indexA;
    this.indexB = indexB;
    this.separation = separation;
    this.normal.copy(this.trial);
  }

  /** Writes the best axis in the pair's frame. Clipping finds the points of a face, so only edges get a witness. */
  write(axis: Axis): void {
    const { a, tailA, tailB, edgeA, edgeB, normal, u } = this;
    a.frame.directionOut(normal, axis.normal);
    axis.separation = this.separation;
    axis.witnessed = false;
    if (this.source !== Source.edges) return;
    this.readEdges(this.indexA, this.indexB);
    const s = tailB.above(tailA, u.cross(edgeB, normal)) / edgeA.dot(u);
    const t = tailA.above(tailB, u.cross(edgeA, normal)) / edgeB.dot(u);
    axis.witnessed = s >= 0 && s <= 1 && t >= 0 && t <= 1;
    a.frame.pointOut(u.along(tailA, edgeA, s), axis.point);
  }
}

/** How far a polyhedron reaches along a direction in its own frame. */
function extent(part: Part, direction: Vector, spare: Vector): number {
  if (part.kind !== PartKind.box) return spare.read(part.vertices, 3 * part.furthestVertex(direction)).dot(direction);
  const { size } = part;
  return size.x * Math.abs(direction.x) + size.y * Math.abs(direction.y) + size.z * Math.abs(direction.z);
}

function readEdge({ vertices, edges }: Part, edge: number, tail: Vector, span: Vector): void {
  tail.read(vertices, 3 * edges[4 * edge]);
  span.read(vertices, 3 * edges[4 * edge + 1]).difference(span, tail);
}
