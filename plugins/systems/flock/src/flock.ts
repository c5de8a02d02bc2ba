import { collisionKits, Vector } from "@trunnion/collision";
import type { Body, Drawing, Sample, Schema, Services, SystemPlugin, Vec3 } from "@trunnion/core";
import { defineSystem, defineTable, f64, pathTo, Scratch, TrunnionError, WORLD_BODY } from "@trunnion/core";
import { type PointPlan, type PointSurface, PointSystem, pointFieldKit, type Ranges } from "@trunnion/points";
import type { FlockBehavior } from "./behavior.js";
import { avoid } from "./behaviors/avoid.js";
import { alignment, cohesion, separation } from "./behaviors/company.js";
import { path } from "./behaviors/path.js";
import { arrive, evade, flatten, flee, pursuit, seek } from "./behaviors/targets.js";
import { wander } from "./behaviors/wander.js";
import type { FlockDescription, FlockFields } from "./description.js";
import { type Crew, Helm, truncate } from "./helm.js";
import { Reins, walkerOf } from "./reins.js";
import { type Behaviors, type Flock, isBody, schemaOf } from "./schema.js";

const AGES = defineTable({ name: "ages", role: "state", columns: { age: f64() } });

const TUNING = ["behaviors", "maxSpeed", "maxForce", "responseTime", "maxNeighbors", "plane", "radius"];

/** An agent is drawn as a dart that is this many radii long. */
const DART = 3;

class Flocks extends PointSystem<Flock, FlockFields> {
  private readonly ages: Ranges<typeof AGES.columns> = this.ranges(AGES);
  private readonly helm: Helm;
  private readonly reins = new Reins(this.state, this.host);
  private readonly scratch = new Scratch();

  constructor(services: Services, behaviors: Behaviors) {
    super("flock", services, { tuning: TUNING });
    this.helm = new Helm(services, this.bench, behaviors);
  }

  override add(flock: Flock, id: number, path: string): number {
    return super.add(this.resolve(flock, path), id, path);
  }

  override change(row: number, flock: Flock, field: string): void {
    const given = { ...flock };
    if (field === "vertices" || field === "bodies") {
      given[field === "vertices" ? "bodies" : "vertices"] = undefined;
      given.positions = undefined;
      const size = given.vertices?.length ?? 3 * (given.bodies?.length ?? 0);
      if (size !== given.velocities?.length) given.velocities = undefined;
    }
    super.change(row, this.resolve(given, ""), field);
    if (field !== "behaviors") return;
    this.host.unlink(this.idOf(row));
    this.link(row);
  }

  override draw(row: number): Drawing[] {
    const { bodies, radius } = this.settings(row);
    if (bodies) return [];
    const [position, velocity] = [this.points.view(row, "position"), this.points.view(row, "velocity")];
    const vertices = new Float64Array(2 * position.length);
    const [nose, heading] = [new Vector(), new Vector()];
    for (let at = 0; at < position.length; at += 3) {
      nose.read(position, at).write(vertices, 2 * at);
      nose.along(nose, heading.read(velocity, at).normalize(), -DART * radius).write(vertices, 2 * at + 3);
    }
    return [
      { kind: "points", vertices: position.slice(), radius },
      { kind: "lines", vertices, radius: radius / 2 },
    ];
  }

  protected plan({ vertices, bodies, mass }: Flock, path: string): PointPlan {
    if (!vertices === !bodies) {
      const reason = bodies ? "cannot be given as well as bodies" : "is required, unless bodies are given";
      throw new TrunnionError("invalid-value", pathTo(path, "vertices"), reason);
    }
    const positions = vertices ?? this.reins.places(bodies as Body[]);
    // A body's mass is its own, and must not be counted twice.
    return { positions, masses: new Float64Array(positions.length / 3).fill(bodies ? 0 : mass) };
  }

  protected override build(row: number): void {
    this.ages.reset(row, 1);
    this.ages.view(row, "age")[0] = this.settings(row).age;
    this.link(row);
  }

  protected surface(row: number): PointSurface {
    return { radius: this.settings(row).radius, loose: true };
  }

  protected override progress(row: number): Partial<Flock> {
    return { age: this.ages.view(row, "age")[0] };
  }

  protected step(dt: number): void {
    const { points, scratch } = this;
    for (const row of this.rows) {
      const flock = this.settings(row);
      const size = 3 * points.count(row);
      const age = this.ages.view(row, "age")[0];
      this.ages.view(row, "age")[0] += dt;
      if (size === 0) continue;
      const bodies = flock.bodies?.map((body) => this.host.bodyRow(body, "")) ?? [];
      this.reins.read(bodies, points.view(row, "position"), points.view(row, "velocity"));
      const [position, velocity, steering] = ["position", "velocity", "steering"].map((name) =>
        scratch.float64(name, size).subarray(0, size),
      );
      const crew = { position, velocity, bodies };
      position.set(points.view(row, "position"));
      velocity.set(points.view(row, "velocity"));
      this.bench.open([row], 1);
      this.helm.steer(flock, age, crew, steering);
      if (!flock.bodies) this.fly(row, crew, steering, dt);
      else {
        this.reins.pull(flock, crew, steering, dt);
        points.view(row, "velocity").set(velocity);
      }
    }
  }

