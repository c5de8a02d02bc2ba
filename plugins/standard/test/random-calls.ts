import fc from "fast-check";
import { loadScene, TrunnionError } from "trunnion";
import { expect } from "vitest";
import { crashScene } from "./crash-scene.js";
import { box, capsule, cylinder, flatMesh, hullCube, PRESETS, sphere } from "./support.js";

const TETRAHEDRON = {
  type: "mesh",
  vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
  indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
};
const HILLS = { type: "heightfield", rows: 2, columns: 3, heights: [0, 1, 0, 0.5, 0, 0], cellSize: [2, 2] };
const SHAPES = [sphere(0.4), box(0.3, 0.2, 0.5), capsule(0.2, 0.3), cylinder(0.3, 0.2), hullCube(0.3), TETRAHEDRON];
SHAPES.push({ type: "cone", radius: 0.3, halfHeight: 0.4 }, { type: "plane" }, flatMesh(2, 1), HILLS);
const JUNK = [
  NaN,
  Infinity,
  -1,
  0,
  null,
  "x",
  [],
  [1, 2],
  [0, NaN, 0],
  [0, 0, 0, 0],
  {},
  true,
  1e300,
  [1e30, 0, 0],
  1e-12,
];

/** Random calls on a world, drawn from a stream of numbers. One value in fifteen is junk. */
function callsOn(world, draw) {
  const pick = (list) => list[draw(list.length)];
  const or = (value) => (draw(15) === 0 ? pick(JUNK) : value);
  const number = (size = 1) => or((size * (1 + draw(100))) / 100);
  const vector = (size = 3) => or([0, 1, 2].map(() => (size * (draw(201) - 100)) / 100));
  const rotation = () => or([draw(5) - 2, draw(5) - 2, draw(5) - 2, 1]);
  const flag = () => or(draw(2) === 0);
  const gone = { bodies: [], joints: [], objects: [] };
  const snapshots = [];
  const any = (kind) => pick(draw(12) === 0 ? gone[kind] : world[kind]);
  const body = () => any("bodies");
  const motor = () =>
    pick([
      { velocity: number(5), maxForce: number(500) },
      { target: number(), stiffness: number(1e4), damping: number(50) },
    ]);
  const colliderFields = {
    shape: () => or(pick(SHAPES)),
    position: () => vector(0.5),
    rotation,
    scale: () => pick([number(2), vector(2)]),
    density: () => number(2000),
    friction: number,
    restitution: number,
    rollingFriction: () => number(0.1),
    trigger: flag,
    mask: () => or(draw(4)),
  };
  const bodyFields = {
    type: () => or(pick(["dynamic", "dynamic", "static", "kinematic"])),
    position: vector,
    rotation,
    velocity: () => vector(pick([3, 200])),
    angularVelocity: () => vector(20),
    linearDamping: () => number(5),
    mass: () => number(100),
    centerOfMass: () => vector(0.2),
    lock: () => or({ translation: [flag(), false, flag()], rotation: [flag(), flag(), false] }),
    enabled: flag,
    ccd: flag,
  };
  const some = (fields) =>
    Object.fromEntries(Object.entries(fields).flatMap(([key, make]) => (draw(5) ? [] : [[key, make()]])));
  const collider = () => ({ shape: pick(SHAPES), ...some(colliderFields) });
  const assign = (handle, fields) => {
    const [key, make] = pick(Object.entries(fields));
    if (handle && key in handle) handle[key] = make();
  };
  const joint = () =>
    pick([
      () => ({ type: pick(["spherical", "weld"]), anchor: vector() }),
      () => ({
        type: pick(["revolute", "prismatic"]),
        anchor: vector(),
        axis: vector(),
        limits: [-1, number()],
        motor: motor(),
      }),
      () => ({ type: pick(["distance", "rope"]), anchorA: vector(), anchorB: vector() }),
      () => ({ type: "cone-twist", anchor: vector(), axis: vector(), swing: number(), twist: [-0.5, 0.5] }),
      () => ({
        type: "generic",
        anchor: vector(),
        linear: ["locked", "free", { limits: [0, 1] }],
        angular: ["free", "locked", "free"],
      }),
    ])();
  const remove = (method, kind) => {
    const entry = any(kind);
    world[method](entry);
    gone[kind].push(entry);
  };
  return [
    () =>
      world.addBody({ position: vector(), ...some(bodyFields), colliders: [collider(), collider()].slice(draw(3)) }),
    () => assign(body(), bodyFields),
    () => assign(body(), bodyFields),
    () => assign(body()?.colliders[0], colliderFields),
    () => body()?.addCollider(collider()),
    () => body()?.removeCollider(body()?.colliders[0]),
    () => body()?.[pick(["applyForce", "applyImpulse"])](vector(500), vector()),
    () => body()?.moveTo(vector(), rotation()),
    () => remove("removeBody", "bodies"),
    () => world.addJoint({ ...joint(), a: draw(4) ? body() : undefined, b: body(), breakForce: number(1e6) }),
    () => world.addJoint({ type: "gear", jointA: any("joints"), jointB: any("joints"), ratio: number(3) }),
    () => assign(any("joints"), { motor, limits: () => [-1, number()], anchor: vector, axis: vector, collide: flag }),
    () => any("joints")?.applyEffort(number(50)),
    () => remove("removeJoint", "joints"),
    () =>
      world.addObject({
        type: "spring",
        a: body(),
        b: body(),
        anchorA: vector(),
        anchorB: vector(),
        stiffness: number(500),
      }),
    () => world.addObject({ type: "field", kind: "attractor", position: vector(), strength: number(20) }),
    () => assign(any("objects"), { stiffness: () => number(500), b: body, strength: number }),
    () => remove("removeObject", "objects"),
    () => world.raycastAll({ origin: vector(), direction: vector(), maxDistance: number(20) }),
    () => world.sweep({ shape: or(pick(SHAPES)), position: vector(), rotation: rotation(), direction: vector() }),
    () => world.overlap({ shape: or(pick(SHAPES)), position: vector() }),
    () => world.applyRadialImpulse({ position: vector(), radius: number(5), impulse: number(300), shield: flag() }),
    () => world.contacts(),
    () => loadScene(JSON.parse(JSON.stringify(world.toScene()))),
    () =>
      world.configure(
        pick([
          { preset: or(pick(PRESETS)) },
          { sleep: flag() },
          { gravity: vector(10) },
          { broadPhase: or("brute-force") },
        ]),
      ),
    () => snapshots.push(world.snapshot({ shapes: draw(2) === 0 })),
    () => world.restore(or(pick(snapshots.length > 0 ? snapshots : JUNK))),
  ];
}

