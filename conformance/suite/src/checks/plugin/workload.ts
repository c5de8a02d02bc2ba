import { type BodyDescription, quat, type Sample, type Scene, type World } from "@trunnion/core";
import { demand, type Trial } from "../../check.js";
import { ball, box, floor, runSteps, sceneOf } from "../../scenes.js";

/** A scene, and what is done to it as it runs. */
export interface Workload {
  readonly scene: Scene;
  readonly act: Sample["act"];
}

export const STEPS = 24;
/** The steps between two looks at a world. */
export const STRIDE = 4;

/** Where the box named `base` rests. */
export const BASE = [0, 0.3, 0];

const TILT = quat.unit([0.1, 0.2, 0.3, 1]);
const BUMPS = {
  type: "heightfield",
  rows: 2,
  columns: 3,
  heights: [0, 0.1, 0, 0.1, 0, 0.2],
  cellSize: [1, 2],
} as const;

const BODIES: BodyDescription[] = [
  floor(),
  { type: "static", position: [4, 0, 0], colliders: [{ shape: BUMPS }] },
  { name: "base", position: BASE, colliders: box([0.5, 0.3, 0.5]) },
  { name: "top", position: [0.1, 0.8, 0], velocity: [0.5, 0, 0], colliders: box([0.3, 0.2, 0.3]) },
  { name: "ball", position: [-1.2, 0.4, 0], velocity: [3, 0, 0], colliders: ball(0.25, { restitution: 0.5 }) },
  { name: "dice", position: [4, 0.5, 0], rotation: TILT, colliders: box([0.25, 0.25, 0.25]) },
  { name: "arm", position: [0.5, 3, 0], colliders: box([0.4, 0.1, 0.1]) },
  { name: "bob", position: [0, 5, 1], angularVelocity: [1, 2, 3], mass: 1, colliders: box([0.3, 0.2, 0.1]) },
];

/** Contacts, a joint and a spring, while bodies come, go and jump. Enough of them come to make tables grow. */
const BUSY: Workload = {
  scene: sceneOf(BODIES, {
    joints: [{ type: "revolute", b: "arm", anchor: [0, 3, 0], axis: [0, 0, 1], limits: [-0.4, 0.4] }],
    objects: [{ type: "spring", b: "bob", anchorA: [0, 6, 0], stiffness: 30, length: 1 }],
  }),
  act(world, step) {
    if (step === 5) {
      for (let i = 0; i < 12; i++) world.addBody({ type: "static", position: [i - 6, 0, 3], colliders: ball(0.3) });
    }
    if (step === 9) world.removeBody("top");
    if (step === 11) world.addBody({ position: [-3, 0.7, 3], velocity: [0, -60, 0], colliders: ball(0.05) });
    if (step === 14) world.body("ball").position = [0.2, 0.25, 2.45];
    if (step === 17) world.addBody({ position: [0, 0.82, 0], velocity: [0, -1, 0], colliders: ball(0.2) });
  },
};

/** A system's samples, or one busy scene for a plugin of any slot. */
export function workloadsOf({ plugin }: Trial): Workload[] {
  if (plugin.slot !== "system") return [BUSY];
  const samples = plugin.samples?.() ?? [];
  demand(samples.length > 0, "it has no `samples`, so nothing can be checked");
  return samples.map(({ act, ...parts }) => ({ scene: { version: 1, ...parts }, act }));
}

/** Takes the steps numbered from `from` up to `to`. */
export function play(world: World, { act }: Workload, from: number, to: number): void {
  runSteps(world, to - from, undefined, (step) => act?.(world, from + step));
}

/** The hash, and what the hash does not cover: the answers of queries. */
export function fingerprint(world: World): string {
  const hits = [0, 3].flatMap((z) => world.raycastAll({ origin: [-9, 0.2, z], direction: [1, 0, 0], maxDistance: 20 }));
  const nearest = world.closestPoint({ point: [1, 2, 2], maxDistance: 9 });
  return [world.hash(), ...[...hits, nearest].map((hit) => hit && `${hit.collider.id}@${hit.distance}`)].join();
}

/** The fingerprints of a run, from step `from` to the end. `between` is called before each stride. */
export function trace(world: World, workload: Workload, from = 0, between?: (step: number) => void): string[] {
  const prints: string[] = [];
  for (let step = from; step < STEPS; step += STRIDE) {
    between?.(step);
    play(world, workload, step, step + STRIDE);
    prints.push(fingerprint(world));
  }
  return prints;
}

/** How many fingerprints differ from those with which `expected` ends. */
export function differences(trial: Trial, found: readonly string[], expected: readonly string[], what: string): number {
  const skipped = expected.length - found.length;
  const differing = found.flatMap((print, index) => (print === expected[skipped + index] ? [] : [index]));
  if (differing.length > 0) trial.remark ??= `${what} differs by step ${(skipped + differing[0] + 1) * STRIDE}`;
  return differing.length;
}

/** The greatest figure over the workloads, each given with the trace of an undisturbed run. */
export function againstPlainRun(trial: Trial, measure: (workload: Workload, plain: string[]) => number): number {
  let worst = 0;
  for (const [index, workload] of workloadsOf(trial).entries()) {
    const plain = trial.once(`plain run ${index}`, () => trace(trial.load(workload.scene), workload));
    worst = Math.max(worst, measure(workload, plain));
    if (!(worst <= trial.limit)) break;
  }
  return worst;
}
