import { LIMITS, NONE } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import { normalizeDirection, readNumbers, readRotation, readVector, readVectorInto } from "../input/numbers.js";
import type { Kernel } from "../kernel.js";
import type { Vec3 } from "../math/vector.js";
import { Hit, SHAPE_TESTS, SHAPE_TYPES, type Shape, type ShapeTests } from "../slots/geometry.js";
import { Layer, Probe, type Visit } from "../slots/query.js";
import { ColliderFilter, queryKeys, readMaxDistance } from "./query-filter.js";
import type {
  Overlap,
  OverlapQuery,
  PointQuery,
  QueryFilter,
  QueryHit,
  RayBatch,
  RayBatchHits,
  RayQuery,
  SweepQuery,
} from "./query-types.js";

const RAY_KEYS = queryKeys("origin", "direction", "maxDistance");
const BATCH_KEYS = queryKeys("origins", "directions", "maxDistance");
const OVERLAP_KEYS = queryKeys("shape", "position", "rotation");
const SWEEP_KEYS = queryKeys("shape", "position", "rotation", "direction", "maxDistance");
const POINT_KEYS = queryKeys("point", "maxDistance");

/** Beyond the box of any collider. */
const FARTHEST = 8 * LIMITS.distance;

type Test = "ray" | "sweep" | "point" | "overlap";

/** Answers queries: the query plugin culls, the shape tests decide, and ties go to the lower id. */
export class Searches {
  private readonly filter: ColliderFilter;
  private readonly tests: () => ShapeTests;
  private readonly probe = new Probe();
  private readonly box = new Float64Array(6);
  private readonly pose = new Float64Array(7);
  private shape: Shape | undefined;
  private test: Test = "ray";
  private wanted: "closest" | "all" | "any" = "closest";
  private reach = 0;
  private trial = new Hit();
  private best = new Hit();
  private bestCollider = NONE;
  private found: QueryHit[] = [];

  constructor(private readonly kernel: Kernel) {
    this.filter = new ColliderFilter(kernel);
    this.tests = kernel.wiring.lazy(SHAPE_TESTS);
  }

  raycast(query: RayQuery): QueryHit | null {
    this.search("ray", "closest", this.readRay(query));
    return this.closest();
  }

  raycastAll(query: RayQuery): QueryHit[] {
    this.search("ray", "all", this.readRay(query));
    return this.takeFound();
  }

  raycastAny(query: RayQuery): boolean {
    this.search("ray", "any", this.readRay(query));
    return this.bestCollider !== NONE;
  }

  raycastBatch(batch: RayBatch): RayBatchHits {
    const { probe, kernel } = this;
    this.begin(batch, BATCH_KEYS);
    const maxDistance = readMaxDistance(batch.maxDistance);
    const origins = readNumbers(batch.origins, "origins", 3, Infinity);
    const directions = readNumbers(batch.directions, "directions", 3, Infinity);
    if (directions.length !== origins.length) {
      throw new TrunnionError("invalid-value", "directions", `expected ${origins.length} numbers, as in origins`);
    }
    const count = origins.length / 3;
    const hits = {
      distances: new Float64Array(count).fill(Infinity),
      bodyIds: new Uint32Array(count),
      colliderIds: new Uint32Array(count),
      points: new Float64Array(3 * count),
      normals: new Float64Array(3 * count),
    };
    probe.extent.fill(0);
    for (let ray = 0; ray < count; ray++) {
      for (let axis = 0; axis < 3; axis++) {
        probe.origin[axis] = origins[3 * ray + axis];
        probe.direction[axis] = directions[3 * ray + axis];
      }
      const isZero = probe.direction[0] === 0 && probe.direction[1] === 0 && probe.direction[2] === 0;
      normalizeDirection(probe.direction, isZero ? pathTo("directions", 3 * ray) : "");
      this.search("ray", "closest", maxDistance);
      if (this.bestCollider === NONE) continue;
      const colliders = kernel.state.colliders.columns;
      hits.distances[ray] = this.best.distance;
      hits.bodyIds[ray] = kernel.state.bodies.columns.id[colliders.body[this.bestCollider]];
      hits.colliderIds[ray] = colliders.id[this.bestCollider];
      hits.points.set(this.best.point, 3 * ray);
      hits.normals.set(this.best.normal, 3 * ray);
    }
    return hits;
  }

  sweep(query: SweepQuery): QueryHit | null {
    const { probe, box } = this;
    this.readShape(query, SWEEP_KEYS);
    this.readDirection(query);
    for (let axis = 0; axis < 3; axis++) {
      probe.origin[axis] = (box[axis] + box[3 + axis]) / 2;
      probe.extent[axis] = (box[3 + axis] - box[axis]) / 2;
    }
    this.search("sweep", "closest", readMaxDistance(query.maxDistance));
    return this.closest();
  }

  overlap(query: OverlapQuery): Overlap[] {
    this.readShape(query, OVERLAP_KEYS);
    this.search("overlap", "all", 0);
    return this.takeFound().map(({ body, collider }) => ({ body, collider }));
  }

  closestPoint(query: PointQuery): QueryHit | null {
    this.search("point", "closest", this.readPoint(query));
    return this.closest();
  }

  /** The closest point of every collider within reach, nearest first. */
  closestPoints(query: PointQuery): QueryHit[] {
    this.search("point", "all", this.readPoint(query));
    return this.takeFound();
  }

