import { Caster, Vector } from "@trunnion/collision";
import type { Candidates, Services, Shape, ShapeLibrary, ShapeTests, State, Visit } from "@trunnion/core";
import { CANDIDATES, Hit, Layer, NONE, SHAPE_LIBRARY, SHAPE_TESTS, STATE } from "@trunnion/core";

/** To a flock on a plane, a surface whose normal has more than this along the plane's is the floor or the ceiling. */
const FLOOR = 0.7;

/** Finds the colliders round an agent. Ties go to the lower id, so the query plugin never changes an answer. */
export class Feelers {
  /** Its filter serves both kinds of search. */
  readonly caster: Caster;
  plane: Vector | undefined;

  private readonly state: State;
  private readonly candidates: Candidates;
  private readonly library: ShapeLibrary;
  private readonly tests: ShapeTests;
  private readonly hit = new Hit();
  private readonly trial = new Vector();
  private readonly normal = new Vector();
  private reach = 0;
  private found = NONE;

  constructor(services: Services) {
    this.state = services.resolve(STATE);
    this.candidates = services.resolve(CANDIDATES);
    this.library = services.resolve(SHAPE_LIBRARY);
    this.tests = services.resolve(SHAPE_TESTS);
    this.caster = new Caster(this.state, this.candidates, this.library, this.tests, (hit) => this.counts(hit));
  }

  /** As `FlockView.sense`. May move tables. */
  sense(position: Vector, direction: Vector | undefined, reach: number, normal: Vector): number {
    const { caster } = this;
    position.write(caster.probe.origin, 0);
    if (direction) {
      direction.write(caster.probe.direction, 0);
      if (!caster.cast(reach)) return Infinity;
      normal.read(caster.hit.normal, 0);
      return caster.hit.distance;
    }
    this.reach = reach;
    this.found = NONE;
    this.candidates.near(caster.probe.origin, reach, Layer.all, this.visit);
    if (this.found === NONE) return Infinity;
    normal.copy(this.normal);
    return this.reach;
  }

  private counts({ distance, normal }: Hit): boolean {
    return distance > 0 && !(this.plane && Math.abs(this.trial.read(normal, 0).dot(this.plane)) > FLOOR);
  }

  private readonly visit: Visit = (collider) => {
    const { caster, hit, reach } = this;
    const { id, pose, shape: shapeRow } = this.state.colliders.columns;
    const shape = this.library.rows[shapeRow[collider]] as Shape;
    if (
      !caster.sees(collider) ||
      !this.tests.closestPoint(shape, pose, 7 * collider, caster.probe.origin, reach, hit)
    ) {
      return reach;
    }
    if (this.counts(hit) && (this.found === NONE || hit.distance < reach || id[collider] < id[this.found])) {
      this.found = collider;
      this.reach = hit.distance;
      this.normal.read(hit.normal, 0);
    }
    return this.reach;
  };
}