  /** Moves agents that have no bodies. The limit on speed and the plane hold against fields and contacts too. */
  private fly(row: number, crew: Crew, steering: Float64Array, dt: number): void {
    const { bench } = this;
    const { maxSpeed, plane: normal } = this.settings(row);
    const plane = normal && new Vector().read(normal, 0);
    const [u, v] = [new Vector(), new Vector()];
    const { acceleration, velocity: rounded } = bench.work.columns;
    for (let at = 0, lane = 0; at < steering.length; at += 3, lane += 4) {
      u.along(u.read(steering, at), v.read(acceleration, lane), 1);
      v.along(v.scaled(v.read(crew.velocity, at), acceleration[lane + 3]), u, dt);
      truncate(flatten(v, plane), maxSpeed).write(crew.velocity, at);
      for (let k = 0; k < 3; k++) {
        rounded[lane + k] = crew.velocity[at + k];
        acceleration[lane + k] = 0;
      }
      acceleration[lane + 3] = 1;
    }
    bench.predict();
    bench.collide();
    bench.finish();
    bench.close();
    const [position, velocity] = [this.points.view(row, "position"), this.points.view(row, "velocity")];
    for (let at = 0; at < steering.length; at += 3) {
      // The bench works in 32 bits, so only what it changed is taken from it.
      for (let i = at; i < at + 3; i++) velocity[i] += crew.velocity[i] - Math.fround(crew.velocity[i]);
      truncate(flatten(v.read(velocity, at), plane), maxSpeed).write(velocity, at);
      if (plane) u.along(u.read(position, at), plane, -u.above(v.read(crew.position, at), plane)).write(position, at);
    }
  }

  /** Turns names into handles, and gives a flock of characters their ground for a plane. */
  private resolve(flock: Flock, path: string): Flock {
    const find = (body: unknown, ...keys: (string | number)[]): Body =>
      this.host.body(this.host.bodyRow(body as Body, keys.reduce<string>(pathTo, path))) as Body;
    const bodies = flock.bodies?.map((body, index) => find(body, "bodies", index));
    const behaviors = flock.behaviors.map((behavior, index) =>
      isBody(behavior.target) ? { ...behavior, target: find(behavior.target, "behaviors", index, "target") } : behavior,
    );
    const walker = bodies?.find(walkerOf);
    return { ...flock, bodies, behaviors, plane: flock.plane ?? (walker?.owner?.up as Vec3 | undefined) };
  }

  private link(row: number): void {
    const { bodies = [], behaviors } = this.settings(row);
    for (const body of [...bodies, ...behaviors.map(({ target }) => target).filter(isBody)]) {
      this.host.link(WORLD_BODY, this.host.bodyRow(body, ""), this.idOf(row));
    }
  }
}

/** Boids chase a ball round a post, and a puck is steered along a path. */
const samples = (): Sample[] => [
  {
    bodies: [
      {
        name: "ball",
        position: [4, 0, 0],
        velocity: [0, 4, 1],
        colliders: [{ shape: { type: "sphere", radius: 0.2 } }],
      },
      { name: "puck", position: [0, 0, 5], mass: 2, gravityScale: 0 },
      { type: "static", position: [2, 0, 0], colliders: [{ shape: { type: "capsule", radius: 0.4, halfHeight: 1 } }] },
    ],
    objects: [
      {
        type: "flock",
        vertices: [0, 0, 0, 0.3, 0.2, 0.4, 0.5, -0.3, -0.4],
        velocities: [1, 0, 0, 1, 0, 1, 1, 1, 0],
        maxSpeed: 3,
        maxForce: 6,
        behaviors: [
          { type: "pursuit", target: "ball", weight: 2 },
          ...["separation", "alignment", "cohesion", "wander", "avoid"].map((type) => ({ type })),
        ],
      },
      {
        type: "flock",
        bodies: ["puck"],
        plane: [0, 1, 0],
        behaviors: [
          {
            type: "path",
            points: [
              [0, 0, 5],
              [3, 0, 6],
              [0, 0, 9],
            ],
            closed: true,
          },
        ],
      },
    ],
  },
];

const BUILT_IN = { seek, flee, arrive, pursuit, evade, wander, path, avoid, separation, alignment, cohesion };

/**
 * The system `flock` with further behaviours, by their types. Among a world's `plugins` it shadows the built-in one,
 * and scenes and snapshots can then name them. `Own` describes them.
 */
export function flockWith<Own = { type: string; weight?: number } & Record<string, unknown>>(
  behaviors: Readonly<Record<string, FlockBehavior>>,
): SystemPlugin<FlockDescription<Own>, unknown, FlockFields<Own>> {
  const all = { ...BUILT_IN, ...behaviors };
  return defineSystem<FlockDescription<Own>, Flock, FlockFields<Own>>({
    name: "flock",
    description: "Agents, bodies or characters that seek, flee, wander, follow paths, avoid obstacles and flock.",
    schema: schemaOf(all) as Schema<FlockDescription<Own>, Flock>,
    kits: [pointFieldKit, ...collisionKits],
    useFactory: (services) => new Flocks(services, all),
    samples,
  });
}

/** The system for objects of the type `flock`. */
export const flock: SystemPlugin<FlockDescription, unknown, FlockFields> = /* @__PURE__ */ flockWith<never>({});