  private begin(query: QueryFilter, keys: readonly string[]): void {
    this.kernel.checkSearchable();
    this.filter.read(query, keys);
  }

  private readDirection({ direction }: { direction: unknown }): void {
    readVectorInto(direction, "direction", this.probe.direction);
    normalizeDirection(this.probe.direction, "direction");
  }

  private readRay(query: RayQuery): number {
    const { extent, origin } = this.probe;
    this.begin(query, RAY_KEYS);
    readVectorInto(query.origin, "origin", origin);
    this.readDirection(query);
    extent[0] = extent[1] = extent[2] = 0;
    return readMaxDistance(query.maxDistance);
  }

  private readPoint(query: PointQuery): number {
    this.begin(query, POINT_KEYS);
    readVectorInto(query.point, "point", this.probe.origin);
    return readMaxDistance(query.maxDistance);
  }

  private readShape(query: OverlapQuery, keys: readonly string[]): void {
    const { kernel, pose, box } = this;
    this.begin(query, keys);
    pose.set(readVector(query.position ?? [0, 0, 0], "position"));
    pose.set(readRotation(query.rotation ?? [0, 0, 0, 1], "rotation"), 3);
    this.shape = kernel.shapes.prepare(query.shape, [1, 1, 1], "shape").shape;
    kernel.wiring.resolve(SHAPE_TYPES).bound(this.shape, pose, 0, box);
    for (let i = 0; i < 6; i++) box[i] = Math.max(-FARTHEST, Math.min(FARTHEST, box[i]));
  }

  private search(test: Test, wanted: "closest" | "all" | "any", maxDistance: number): void {
    const { kernel, probe } = this;
    const { busy, candidates } = kernel;
    this.test = test;
    this.wanted = wanted;
    this.reach = maxDistance;
    this.bestCollider = NONE;
    if (wanted === "all") this.found = [];
    kernel.busy = "a query's filter";
    try {
      if (test === "overlap") candidates.overlap(this.box, Layer.all, this.visit);
      else if (test === "point") candidates.near(probe.origin, maxDistance, Layer.all, this.visit);
      else candidates.cast(probe, maxDistance, Layer.all, this.visit);
    } finally {
      kernel.busy = busy;
    }
    if (this.filter.errors.length > 0) throw this.filter.errors.splice(0)[0];
  }

  private readonly visit: Visit = (collider) => {
    if (!this.filter.accepts(collider) || !this.meets(collider)) return this.reach;
    const { trial } = this;
    if (this.wanted === "all") {
      this.found.push(this.hitOf(collider, trial));
      return this.reach;
    }
    const { id } = this.kernel.state.colliders.columns;
    if (this.bestCollider === NONE || trial.distance < this.reach || id[collider] < id[this.bestCollider]) {
      this.trial = this.best;
      this.best = trial;
      this.bestCollider = collider;
      this.reach = this.wanted === "any" ? -1 : trial.distance;
    }
    return this.reach;
  };

  private meets(collider: number): boolean {
    this.trial.triangle = NONE;
    return this.test === "ray" ? this.meetsRay(collider) : this.meetsOther(collider);
  }

  private meetsRay(collider: number): boolean {
    const { kernel, probe, trial, reach } = this;
    const { pose, shape: shapeRow } = kernel.state.colliders.columns;
    const row = shapeRow[collider];
    const tests = this.tests();
    const answer = tests.raycastRow?.(row, pose, 7 * collider, probe, reach, trial);
    if (answer !== undefined) return answer;
    const shape = kernel.shapes.rows[row] as Shape;
    const triangles = shape.concave ? kernel.candidates.trianglesOf(row) : undefined;
    return tests.raycast(shape, pose, 7 * collider, probe, reach, trial, triangles);
  }

  private meetsOther(collider: number): boolean {
    const { kernel, probe, trial, reach } = this;
    const { pose, shape: shapeRow } = kernel.state.colliders.columns;
    const shape = kernel.shapes.rows[shapeRow[collider]] as Shape;
    const at = 7 * collider;
    switch (this.test) {
      case "point":
        return this.tests().closestPoint(shape, pose, at, probe.origin, reach, trial);
      case "sweep":
        return this.tests().sweep(shape, pose, at, this.shape as Shape, this.pose, probe.direction, reach, trial);
      default:
        trial.distance = 0;
        return this.tests().overlap(shape, pose, at, this.shape as Shape, this.pose);
    }
  }

  private hitOf(row: number, { distance, point, normal, triangle }: Hit): QueryHit {
    const { bodies, colliders, state } = this.kernel;
    const body = bodies.at(state.colliders.columns.body[row]);
    const collider = colliders.at(row);
    const at: Vec3 = [point[0], point[1], point[2]];
    const facing: Vec3 = [normal[0], normal[1], normal[2]];
    if (triangle === NONE) return { body, collider, distance, point: at, normal: facing };
    return { body, collider, distance, point: at, normal: facing, triangle };
  }

  private closest(): QueryHit | null {
    return this.bestCollider === NONE ? null : this.hitOf(this.bestCollider, this.best);
  }

  private takeFound(): QueryHit[] {
    return this.found.splice(0).sort((a, b) => a.distance - b.distance || a.collider.id - b.collider.id);
  }
}
