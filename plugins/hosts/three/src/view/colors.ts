import type { Drawing, Entry } from "@trunnion/core";
import { Color } from "three";

const colors = (...hexes: number[]): Color[] => hexes.map((hex) => new Color(hex));

/** Seven, as a prime count seldom falls in step with the rows of a stack. */
const PALETTE = colors(0xf2704f, 0xf6b93b, 0x3fbfa8, 0x4c9be8, 0xf08fa8, 0x9b84ec, 0xf3e9d2);
const RISING = colors(0x2360d8, 0x2bb1ea, 0x8ce6d0, 0xffe07a, 0xff6f3c);
const SIGNED = colors(0x2a6df4, 0x7fb6f5, 0xe8e6e1, 0xf79a6b, 0xe8322b);

export const [GROUND, FIXTURE, KINEMATIC, ASLEEP, TRIGGER] = colors(0x76808f, 0xa7b0bd, 0xd9dee6, 0x596277, 0x7be39a);

export const paletteColor = (index: number): Color => PALETTE[index % PALETTE.length];

/** What an entry's `extras` say of its look, and so far as they say nothing, what `inherited` does. */
export interface Look {
  readonly color?: number;
  readonly opacity?: number;
}

export function lookOf(entry: Entry | undefined, inherited: Look = {}): Look {
  if (!entry?.extras) return inherited;
  const { color, opacity } = entry.extras as Record<string, unknown>;
  const isHex = typeof color === "string" && /^#[\da-f]{6}$/i.test(color);
  return {
    color: isHex ? Number.parseInt(color.slice(1), 16) : inherited.color,
    opacity: typeof opacity === "number" ? opacity : inherited.opacity,
  };
}

function rangeOf(values: ArrayLike<number>): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (values[at] < least) least = values[at];
    if (values[at] > greatest) greatest = values[at];
  }
  return [least, greatest];
}

/** Gives the colour of a vertex, in `out`. */
export type Painter = (vertex: number, out: Color) => Color;

export function painterOf({ values, range, color }: Drawing, fallback: Color): Painter {
  if (values) {
    const [low, high] = range ?? rangeOf(values);
    const scale = range && low === -high ? SIGNED : RISING;
    return (vertex, out) => {
      const place = Math.min(Math.max((values[vertex] - low) / (high - low) || 0, 0), 1) * (scale.length - 1);
      const below = Math.min(Math.floor(place), scale.length - 2);
      return out.lerpColors(scale[below], scale[below + 1], place - below);
    };
  }
  if (typeof color === "object") return (vertex, out) => out.setHex(color[vertex]);
  const only = color === undefined ? fallback : new Color(color);
  return (_, out) => out.copy(only);
}
