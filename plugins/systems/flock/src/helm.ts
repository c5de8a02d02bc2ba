import { Vector } from "@trunnion/collision";
import type { Services, State, SystemHost, TableOf } from "@trunnion/core";
import { NONE, parse, readVector, Scratch, STATE, SYSTEM_HOST, TABLES, TrunnionError } from "@trunnion/core";
import type { Workbench } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import type { FlockAgent, FlockNeighbors, FlockView, Steer } from "./behavior.js";
import { flatten } from "./behaviors/targets.js";
import { Feelers } from "./feelers.js";
import { layout } from "./layout.js";
import { type Behaviors, distance, type Flock, isBody } from "./schema.js";
import { WASM } from "./wasm.gen.js";

interface Exports {
  sumNeighbours(radius: number): void;
}

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/** Shortens a vector to `most`, if it is longer. */
export function truncate(vector: Vector, most: number): Vector {
  const squared = vector.dot(vector);
  return squared > most * most ? vector.scaled(vector, most / Math.sqrt(squared)) : vector;
}

class Agent implements FlockAgent {
  index = 0;
  readonly position = new Vector();
  readonly velocity = new Vector();
  readonly course = new Vector();
  /** What `head` was last asked for. */
  readonly wanted = new Vector();
  plane: Vector | undefined;
  maxForce = 0;
  /** One over the response time. */
  rate = 0;

  head(direction: Vector, speed: number, out: Vector): void {
    const length = flatten(out.copy(direction), this.plane).length();
    out.difference(this.wanted.scaled(out, length > 0 ? speed / length : 0), this.velocity);
    truncate(out.scaled(out, this.rate), this.maxForce);
  }
}

/** The agents of one flock, outside the tables, which a search may move. */
export interface Crew {
  readonly position: Float64Array;
  readonly velocity: Float64Array;
  /** The rows of their bodies, or none. */
  readonly bodies: ArrayLike<number>;
}

/** Works out the accelerations that the agents of the flock on the bench want. */
export class Helm {
  private readonly state: State;
  private readonly host: SystemHost;
  private readonly sums: TableOf<typeof layout.tables.sums>;
  private readonly module: SimdInstance<Exports>;
  private readonly feelers: Feelers;
  private readonly agent = new Agent();
  private readonly wish = new Vector();
  private readonly total = new Vector();
  private readonly scratch = new Scratch();
  /** For each agent, the weighted sum of the velocities that were wanted, and the sum of their weights. */
  private courses: Float64Array = new Float64Array(0);
  private weights: Float64Array = new Float64Array(0);

  constructor(
    services: Services,
    private readonly bench: Workbench,
    private readonly behaviors: Behaviors,
  ) {
    const tables = services.resolve(TABLES);
    const { work, neighbourhoods, neighbours } = bench;
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.sums = tables.create(layout.tables.sums);
    this.module = instantiate(tables, { work, neighbourhoods, neighbours, sums: this.sums });
    this.feelers = new Feelers(services);
  }

  /** Fills `out`. A behaviour that throws is left out from there on, and its error ends the step. */
  steer(flock: Readonly<Flock>, age: number, crew: Crew, out: Float64Array): void {
    const view = this.viewOf(flock, age, crew);
    out.fill(0);
    this.courses = this.scratch.float64("courses", out.length).fill(0, 0, out.length);
    this.weights = this.scratch.float64("weights", out.length / 3).fill(0, 0, out.length / 3);
    for (const overrules of [false, true]) {
      for (const options of flock.behaviors) {
        try {
          const behavior = this.behaviors[options.type];
          if (!behavior) throw new TrunnionError("unknown-name", "behaviors", `none is named "${options.type}"`);
          if (options.weight === 0 || Boolean(behavior.overrules) !== overrules) continue;
          this.add(behavior.start(options as never, view), options.weight, overrules, crew, out);
        } catch (error) {
          this.host.defer(error);
        }
      }
    }
    for (let at = 0; at < out.length; at += 3) {
      truncate(flatten(this.total.read(out, at), view.plane), flock.maxForce).write(out, at);
    }
  }

  private add(steer: Steer, weight: number, overrules: boolean, crew: Crew, out: Float64Array): void {
    const { agent, wish, total, courses, weights } = this;
    for (let index = 0, at = 0; at < out.length; index++, at += 3) {
      agent.index = index;
      agent.position.read(crew.position, at);
      flatten(agent.velocity.read(crew.velocity, at), agent.plane);
      agent.course.scaled(total.read(courses, at), weights[index] > 0 ? 1 / weights[index] : 0);
      agent.wanted.set(0, 0, 0);
      steer(agent, wish.set(0, 0, 0));
      if (weight > 0 && agent.wanted.dot(agent.wanted) > 0) {
        total.along(total, agent.wanted, weight).write(courses, at);
        weights[index] += weight;
      }
      const squared = wish.dot(wish);
      if (!(squared < Infinity))
        throw new TrunnionError("invalid-value", "behaviors", "one gave no finite acceleration");
      if (squared === 0) continue;
      total.read(out, at);
      if (overrules) truncate(total.along(total, wish, Math.max(-total.dot(wish), 0) / squared), agent.maxForce);
      total.along(total, wish, weight).write(out, at);
    }
  }

  private viewOf(flock: Readonly<Flock>, age: number, { bodies }: Crew): FlockView {
    const { agent, feelers } = this;
    const { maxSpeed, maxForce, radius, group, mask } = flock;
    const responseTime = Math.max(flock.responseTime, this.state.settings.dt);
    const plane = flock.plane && new Vector().read(flock.plane, 0);
    const searches = new Map<number, FlockNeighbors>();
    Object.assign(agent, { plane, maxForce, rate: 1 / responseTime });
    Object.assign(feelers.caster, { group, mask });
    feelers.plane = plane;
    return {
      ...{ maxSpeed, maxForce, responseTime, radius, age, plane },
      locate: (target) => {
        const [position, velocity] = [new Vector(), new Vector()];
        if (!isBody(target)) return { position: position.read(readVector(target, "target"), 0), velocity };
        const body = this.host.bodyRow(target, "target");
        const { columns } = this.state.bodies;
        return {
          position: position.read(columns.center, 3 * body),
          velocity: velocity.read(columns.velocity, 6 * body),
        };
      },
      neighbors: (within) => {
        const found = searches.get(within) ?? this.search(parse(distance, within, "radius"), flock.maxNeighbors);
        searches.set(within, found);
        return found;
      },
      sense: ({ index, position }, direction, reach, normal) => {
        feelers.caster.exclude = index < bodies.length ? bodies[index] : NONE;
        return feelers.sense(position, direction, reach, normal);
      },
    };
  }

  private search(radius: number, most: number): FlockNeighbors {
    const { count } = this.bench.work;
    this.bench.findNeighbours(radius, most);
    this.sums.resize(count);
    this.module.calls.sumNeighbours(radius);
    const copy = (name: keyof FlockNeighbors): Float32Array => this.sums.columns[name].slice(0, 4 * count);
    return { center: copy("center"), velocity: copy("velocity"), crowding: copy("crowding") };
  }
}
