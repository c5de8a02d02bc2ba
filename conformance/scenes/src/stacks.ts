import type { BodyDescription } from "@trunnion/core";
import { box, type Example, ground, standing, times } from "./parts.js";

const PYRAMID_ROWS = 20;
const STACK_HEIGHT = 10;

function cube(name: string, x: number, level: number): BodyDescription {
  return { name, position: [x, level + 0.5, 0], colliders: [box([0.5, 0.5, 0.5])] };
}

function pyramidRow(row: number): BodyDescription[] {
  const count = PYRAMID_ROWS - row;
  return times(count, (place) => cube(`cube-${row}-${place}`, place - (count - 1) / 2, row));
}

export const pyramid: Example = standing({
  name: "pyramid",
  description: "210 cubes in 20 rows. A good solver keeps them where they start.",
  scene: () => ({ version: 1, bodies: [ground(), ...times(PYRAMID_ROWS, pyramidRow).flat()] }),
});

export const stack: Example = standing({
  name: "stack",
  description: "A column of ten cubes, which sways, sinks or falls under a weak solver.",
  scene: () => ({ version: 1, bodies: [ground(), ...times(STACK_HEIGHT, (level) => cube(`cube-${level}`, 0, level))] }),
});

export const heavyBox: Example = standing({
  name: "heavy-box",
  description: "A box rests on one a hundredth of its mass, which a weak solver crushes or squeezes out.",
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "light", position: [0, 0.5, 0], mass: 10, colliders: [box([0.5, 0.5, 0.5])] },
      { name: "heavy", position: [0.1, 1.75, 0], mass: 1000, colliders: [box([0.75, 0.75, 0.75])] },
    ],
  }),
});
