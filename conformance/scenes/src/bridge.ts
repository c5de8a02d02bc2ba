import { atan2, type BodyDescription, type JointDescription, type Vec3, vec3 } from "@trunnion/core";
import { box, type Example, ground, times, turnZ } from "./parts.js";

const PLANKS = 20;
const SPAN = 10;
const HEIGHT = 4;
/** A straight chain would need an infinite tension to hold its own weight. */
const SAG = 1;

/** On a parabola, which is close to how the chain hangs. */
function hingeAt(index: number): Vec3 {
  const along = (2 * index) / PLANKS - 1;
  return [(along * SPAN) / 2, HEIGHT - SAG * (1 - along * along), 0];
}

function plank(index: number): BodyDescription {
  const chord = vec3.sub(hingeAt(index + 1), hingeAt(index));
  return {
    name: `plank-${index}`,
    position: vec3.addScaled(hingeAt(index), chord, 0.5),
    rotation: turnZ(atan2(chord[1], chord[0])),
    colliders: [box([0.48 * vec3.length(chord), 0.05, 1], { density: 600, friction: 0.8 })],
  };
}

function hinge(index: number): JointDescription {
  const side = (plank: number): string => (plank < 0 || plank === PLANKS ? "ground" : `plank-${plank}`);
  return { type: "revolute", a: side(index - 1), b: side(index), anchor: hingeAt(index), axis: [0, 0, 1] };
}

export const bridge: Example = {
  name: "bridge",
  description: "A crate lands on a chain of twenty hinged planks, whose joints should not stretch.",
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "crate", position: [0, HEIGHT, 0], mass: 300, colliders: [box([0.4, 0.4, 0.4], { friction: 0.8 })] },
      ...times(PLANKS, plank),
    ],
    joints: times(PLANKS + 1, hinge),
  }),
};
