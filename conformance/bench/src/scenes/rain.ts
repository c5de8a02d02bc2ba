import { times } from "@trunnion/scenes";
import { body, box, type Course, gridCell, ground, scene, sphere } from "./build.js";
import { movers, none } from "./checks.js";
import { Random } from "./random.js";

const SHAPES = [box(0.4), sphere(0.4)];
const SPACING = 3;

/** The fall of three seconds, and by how much a first-order integrator may miss it (m). */
const FALL = (9.81 * 9) / 2;
const LEEWAY = 0.5;

/** 10,000 spinning shapes fall freely, and touch nothing. */
export const rain: Course = {
  generate(scale) {
    const side = Math.ceil(32 * Math.sqrt(scale));
    const random = new Random(1);
    const falling = times(Math.ceil(10_000 * scale), (index) => {
      const [x, z] = gridCell(index, side, SPACING);
      const y = 2 * FALL + SPACING * Math.floor(index / side ** 2);
      return body(SHAPES[index % SHAPES.length], [x, y, z], { angularVelocity: random.direction() });
    });
    return scene([ground(side * SPACING), ...falling]);
  },
  check(simulation, made) {
    const astray = movers(simulation, made).filter(
      ({ position, start }) => !(Math.abs(start.position[1] - position[1] - FALL) < LEEWAY),
    );
    return [none("bodies that did not fall freely", astray)];
  },
};
