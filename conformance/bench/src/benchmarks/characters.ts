import type { Vec3 } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import type { Bound } from "../engines/bound.js";
import { DT, GRAVITY } from "../engines/plan.js";
import { fromXyz, toXyz, type Xyz } from "../engines/simulation.js";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";
import { type Country, country } from "../scenes/rolling-country.js";
import { hills } from "../scenes/terrain.js";

export const description = "a whole step of 200 characters that walk in circles on a mesh and block each other";

const [RADIUS, HALF_HEIGHT, STEP_HEIGHT, MAX_SLOPE, OFFSET] = [0.3, 0.6, 0.35, 0.8, 0.01];
const MIDDLE = RADIUS + HALF_HEIGHT;
const SPEED = 3;

interface Crowd {
  /** Walks each character at the velocity that `wish` gives it, and steps the world. */
  step(wish: (index: number) => Vec3): void;
  feet(index: number): Vec3;
}

async function trunnion({ ground, places }: Country): Promise<Crowd> {
  const world = createWorld();
  world.addBody(ground);
  const all = places.map((position) => world.addObject({ type: "character", position }));
  const walkers = all as unknown as { move(velocity: Vec3): void; position: Vec3 }[];
  return {
    step(wish) {
      for (let i = 0; i < walkers.length; i++) walkers[i].move(wish(i));
      world.step();
    },
    feet: (index) => walkers[index].position,
  };
}

async function rapier({ vertices, indices, places }: Country): Promise<Crowd> {
  const R = (await import("../engines/rapier.js")).R as unknown as Bound;
  const world = new R.World(toXyz(GRAVITY));
  world.createCollider(R.ColliderDesc.trimesh(Float32Array.from(vertices), Uint32Array.from(indices)));
  const bodies = places.map(([x, y, z]) =>
    world.createRigidBody(R.RigidBodyDesc.kinematicPositionBased().setTranslation(x, y + MIDDLE, z)),
  );
  const colliders = bodies.map((body) => world.createCollider(R.ColliderDesc.capsule(HALF_HEIGHT, RADIUS), body));
  const controller = world.createCharacterController(OFFSET);
  controller.enableAutostep(STEP_HEIGHT, 0.05, true);
  controller.enableSnapToGround(STEP_HEIGHT);
  controller.setMaxSlopeClimbAngle(MAX_SLOPE);
  const falls = places.map(() => 0);
  const middleOf = (index: number): Vec3 => fromXyz(bodies[index].translation() as unknown as Xyz);
  world.step();
  return {
    step(wish) {
      for (let i = 0; i < bodies.length; i++) {
        const [x, , z] = wish(i);
        falls[i] += GRAVITY[1] * DT;
        controller.computeColliderMovement(colliders[i], { x: x * DT, y: falls[i] * DT, z: z * DT });
        if (controller.computedGrounded()) falls[i] = 0;
        const [from, by] = [middleOf(i), controller.computedMovement() as unknown as Xyz];
        bodies[i].setNextKinematicTranslation({ x: from[0] + by.x, y: from[1] + by.y, z: from[2] + by.z });
      }
      world.step();
    },
    feet: (index) => middleOf(index).map((x, axis) => (axis === 1 ? x - MIDDLE : x)) as Vec3,
  };
}

async function jolt(made: Country): Promise<Crowd> {
  const { B, joltOn, vectorOf } = await import("../engines/jolt-extras.js");
  const { MOVING } = await import("../engines/jolt.js");
  const { jolt, system } = joltOn(made);
  const shape = new B.CapsuleShape(HALF_HEIGHT, RADIUS);
  const settings = Object.assign(new B.CharacterVirtualSettings(), {
    mShape: shape,
    mInnerBodyShape: shape,
    mInnerBodyLayer: MOVING,
    mMaxSlopeAngle: MAX_SLOPE,
    mCharacterPadding: OFFSET,
  });
  const upright = new B.Quat(0, 0, 0, 1);
  const walkers = made.places.map(
    ([x, y, z]) => new B.CharacterVirtual(settings, new B.RVec3(x, y + MIDDLE, z), upright, system),
  );
  system.OptimizeBroadPhase();
  const [gravity, velocity, stepping] = [new B.Vec3(...GRAVITY), new B.Vec3(), new B.ExtendedUpdateSettings()];
  const [trees, layers] = [new B.BroadPhaseLayerFilter(), new B.ObjectLayerFilter()];
  const [bodies, shapes, memory] = [new B.BodyFilter(), new B.ShapeFilter(), jolt.GetTempAllocator()];
  const falls = walkers.map(() => 0);
  return {
    step(wish) {
      for (let i = 0; i < walkers.length; i++) {
        const [x, , z] = wish(i);
        falls[i] = (walkers[i].IsSupported() ? 0 : falls[i]) + GRAVITY[1] * DT;
        velocity.Set(x, falls[i], z);
        walkers[i].SetLinearVelocity(velocity);
        walkers[i].ExtendedUpdate(DT, gravity, stepping, trees, layers, bodies, shapes, memory);
      }
      jolt.Step(DT, 1);
    },
    feet: (index) => vectorOf(walkers[index].GetPosition()).map((x, axis) => (axis === 1 ? x - MIDDLE : x)) as Vec3,
  };
}

const ENGINES = { trunnion, rapier, jolt };

/** The milliseconds of a step. */
export async function timeCrowd(engine: keyof typeof ENGINES, count: number): Promise<number> {
  const made = country(count, 4, 12, hills, 0.1);
  const crowd = await ENGINES[engine](made);
  let time = 0;
  const wish = (index: number): Vec3 => [SPEED * Math.cos(time / 2 + index), 0, SPEED * Math.sin(time / 2 + index)];
  const step = (): void => {
    crowd.step(wish);
    time += DT;
  };
  const ms = timeSteps(step, { warmup: 240, steps: 180 });
  let travelled = 0;
  made.places.forEach((place, index) => {
    const [x, y, z] = crowd.feet(index);
    if (!(Math.abs(y - hills(x, z)) < 0.3)) throw new Error(`${engine} has a character off the ground`);
    travelled += Math.hypot(x - place[0], z - place[2]) / count;
  });
  if (!(travelled > 6)) throw new Error(`${engine}'s characters went only ${travelled} m`);
  return ms;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const count = Math.ceil(200 * bench.options.scale);
  const time = (engine: keyof typeof ENGINES, size: number) => () => bench.alone(timeCrowd, engine, size);
  const [ours, rapiers, jolts, tenfold] = await bench.best(
    time("trunnion", count),
    time("rapier", count),
    time("jolt", count),
    time("trunnion", 10 * count),
  );
  return [
    { what: `${count} characters`, value: ours, unit: "ms" },
    { what: "against Rapier's controller", value: ours / rapiers, unit: "×", atMost: 1 },
    { what: "against Jolt's controller", value: ours / jolts, unit: "×", atMost: 1 },
    { what: "ten times as many characters", value: tenfold / ours, unit: "×", atMost: 13 },
  ];
}
