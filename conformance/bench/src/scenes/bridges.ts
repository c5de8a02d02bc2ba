import { body, box, type Course, fixed, scene } from "./build.js";
import { jointsHold } from "./checks.js";
import { Z } from "./geometry.js";

const PLANK = box(0.22, 0.06, 0.6);
const CRATE = box(0.2);
const PLANKS = 30;
const PITCH = 0.5;

/** 60 bridges of 30 hinged planks, with five crates on each. */
export const bridges: Course = {
  generate(scale) {
    const { bodies, joints } = scene([]);
    for (let bridge = 0; bridge < 60 * scale; bridge++) {
      const z = 2 * bridge;
      for (let plank = 0; plank <= PLANKS; plank++) {
        const [x, a, b] = [PITCH * plank, `${bridge},${plank - 1}`, `${bridge},${plank}`];
        bodies.push((plank % PLANKS === 0 ? fixed : body)(PLANK, [x, 0, z], { name: b }));
        if (plank > 0) joints.push({ type: "revolute", a, b, anchor: [x - PITCH / 2, 0, z], axis: Z, limits: [-1, 1] });
        if (plank % 6 === 3) bodies.push(body(CRATE, [x, 0.4, z]));
      }
    }
    return scene(bodies, { joints });
  },
  check: (simulation, made) => [jointsHold(simulation, made, PITCH / 2)],
};
