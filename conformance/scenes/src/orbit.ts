import { cos, sin } from "@trunnion/core";
import { type Example, sphere } from "./parts.js";

const PERIOD = 5;
const SEMI_MAJOR_AXIS = 4;
const ECCENTRICITY = 0.5;

const MEAN_SPEED = (2 * Math.PI * SEMI_MAJOR_AXIS) / PERIOD;
/** By Kepler's third law (m³/s²). */
const STRENGTH = MEAN_SPEED * MEAN_SPEED * SEMI_MAJOR_AXIS;
/** At the nearest point, by the vis-viva equation. */
const SPEED = MEAN_SPEED * Math.sqrt((1 + ECCENTRICITY) / (1 - ECCENTRICITY));

/** Solves Kepler's equation, `mean = E - e sin E`, by Newton's method. */
function eccentricAnomaly(mean: number): number {
  let anomaly = mean;
  for (let round = 0; round < 10; round++) {
    anomaly -= (anomaly - ECCENTRICITY * sin(anomaly) - mean) / (1 - ECCENTRICITY * cos(anomaly));
  }
  return anomaly;
}

export const orbit: Example = {
  name: "orbit",
  description: "A planet on an ellipse is back at (2, 0, 0) every 5 s, as nearly as the integrator allows.",
  scene: () => ({
    version: 1,
    gravity: [0, 0, 0],
    bodies: [
      { name: "sun", type: "static", colliders: [sphere(0.5)] },
      {
        name: "planet",
        position: [SEMI_MAJOR_AXIS * (1 - ECCENTRICITY), 0, 0],
        velocity: [0, 0, -SPEED],
        colliders: [sphere(0.15)],
      },
    ],
    objects: [{ type: "field", kind: "attractor", position: [0, 0, 0], strength: STRENGTH }],
  }),
  exact(time) {
    const anomaly = eccentricAnomaly((2 * Math.PI * time) / PERIOD);
    const semiMinorAxis = SEMI_MAJOR_AXIS * Math.sqrt(1 - ECCENTRICITY * ECCENTRICITY);
    return {
      planet: { position: [SEMI_MAJOR_AXIS * (cos(anomaly) - ECCENTRICITY), 0, -semiMinorAxis * sin(anomaly)] },
    };
  },
};
