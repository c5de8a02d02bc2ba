// An outside plugin for the playground to load: semi-implicit Euler, with a switch that turns forces round.
import { defineIntegrator } from "trunnion/core";

export default defineIntegrator({
  name: "buoyant",
  options: { rises: { default: false, description: "Whether things fall upwards." } },
  useFactory: (_, { rises }) => ({
    advance(motion, h) {
      const { position, velocity } = motion;
      const acceleration = new Float64Array(position.length);
      motion.accelerate(acceleration);
      for (let i = 0; i < position.length; i++) {
        velocity[i] += (rises ? -h : h) * acceleration[i];
        position[i] += h * velocity[i];
      }
    },
  }),
});
