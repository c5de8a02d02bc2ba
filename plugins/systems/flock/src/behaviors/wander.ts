import { Vector } from "@trunnion/collision";
import { fields } from "@trunnion/core";
import * as v from "valibot";
import type { FlockBehavior } from "../behavior.js";

/** From -1 to 1, by the finalizer of MurmurHash3. */
function noise(key: number): number {
  const a = Math.imul(key ^ (key >>> 16), 0x85eb_ca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2_ae35);
  return (b ^ (b >>> 16)) / 0x8000_0000;
}

/** The heading is pushed aside by a smooth noise of the agent and the time, so that no state is needed. */
export const wander: FlockBehavior<{ strength: number; period: number; seed: number }> = {
  fields: {
    strength: v.optional(fields.between(0, 1000), 0.5),
    period: v.optional(fields.between(1e-6, 1e9), 1),
    seed: v.optional(fields.integer(-0x8000_0000, 0xffff_ffff), 0),
  },
  start({ strength, period, seed }, { age, maxSpeed }) {
    const whim = new Vector();
    const keyed = Math.imul(seed, 0x9e37_79b1);
    return (agent, out) => {
      const own = (noise(keyed + agent.index + 1) * 0x8000_0000) | 0;
      // Agents change their minds at times of their own.
      const time = age / period + Math.abs(noise(own));
      const key = (own + 3 * Math.floor(time)) | 0;
      const t = time - Math.floor(time);
      whim.set(noise(key + 1), noise(key + 2), noise(key + 3));
      whim.between(whim, out.set(noise(key + 4), noise(key + 5), noise(key + 6)), t * t * (3 - 2 * t));
      agent.head(out.along(out.copy(agent.velocity).normalize(), whim, strength), maxSpeed, out);
    };
  },
};
