import { addScaled, defineIntegrator, SCRATCH } from "trunnion/core";

// Ralston's method (1962): of the Runge-Kutta methods with two stages, the one with the least bound on its error.
export default defineIntegrator({
  name: "PLUGIN_NAME",
  description: "Ralston's Runge-Kutta method of order 2.",
  apiVersion: 1,
  // The suite measures each claim, and fails a false one.
  claims: { order: 2 },

  useFactory(services) {
    const scratch = services.resolve(SCRATCH);
    return {
      // One instance moves bodies, particles and flocks in turn, so it may remember nothing between calls.
      advance(motion, h) {
        const { position, velocity } = motion;
        const first = scratch.float64("first", position.length);
        const second = scratch.float64("second", position.length);

        // A trial state, two thirds of the way. `accelerate` looks at whatever the motion's arrays hold.
        motion.accelerate(first);
        addScaled(position, velocity, (2 / 3) * h);
        addScaled(velocity, first, (2 / 3) * h);
        motion.accelerate(second);

        // From there to where 1/4 of the first rates and 3/4 of the second lead.
        for (let i = 0; i < position.length; i++) {
          const start = velocity[i] - (2 / 3) * h * first[i];
          position[i] += h * (start / 3 + (h / 2) * first[i]);
          velocity[i] = start + h * (first[i] / 4 + (3 / 4) * second[i]);
        }
      },
    };
  },
});
