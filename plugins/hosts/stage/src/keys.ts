import type { Keyframe, KeyValue } from "./input/description.js";
import { slerp } from "./pose.js";

/** At least one key, in order of frame. Before the first and after the last, the value stands. */
export type Track = readonly Required<Keyframe>[];
export type Tracks = Readonly<Record<string, Track>>;

export const constant = (value: KeyValue): Track => [{ frame: 0, value, ease: "linear" }];

export const isSame = (a: KeyValue, b: KeyValue): boolean =>
  typeof a === "object" && typeof b === "object" ? a.every((component, at) => component === b[at]) : a === b;

export const varies = (track: Track): boolean => track.some(({ value }) => !isSame(value, track[0].value));

const jumps = ({ ease, value }: Track[number]): boolean => ease === "step" || typeof value === "boolean";

/** The value at a frame, which may be fractional. Four numbers are a rotation. */
export function valueAt<Value extends KeyValue>(track: Track, frame: number): Value {
  let [low, high] = [0, track.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (track[middle].frame <= frame) low = middle;
    else high = middle;
  }
  const [key, next] = [track[low], track[high]];
  if (!next || frame <= key.frame || jumps(key) || isSame(key.value, next.value)) return key.value as Value;
  const t = (frame - key.frame) / (next.frame - key.frame);
  const share = key.ease === "smooth" ? t * t * (3 - 2 * t) : t;
  const mix = (from: number, to: number): number => from + share * (to - from);
  if (typeof key.value === "number") return mix(key.value, next.value as number) as Value;
  const [from, to] = [key.value, next.value] as number[][];
  return (from.length === 4
    ? slerp(from, to, share)
    : from.map((start, at) => mix(start, to[at]))) as KeyValue as Value;
}

/** The first whole frame by which a track has left the value of its key at `place`. */
function leaves(track: Track, place: number): number {
  const next = track.findIndex(({ value }, at) => at > place && !isSame(value, track[place].value));
  if (next < 0) return Infinity;
  return jumps(track[next - 1]) ? Math.ceil(track[next].frame) : Math.floor(track[next - 1].frame) + 1;
}

/** The first whole frame by which two tracks may have differed. Before it they give the same bits. */
export function firstDifference(a: Track, b: Track): number {
  const agree = (at: number): boolean =>
    a[at].frame === b[at].frame && isSame(a[at].value, b[at].value) && a[at - 1]?.ease === b[at - 1]?.ease;
  let shared = 0;
  while (shared < Math.min(a.length, b.length) && agree(shared)) shared++;
  if (shared === 0 && !isSame(a[0].value, b[0].value)) return 0;
  const last = Math.max(shared - 1, 0);
  return Math.max(0, Math.min(leaves(a, last), leaves(b, last)));
}
