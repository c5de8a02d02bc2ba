import { type Config, defineKit, defineTable, MEMORY, TABLES, token, u8, type World } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf, demand, KINDS, type Trial } from "../../check.js";
import { distance, runSteps } from "../../scenes.js";
import {
  againstPlainRun,
  BASE,
  differences,
  play,
  STEPS,
  STRIDE,
  trace,
  type Workload,
  workloadsOf,
} from "./workload.js";

const DIFFERENCES = "looks at which the hash or a query's answer differs";
const HALF = STEPS / 2;

const BALLAST = defineTable({ name: "ballast", role: "scratch", columns: { byte: u8() } });

/** Makes a world's memory grow, and changes none of its state. */
const ballastKit = defineKit({
  token: token<(bytes: number) => void>("conformance.ballast"),
  useFactory(services) {
    const table = services.resolve(TABLES).create(BALLAST);
    return (bytes: number) => table.reserve(bytes);
  },
});

function swapIn(trial: Trial, workload: Workload): number {
  const { slot } = trial.plugin;
  // A system stays, and has every slot changed under it.
  const swap: Config = slot === "system" ? { preset: "game" } : trial.choice;
  const running = trial.loadPartner(workload.scene);
  trial.case = workload.scene;
  play(running, workload, 0, HALF);
  const [hash, snapshot] = [running.hash(), running.snapshot()];
  running.configure(swap);
  demand(running.hash() === hash, "the swap itself changed the state");
  const opened = trial.loadPartner({ version: 1 }, slot === "broadPhase" || slot === "query" ? {} : swap);
  opened.restore(snapshot);
  const figure = differences(trial, trace(running, workload, HALF), trace(opened, workload, HALF), "the swapped world");
  const isAtRest = slot === "system" || distance(running.body("base").position, BASE) < 0.1;
  demand(isAtRest, "a box that was at rest before the swap does not stay");
  running.configure({ preset: "reference" });
  runSteps(running, 1);
  return figure;
}

function refill(world: World, { scene }: Workload): void {
  for (const object of world.objects) world.removeObject(object);
  for (const joint of world.joints) world.removeJoint(joint);
  for (const body of world.bodies) world.removeBody(body);
  for (const body of scene.bodies ?? []) world.addBody(body);
  for (const joint of scene.joints ?? []) world.addJoint(joint);
  for (const object of scene.objects ?? []) world.addObject(object);
}

export const stateChecks = checksOf("plugin", KINDS, [
  {
    id: "determinism",
    rule: "The same calls give the same bits.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) =>
      againstPlainRun(trial, (workload, plain) =>
        differences(trial, trace(trial.load(workload.scene), workload), plain, "a second run"),
      ),
  },
  {
    id: "snapshot",
    rule: "Whatever lasts between steps is in a table, so a snapshot has the same future, in its own world and in a new one.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) =>
      againstPlainRun(trial, (workload, plain) => {
        const [fresh, world] = [trial.load({ version: 1 }), trial.load(workload.scene)];
        play(world, workload, 0, HALF);
        const snapshot = world.snapshot();
        play(world, workload, HALF, HALF + STRIDE + 2);
        world.restore(snapshot);
        fresh.restore(snapshot);
        return (
          differences(trial, trace(world, workload, HALF), plain, "the world that was rolled back") +
          differences(trial, trace(fresh, workload, HALF), plain, "the new world")
        );
      }),
  },
  {
    id: "swap",
    rule:
      "Swapped into a running world, it goes on as it would from a snapshot of that world, and a box stays at " +
      "rest. A broad phase or a query changes no bit. A system has every slot swapped under it.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) => worstOf(trial, workloadsOf(trial), (workload) => swapIn(trial, workload)),
  },
  {
    id: "two-worlds",
    rule: "Worlds share nothing, so one that is made and stepped in between changes no bit.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) =>
      againstPlainRun(trial, (workload, plain) => {
        const world = trial.load(workload.scene);
        const other = trial.load({ ...workload.scene, gravity: [0.5, -7, 0], dt: 1 / 80 });
        const found = trace(world, workload, 0, (step) => play(other, workload, step / 2, (step + STRIDE) / 2));
        return differences(trial, found, plain, "the world with a neighbour");
      }),
  },
  {
    id: "memory-growth",
    rule: "It keeps no view of a table, so nothing changes when the memory grows, or when every `reserve` moves every table.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) =>
      againstPlainRun(trial, (workload, plain) => {
        const world = trial.load(workload.scene, {}, [ballastKit]);
        const memory = world.service(MEMORY);
        const found = trace(world, workload, 0, (step) => {
          // Moving every table is slow, so it is done for the first steps, in which most is reserved, and some later.
          memory.restless = step === 0 || step === HALF;
          if (step === STEPS - 2 * STRIDE) world.service(ballastKit.token)(memory.size);
        });
        return differences(trial, found, plain, "the world whose tables move");
      }),
  },
  {
    id: "threads",
    rule: "Threads change no bit, though they replace the memory and have the kernel call `anticipate`.",
    measures: DIFFERENCES,
    limit: 0,
    measure: (trial) =>
      againstPlainRun(trial, (workload, plain) => {
        const world = trial.load(workload.scene);
        const found = trace(world, workload, 0, (step) => step === STRIDE && world.configure({ threads: 2 }));
        world.dispose();
        return differences(trial, found, plain, "the world with threads");
      }),
  },
  {
    id: "leak",
    rule: "Its tables do not keep growing in a world that is emptied, filled and stepped again and again.",
    measures: "least growth in a round (bytes)",
    limit: 0,
    measure: (trial) =>
      worstOf(trial, workloadsOf(trial), (workload) => {
        const world = trial.load(workload.scene);
        const memory = world.service(MEMORY);
        let least = Infinity;
        for (let round = 0; round < 12 && least > 0; round++) {
          const before = memory.used;
          if (round > 0) refill(world, workload);
          play(world, workload, 0, 2);
          world.closestPoint({ point: [0, 0, 0], maxDistance: 1 });
          least = Math.min(least, memory.used - before);
        }
        return Math.max(0, least);
      }),
  },
]);
