import { createWorld } from "trunnion";
import { writePlot } from "./plot.js";

const [G, MASS, RADIUS, DRAG, AIR] = [9.81, 0.001, 0.01, 0.47, 1.2];

const world = createWorld();
world.addObject({ type: "field", kind: "wind", velocity: [0, 0, 0], density: AIR });
const drop = world.addObject({
  type: "emitter",
  positions: [0, 0, 0],
  mass: MASS,
  radius: RADIUS,
  dragCoefficient: DRAG,
});
const fall = Array.from({ length: 240 }, () => {
  world.step();
  return [world.time, -drop.velocities[1]];
});
const terminal = Math.sqrt((2 * MASS * G) / (AIR * DRAG * Math.PI * RADIUS ** 2));
writePlot("emitter-fall", {
  x: "time (s)",
  y: "speed (m/s)",
  series: [
    { label: "a particle in still air", points: fall },
    {
      label: "v tanh(g t / v)",
      points: fall.map(([t]) => [t, terminal * Math.tanh((G * t) / terminal)]),
      style: "dashes",
    },
  ],
});
