import { type BodyDescription, cos, type ShapeDescription, sin } from "@trunnion/core";
import { box, type Example, round, sphere, times, turnX } from "./parts.js";

const SAMPLES = 41;
const BODIES_ACROSS = 8;
const SPACING = 2.5;
const ROLLING = { rollingFriction: 0.05 };

/** A bumpy bowl of `samples` by `samples` heights a metre apart, whose rim is `depth` above its middle. */
export function bowl(samples: number, depth: number): ShapeDescription {
  const middle = (samples - 1) / 2;
  const heights = times(samples * samples, (index) => {
    const x = (index % samples) - middle;
    const z = Math.floor(index / samples) - middle;
    return (depth * (x * x + z * z)) / (middle * middle) + 0.3 * sin(0.7 * x) * cos(0.5 * z);
  });
  return { type: "heightfield", rows: samples, columns: samples, heights, cellSize: [1, 1] };
}

function rock(index: number): BodyDescription {
  const [row, column] = [Math.floor(index / BODIES_ACROSS), index % BODIES_ACROSS];
  const place = (count: number): number => (count - (BODIES_ACROSS - 1) / 2) * SPACING;
  const colliders = [
    sphere(0.5, ROLLING),
    box([0.5, 0.3, 0.4]),
    round("capsule", 0.3, 0.4, ROLLING),
    round("cylinder", 0.4, 0.4, ROLLING),
    round("cone", 0.5, 0.5, ROLLING),
  ];
  return {
    name: `rock-${index}`,
    position: [place(column), 5, place(row)],
    rotation: turnX(index),
    colliders: [colliders[index % colliders.length]],
  };
}

export const terrain: Example = {
  name: "terrain",
  description: "64 bodies of five shapes tumble into a valley on a heightfield, catching on none of its edges.",
  scene: () => ({
    version: 1,
    bodies: [
      { name: "valley", type: "static", colliders: [{ shape: bowl(SAMPLES, 6) }] },
      ...times(BODIES_ACROSS * BODIES_ACROSS, rock),
    ],
  }),
};
