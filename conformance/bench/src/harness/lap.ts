import type { StageTimes } from "@trunnion/core";
import { type EngineName, startEngine } from "../engines/index.js";
import { type Check, finite } from "../scenes/checks.js";
import { type SceneName, scenes } from "../scenes/index.js";
import { now, residentMegabytes } from "./clock.js";

/** One engine on one scene. */
export interface LapJob {
  readonly engine: EngineName;
  readonly scene: SceneName;
  readonly scale: number;
  /** Trunnion's. The peers always have one. */
  readonly threads: number;
  readonly config: object;
  /** Seconds. */
  readonly cap: number;
}

/** How it went. Only a lap that is `ok` can win. */
export interface Lap extends LapJob {
  readonly status: "ok" | "invalid" | "capped" | "error";
  readonly reason?: string;
  /** For each step. */
  readonly ms: number;
  /** How much the process grew. */
  readonly megabytes: number;
  readonly bodies: number;
  readonly checks?: readonly Check[];
  /** Trunnion's mean milliseconds by the wall clock. */
  readonly stages?: StageTimes;
  readonly hash?: string;
}

/** The time of a lap that is `ok`, and otherwise NaN, which meets no target. */
export const validTime = (lap: Lap | undefined): number => (lap?.status === "ok" ? lap.ms : NaN);

/** The time of the fastest peer with a valid result. */
export function bestOfPeers(laps: readonly Lap[]): number {
  const times = laps.filter(({ engine, status }) => engine !== "trunnion" && status === "ok").map(({ ms }) => ms);
  return times.length > 0 ? Math.min(...times) : NaN;
}

function stepUntil(step: () => void, count: number, deadline: number): { done: number; ms: number } {
  const start = now();
  let done = 0;
  for (; done < count && performance.now() < deadline; done++) step();
  return { done, ms: (now() - start) / done };
}

/** Runs a lap in this process. */
export async function runLap(job: LapJob): Promise<Lap> {
  const { generate, warmup = 60, steps = 120, eachStep, check } = scenes[job.scene];
  const scene = generate(job.scale);
  const engine = await startEngine(job.engine);
  const load = engine.prepare(scene, { ...job.config, threads: job.threads });
  const before = await residentMegabytes();
  const simulation = load();
  const extra = eachStep?.(simulation, scene);
  const step = (): void => {
    simulation.step();
    extra?.();
  };

  const deadline = performance.now() + 1000 * job.cap;
  const warm = stepUntil(step, warmup, deadline);
  const stages = simulation.watchStages?.();
  const timed = stepUntil(step, steps, deadline);
  const { ms } = timed.done > 0 ? timed : warm;
  const megabytes = (await residentMegabytes()) - before;
  const lap = { ...job, ms, megabytes, bodies: scene.bodies.length, stages: stages?.(), hash: simulation.hash?.() };
  if (timed.done < steps) {
    return { ...lap, status: "capped", reason: `${warm.done + timed.done} of ${warmup + steps} steps in ${job.cap} s` };
  }
  const checks = [finite(simulation, scene), ...check(simulation, scene)];
  const broken = checks.filter(({ value, limit }) => !(value <= limit));
  if (broken.length === 0) return { ...lap, checks, status: "ok" };
  const reason = broken.map(({ what, value, limit }) => `${what}: ${value.toPrecision(3)}, limit ${limit}`).join("; ");
  return { ...lap, checks, status: "invalid", reason };
}
