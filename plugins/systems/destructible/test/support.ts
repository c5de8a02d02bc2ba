import { createWorld } from "trunnion";
import { quat, tensor, vec3 } from "trunnion/core";

export { box, sum, torus } from "../../../kits/fracture/test/support.js";

export const run = (world, steps) => {
  for (let step = 0; step < steps; step++) world.step();
};

export const gap = (a, b) => vec3.length(vec3.sub(a, b));
export const centerOf = (body) => vec3.add(body.position, quat.rotate(body.rotation, body.centerOfMass));
export const floor = { type: "static", colliders: [{ shape: { type: "plane" } }] };
export const ball = (radius, density, position, velocity) => ({
  ...{ position, velocity, ccd: true },
  colliders: [{ shape: { type: "sphere", radius }, density }],
});

/** Angular momentum is about the origin. */
export function totalsOf(bodies) {
  const totals = { mass: 0, center: [0, 0, 0], momentum: [0, 0, 0], angular: [0, 0, 0], energy: 0 };
  for (const body of bodies.filter(({ type }) => type === "dynamic")) {
    const { mass, velocity, angularVelocity } = body;
    const spin = tensor.apply(tensor.rotate(body.inertia, body.rotation), angularVelocity);
    totals.mass += mass;
    totals.center = vec3.addScaled(totals.center, vec3.sub(centerOf(body), totals.center), mass / totals.mass);
    totals.momentum = vec3.addScaled(totals.momentum, velocity, mass);
    totals.angular = vec3.addScaled(vec3.add(totals.angular, spin), vec3.cross(centerOf(body), velocity), mass);
    totals.energy += (mass * vec3.dot(velocity, velocity) + vec3.dot(spin, angularVelocity)) / 2;
  }
  return totals;
}

/** A world with one destructible, and a list of its events. */
export function setUp(bodyFields, fields = {}, config = {}) {
  const world = createWorld(config);
  const body = world.addBody(bodyFields);
  const object = world.addObject({ type: "destructible", name: "thing", body, ...fields });
  const events = [];
  for (const type of ["crack", "fracture", "debris"]) world.on(type, (event) => events.push({ type, ...event }));
  return { world, body, object, events };
}