function play(seed) {
  let state = seed;
  const draw = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 0x1_0000_0000) * count);
  };
  const world = loadScene(crashScene(), { preset: PRESETS[draw(PRESETS.length)] });
  const calls = callsOn(world, draw);
  function attempt() {
    const hash = world.hash();
    const call = calls[draw(calls.length)];
    try {
      call();
    } catch (error) {
      if (!(error instanceof TrunnionError) || String(call).includes("toScene")) throw error;
      expect(world.hash(), `${call} was refused with ${error.message}`).toBe(hash);
    }
  }
  for (const type of [
    "beforeStep",
    "afterStep",
    "contactStart",
    "contactEnd",
    "triggerEnter",
    "sleep",
    "jointBreak",
    "diverged",
  ]) {
    world.on(type, () => draw(12) === 0 && attempt());
  }
  for (let round = 0; round < 120; round++) {
    attempt();
    if (draw(2) === 0) world.step();
  }
  const numbers = [
    ...world.bodies.flatMap((body) => [
      ...body.position,
      ...body.rotation,
      ...body.velocity,
      ...body.angularVelocity,
      body.mass,
    ]),
    ...world.joints.flatMap((joint) => [joint.position, ...joint.force, ...joint.torque]),
    ...world.contacts().flatMap((contact) => [...contact.force, ...contact.normal, contact.depth]),
  ];
  expect(numbers.filter((number) => !Number.isFinite(number))).toEqual([]);
  return world;
}

export function checkRandomCalls(numRuns) {
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.nat())), (seed) => {
      const world = play(seed);
      // Whatever state the calls have left, a snapshot must hold all of it.
      const copy = loadScene({ version: 1 }, world.config);
      const quiet = loadScene({ version: 1 }, world.config);
      for (const each of [copy, quiet]) each.restore(world.snapshot());
      for (let i = 0; i < 10; i++) {
        copy.restore(copy.snapshot());
        for (const each of [copy, quiet]) each.step();
      }
      expect(copy.hash()).toBe(quiet.hash());
    }),
    { seed: 5, numRuns },
  );
}
