import type { Vec3 } from "@trunnion/core";
import { body, type Course, fixed, scene, sphere } from "./build.js";
import { jointsHold } from "./checks.js";

const SPACING = 0.5;
const KNOT = sphere(0.2);

/** A 50 by 50 net of spheres with 4,851 spherical joints, hanging from its static top row and pushed sideways. */
export const jointNet: Course = {
  generate(scale) {
    const side = Math.max(2, Math.round(50 * Math.sqrt(scale)));
    const at = (row: number, column: number): Vec3 => [(column - side / 2) * SPACING, (side - row) * SPACING, 0];
    const { bodies, joints } = scene([]);
    for (let column = 0; column < side; column++) bodies.push(fixed(KNOT, at(0, column), { name: `0,${column}` }));
    for (let row = 1; row < side; row++) {
      for (let column = 0; column < side; column++) {
        const b = `${row},${column}`;
        bodies.push(body(KNOT, at(row, column), { name: b, velocity: [0, 0, (2 * row * column) / side ** 2] }));
        joints.push({ type: "spherical", a: `${row - 1},${column}`, b, anchor: at(row - 0.5, column) });
        if (column > 0) joints.push({ type: "spherical", a: `${row},${column - 1}`, b, anchor: at(row, column - 0.5) });
      }
    }
    return scene(bodies, { joints });
  },
  check: (simulation, made) => [jointsHold(simulation, made, SPACING / 2)],
};
