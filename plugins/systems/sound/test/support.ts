import { createWorld } from "trunnion";

export { error, floored, run, times } from "../../../kits/points/test/support.js";

export const STEEL = { youngsModulus: 200e9, density: 7850, poissonRatio: 0.3 };
/** The speed of sound in a steel rod. */
export const SPEED = Math.sqrt(200e9 / 7850);

export const box = (...size: number[]) => ({ type: "box", halfExtents: size.map((x) => x / 2) });

export function frequenciesOf(colliders, fields = {}): number[] {
  const world = createWorld();
  const body = world.addBody({ colliders: colliders.map((each) => (each.shape ? each : { shape: each })) });
  return [...world.addObject({ type: "sound", body, material: STEEL, ...fields }).frequencies];
}

export const peakOf = (samples) => samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0);

/** The amplitude at one frequency, through a Hann window. */
export function amplitudeAt(samples, rate: number, frequency: number): number {
  let [x, y] = [0, 0];
  for (const [i, sample] of samples.entries()) {
    const weighted = sample * (1 - Math.cos((2 * Math.PI * i) / samples.length));
    x += weighted * Math.cos((2 * Math.PI * frequency * i) / rate);
    y += weighted * Math.sin((2 * Math.PI * frequency * i) / rate);
  }
  return (2 * Math.hypot(x, y)) / samples.length;
}
