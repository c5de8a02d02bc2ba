import { atan2, quat, sin, TrunnionError, vec3 } from "@trunnion/core";
import { readNumbers } from "./accessors.js";
import type { Container } from "./container.js";
import { type Gltf, lookUp } from "./format.js";
import type { SceneNode } from "./hierarchy.js";
import { diagonalOf, type Placement, placementOfParts, ROUNDING } from "./placement.js";

const WIDTHS = new Map([
  ["translation", 3],
  ["rotation", 4],
  ["scale", 3],
]);

interface Curve {
  readonly times: Float64Array;
  /** For a cubic spline, each key has a tangent before its value and one after. */
  readonly values: Float64Array;
  readonly width: number;
  readonly interpolation: Gltf["animations"][number]["samplers"][number]["interpolation"];
}

function slerp(from: readonly number[], to: readonly number[], share: number): number[] {
  const turn = quat.multiply(quat.inverse(from), to);
  const sine = vec3.length(turn);
  if (sine === 0) return [...from];
  const half = atan2(sine, Math.abs(turn[3]));
  const axis = vec3.scale(turn, ((turn[3] < 0 ? -1 : 1) * sin(share * half)) / sine);
  return quat.multiply(from, [...axis, sin(Math.PI / 2 - share * half)]);
}

/** By appendix C of the glTF specification. The first and last keys hold before and after. */
function sample({ times, values, width, interpolation }: Curve, time: number): number[] {
  const isCubic = interpolation === "CUBICSPLINE";
  const read = (key: number, part = 0): number[] => {
    const at = width * (isCubic ? 3 * key + 1 + part : key);
    return [...values.subarray(at, at + width)];
  };
  let [key, after] = [0, times.length];
  while (after - key > 1) {
    const middle = (key + after) >>> 1;
    if (times[middle] <= time) key = middle;
    else after = middle;
  }
  if (after === times.length || time <= times[key] || interpolation === "STEP") return read(key);
  const span = times[after] - times[key];
  const t = (time - times[key]) / span;
  const [from, to] = [read(key), read(after)];
  if (!isCubic) return width === 4 ? slerp(from, to, t) : from.map((value, k) => value + t * (to[k] - value));
  const [leaving, arriving] = [read(key, 1), read(after, -1)];
  return from.map(
    (value, k) =>
      value + t * t * (3 - 2 * t) * (to[k] - value) + span * t * (1 - t) * ((1 - t) * leaving[k] - t * arriving[k]),
  );
}

/** The curves that move a file's nodes. All its animations play at once, and of two for one property the first counts. */
export class Animation {
  private readonly curves = new Map<string, Curve>();
  /** The nodes whose scale changes. */
  readonly scaled = new Set<number>();
  /** The nodes with a curve that is not played, because it is compressed or another comes first. */
  readonly passedOver = new Set<number>();

  static async read(container: Container): Promise<Animation> {
    const animation = new Animation();
    for (const [place, { channels, samplers }] of container.json.animations.entries()) {
      for (const [number, { sampler = 0, target }] of channels.entries()) {
        const { node, path = "" } = target;
        const width = WIDTHS.get(path);
        if (node === undefined || !width) continue;
        const from = `animations[${place}].channels[${number}].sampler`;
        const { input, output, interpolation } = lookUp(samplers, sampler, from);
        const isFirst = !animation.curves.has(`${node} ${path}`);
        const times = isFirst && (await readNumbers(container, input, "SCALAR", from));
        const values = times && (await readNumbers(container, output, width === 4 ? "VEC4" : "VEC3", from));
        if (times && values) animation.add(node, path, { times, values, width, interpolation }, from);
        else animation.passedOver.add(node);
      }
    }
    return animation;
  }

  /** The time of the last key (s). */
  get duration(): number {
    return [...this.curves.values()].reduce((last, { times }) => Math.max(last, times[times.length - 1]), 0);
  }

  /** Where a node is in its parent after so many seconds. */
  local({ index, local }: SceneNode, time: number): Placement {
    const [position, rotation, scale] = [...WIDTHS.keys()].map((path) => {
      const curve = this.curves.get(`${index} ${path}`);
      return curve && sample(curve, time);
    });
    if (!position && !rotation && !scale) return local;
    return placementOfParts(
      vec3.read(position ?? local.position),
      rotation?.some(Boolean) ? quat.unit(rotation) : local.rotation,
      vec3.read(scale ?? diagonalOf(local.stretch)),
    );
  }

  private add(node: number, path: string, curve: Curve, from: string): void {
    const { times, values, width, interpolation } = curve;
    const expected = width * times.length * (interpolation === "CUBICSPLINE" ? 3 : 1);
    if (times.length === 0 || values.length !== expected) {
      throw new TrunnionError("invalid-file", from, `has ${times.length} times and ${values.length / width} values`);
    }
    if (times.some((time, key) => time < times[key - 1])) {
      throw new TrunnionError("invalid-file", from, "has times that are out of order");
    }
    this.curves.set(`${node} ${path}`, curve);
    if (path !== "scale") return;
    const first = sample(curve, 0);
    const differs = (time: number): boolean =>
      vec3.length(vec3.sub(sample(curve, time), first)) > ROUNDING * vec3.length(first);
    if (times.some(differs)) this.scaled.add(node);
  }
}
