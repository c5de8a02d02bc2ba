import { times } from "@trunnion/scenes";
import { type BenchBody, body, box, type Course, gridCell, ground, scene } from "./build.js";
import { stayedPut } from "./checks.js";

const CUBE = box(0.5);
const BASE = 10;
const SPACING = 14;

const check: Course["check"] = (simulation, made) => [stayedPut(simulation, made, 0.5)];

/** One square pyramid of 18 layers: 2,109 boxes of 1 m, each resting on four. */
export const pyramid: Course = {
  generate(scale) {
    const layers = Math.max(2, Math.round(18 * Math.cbrt(scale)));
    const layer = (level: number): BenchBody[] =>
      times((layers - level) ** 2, (index) => {
        const [x, z] = gridCell(index, layers - level, 1.25);
        return body(CUBE, [x, 0.5 + level, z]);
      });
    return scene([ground(2 * layers), ...times(layers, layer).flat()]);
  },
  check,
};

function flatPyramid([x, z]: [number, number]): BenchBody[] {
  const row = (level: number): BenchBody[] =>
    times(BASE - level, (place) => body(CUBE, [x + (place - (BASE - level - 1) / 2) * 1.125, 0.5 + level, z]));
  return times(BASE, row).flat();
}

/** 55 flat pyramids of 55 boxes: 3,025 boxes in separate islands. */
export const manyPyramids: Course = {
  generate(scale) {
    const count = Math.max(1, Math.round(55 * scale));
    const side = Math.ceil(Math.sqrt(count));
    const pyramids = times(count, (index) => flatPyramid(gridCell(index, side, SPACING)));
    return scene([ground((side * SPACING) / 2), ...pyramids.flat()]);
  },
  check,
};
