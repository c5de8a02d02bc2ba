import { vec3 } from "@trunnion/core";
import { times } from "@trunnion/scenes";
import { body, box, type Course, gridCell, ground, scene, sphere } from "./build.js";
import { aboveFloor, movers, none, stayedPut } from "./checks.js";

const SPACING = 2.5;
const SPEED = 3;
const RADIUS = 0.4;

/** 20,000 boxes in towers of two with sleep on, and 100 balls that keep rolling along the streets. */
export const sleepingCity: Course = {
  // Long enough for every peer to put the towers to sleep.
  warmup: 150,
  steps: 240,
  generate(scale) {
    const side = Math.max(2, Math.round(100 * Math.sqrt(scale)));
    const towers = times(side * side, (index) => {
      const [x, z] = gridCell(index, side, SPACING);
      return [0.5, 1.5].map((y) => body(box(0.5), [x, y, z]));
    });
    const balls = times(side, (street) =>
      body(sphere(RADIUS), [gridCell(street, side, SPACING)[0] + SPACING / 2, RADIUS, -10], {
        velocity: [0, 0, SPEED],
        angularVelocity: [SPEED / RADIUS, 0, 0],
      }),
    );
    return scene([ground((side * SPACING) / 2 + 20), ...towers.flat(), ...balls], { sleep: true });
  },
  check(simulation, made) {
    const slow = movers(simulation, made).filter(
      (ball) => ball.start.velocity && vec3.length(ball.velocity) < SPEED / 2,
    );
    return [aboveFloor(simulation, made), stayedPut(simulation, made, 0.1), none("balls below half their speed", slow)];
  },
};
