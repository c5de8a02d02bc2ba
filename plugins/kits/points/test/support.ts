import { createWorld } from "trunnion";

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));

/** A level sheet about the Y axis, with `columns` vertices along X. */
export function grid(columns: number, width: number, y = 0, rows = columns) {
  const cell = width / (columns - 1);
  const place = (i: number) => [
    ((i % columns) - (columns - 1) / 2) * cell,
    y,
    (Math.floor(i / columns) - (rows - 1) / 2) * cell,
  ];
  const corners = times((rows - 1) * (columns - 1), (i) => i + Math.floor(i / (columns - 1)));
  return {
    vertices: times(columns * rows, place).flat(),
    indices: corners.flatMap((a) => [a, a + columns, a + 1, a + 1, a + columns, a + columns + 1]),
  };
}

export function run(world, steps: number) {
  for (let i = 0; i < steps; i++) world.step();
}

export function floored(friction = 0.5, config = {}) {
  const world = createWorld(config);
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" }, friction }] });
  return world;
}

export const along = (numbers, axis: number): number[] => [...numbers].filter((_, i) => i % 3 === axis);
export const pointOf = (numbers, index: number): number[] => [...numbers.slice(3 * index, 3 * index + 3)];
export const gap = (a: number[], b: number[]) => Math.hypot(...a.map((x, i) => x - b[i]));
export const mean = (numbers: number[]) => numbers.reduce((sum, x) => sum + x) / numbers.length;
export const error = (measured: number, expected: number) => Math.abs(measured / expected - 1);
