import { type BodyDescription, cos, sin } from "@trunnion/core";
import { type Example, ground, standing, times, turnZ } from "./parts.js";

const STONES = 21;
const RADIUS = 5;
/** A semicircular arch falls below 0.1075 of its radius (Milankovitch 1907). */
const THICKNESS = 0.2 * RADIUS;
const HALF_DEPTH = 0.75;
const HALF_ANGLE = Math.PI / STONES / 2;

/** Every stone is the keystone, turned about the middle of the arch. */
function stone(index: number): BodyDescription {
  const angle = (STONES - 1 - 2 * index) * HALF_ANGLE;
  const points = times(8, (corner) => {
    const radius = RADIUS + (corner & 1 ? THICKNESS : -THICKNESS) / 2;
    const side = corner & 2 ? 1 : -1;
    return [side * radius * sin(HALF_ANGLE), radius * cos(HALF_ANGLE) - RADIUS, corner & 4 ? HALF_DEPTH : -HALF_DEPTH];
  });
  return {
    name: `stone-${index}`,
    position: [0 - RADIUS * sin(angle), RADIUS * cos(angle), 0],
    rotation: turnZ(angle),
    colliders: [{ shape: { type: "hull", points }, density: 2400, friction: 0.8 }],
  };
}

export const arch: Example = standing({
  name: "arch",
  description: "21 stones with no mortar hold each other up, if the solver carries the thrust down to the ground.",
  scene: () => ({ version: 1, bodies: [ground(), ...times(STONES, stone)] }),
});
