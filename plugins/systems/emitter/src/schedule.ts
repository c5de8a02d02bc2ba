import type { Emitter } from "./description.js";

/** Times that differ by less than this share of a step are the same, whatever rounding has done to them. */
export const SAME_TIME = 1e-6;

/** Particles that are born one after another in a step. The first is `age` old at its end, and each next `gap` less. */
export interface Brood {
  readonly count: number;
  readonly age: number;
  readonly gap: number;
}

/** The births of the step that begins at `elapsed`, and the part of a birth that is then still owed. */
export function schedule(settings: Readonly<Emitter>, elapsed: number, owed: number, dt: number): [Brood[], number] {
  const { bursts, rate } = settings;
  const broods: Brood[] = [];
  for (const { time, count } of bursts) {
    const early = time + SAME_TIME * dt;
    if (early < elapsed || early >= elapsed + dt) continue;
    broods.push({ count, age: time - elapsed < SAME_TIME * dt ? dt : elapsed + dt - time, gap: 0 });
  }
  const earned = owed + rate * dt;
  const count = rate > 0 ? Math.floor(earned + SAME_TIME) : 0;
  if (count > 0) broods.push({ count, age: Math.min(dt, (earned - 1) / rate), gap: 1 / rate });
  return [broods, Math.max(0, earned - count)];
}
