import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { mean, times } from "../../../kits/points/test/support.js";

const [COUNT, SIDE, SPEED] = [100, 5, 0.03];

// The square is made periodic by eight copies round it. The test adds the noise and wraps the positions.
test.each([
  [0, 1],
  [2, 0.82],
  [2 * Math.PI, 0.09],
])("Vicsek's model with a noise of %d has an order of %d", (noise, expected) => {
  let state = 2024;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const agents = times(COUNT, () => ({ x: SIDE * random(), z: SIDE * random(), angle: 2 * Math.PI * random() }));
  const tiled = (read) => times(9, (tile) => agents.flatMap((agent) => read(agent, tile))).flat();
  const places = () =>
    tiled(({ x, z }, tile) => [x + SIDE * ((tile % 3) - 1), 0, z + SIDE * (Math.floor(tile / 3) - 1)]);
  const world = createWorld({ dt: 1 });
  const behaviors = [{ type: "alignment", radius: 1 }];
  const flock = world.addObject({ type: "flock", vertices: places(), behaviors, maxSpeed: SPEED, plane: [0, 1, 0] });
  const orders = times(1500, () => {
    flock.positions = places();
    flock.velocities = tiled(({ angle }) => [SPEED * Math.cos(angle), 0, SPEED * Math.sin(angle)]);
    world.step();
    const own = flock.velocities.subarray(3 * 4 * COUNT);
    for (const [i, agent] of agents.entries()) {
      agent.angle = Math.atan2(own[3 * i + 2], own[3 * i]) + noise * (random() - 0.5);
      agent.x = (agent.x + SPEED * Math.cos(agent.angle) + SIDE) % SIDE;
      agent.z = (agent.z + SPEED * Math.sin(agent.angle) + SIDE) % SIDE;
    }
    return Math.hypot(...[Math.cos, Math.sin].map((part) => mean(agents.map(({ angle }) => part(angle)))));
  });
  expect(Math.abs(mean(orders.slice(500)) - expected)).toBeLessThan(0.05);
});
