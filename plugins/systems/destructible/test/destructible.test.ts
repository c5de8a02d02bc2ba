import { createWorld, loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { ball, box, centerOf, floor, gap, run, setUp, sum, torus, totalsOf } from "./support.js";

const WEIGHTLESS = { gravity: [0, 0, 0] };
const slab = box([1, 0.5, 0.25], { density: 2400 });
const spinning = { velocity: [3, 0, 0], angularVelocity: [1, 2, 3], colliders: [slab] };
const pane = { type: "static", position: [0, 1, 0], colliders: [box([1, 1, 0.01], { density: 2500 })] };
/** A column of ten unit cubes that stands on y = 0. */
const column = [
  { type: "static", position: [0, 5, 0], colliders: [box([0.5, 5, 0.5])] },
  { voxels: { size: 1 }, minRadius: 0.1, maxRadius: 0.1 },
] as const;

describe("a break conserves", () => {
  test.each([0, 1, 2])("what the box had, with seed %i", (seed) => {
    const { world, body, object } = setUp(spinning, { pieces: 20, seed }, WEIGHTLESS);
    expect([object.bodies, body.colliders.length]).toEqual([[body], 1]);
    object.damage([1, 0.5, 0.25], 1e6);
    expect(object.bodies).toEqual([...world.bodies]);
    expect(object.bodies.length).toBe(20);
    const { mass, center, momentum, angular, energy } = totalsOf(object.bodies);
    expect(mass).toBeCloseTo(2400, 8);
    expect(gap(center, [0, 0, 0]) + gap(momentum, [7200, 0, 0]) + gap(angular, [250, 1700, 3000])).toBeLessThan(1e-8);
    expect(energy).toBeCloseTo(10800 + 6325, 7);
    for (const piece of object.bodies) {
      expect(gap(piece.velocity, vec3.add([3, 0, 0], vec3.cross([1, 2, 3], piece.position)))).toBeLessThan(1e-12);
    }
    const hulls = object.bodies.flatMap(({ colliders }) => colliders.map(({ shape }) => ({ shape, density: 1 })));
    expect(sum(hulls, (hull) => world.addBody({ colliders: [hull] }).mass)).toBeCloseTo(1, 7);
  });

  test.each([
    ["a compound", { colliders: [slab, box([0.2, 0.5, 0.2], { position: [0.5, 1, 0], density: 300 })] }, {}],
    ["a ring", { colliders: [{ shape: torus(12, 6).shape }] }, { pieces: 6 }],
    ["a body with a given mass", { mass: 7 }, {}],
    ["voxels", {}, { voxels: { size: 0.25 } }],
  ])("the momenta of %s that is turned and far away, break after break", (_, fields, cut) => {
    const pose = { position: [300, -200, 100], rotation: [1, 2, 3, 4] };
    const { body, object } = setUp({ ...spinning, ...pose, ...fields }, cut, WEIGHTLESS);
    const before = totalsOf([body]);
    const corner = vec3.add(body.position, quat.rotate(body.rotation, [1, 0.3, 0]));
    for (const amount of [6, 40, 1e6]) {
      object.damage(corner, amount);
      const after = totalsOf(object.bodies);
      for (const key of ["center", "momentum", "angular"]) {
        expect(gap(after[key], before[key]) / vec3.length(before[key])).toBeLessThan(1e-10);
      }
      expect(after.energy / before.energy).toBeCloseTo(1, 9);
    }
    expect(object.bodies.length).toBe(object.chunks.length);
  });

  test("the angular momentum of a ball that becomes facets, and adds no energy", () => {
    const { body, object } = setUp(
      { ...spinning, colliders: [{ shape: { type: "sphere", radius: 1 } }] },
      { pieces: 5 },
    );
    const before = totalsOf([body]);
    object.damage([0, 0, 0], 1e6);
    const after = totalsOf(object.bodies);
    expect(gap(after.angular, before.angular) / vec3.length(before.angular)).toBeLessThan(1e-9);
    expect(after.energy).toBeLessThanOrEqual(before.energy);
  });

  test("momentum when a shot does it, with a crate behind", () => {
    const { world, object } = setUp({ colliders: [slab] }, {}, WEIGHTLESS);
    world.addBody({ position: [0, 0, -0.5], colliders: [box([0.25, 0.25, 0.25])] });
    world.addBody(ball(0.15, 7800, [0.1, 0.1, 1], [0, 0, -30]));
    const before = totalsOf(world.bodies);
    for (let step = 0; step < 10; step++) {
      world.step();
      const after = totalsOf(world.bodies);
      expect(gap(after.momentum, before.momentum) / vec3.length(before.momentum)).toBeLessThan(1e-4);
      expect(after.energy).toBeLessThanOrEqual(before.energy * (1 + 1e-9));
    }
    expect(object.bodies.length).toBeGreaterThan(3);
  });
});

describe.each(["game", "precise", "reference"])("under %s", (preset) => {
  test("pieces that nothing pushes stay where they are", () => {
    const { world, object } = setUp({ colliders: [slab] }, { pieces: 12 }, { ...WEIGHTLESS, preset, sleep: false });
    object.damage([0, 0, 0], 1e6);
    const places = object.bodies.map(centerOf);
    run(world, 10);
    for (const [index, piece] of object.bodies.entries())
      expect(gap(centerOf(piece), places[index])).toBeLessThan(1e-5);
  });

  test("a shot goes on through a pane, and a slow ball does not", () => {
    const { world, object, events } = setUp(pane, {}, { preset });
    const slow = world.addBody({ ...ball(0.1, 7800, [0.5, 1, 0.15], [0, 0, -1]), gravityScale: 0 });
    run(world, 6);
    expect([events, slow.position[2] > 0.1]).toEqual([[], true]);
    world.removeBody(slow);
    const shot = world.addBody(ball(0.1, 7800, [0, 1, 1], [0, 0, -40]));
    run(world, 15);
    expect(shot.position[2]).toBeLessThan(-1);
    expect(-shot.velocity[2]).toBeGreaterThan(20);
    expect(-shot.velocity[2]).toBeLessThan(40);
    expect(events[0]).toMatchObject({ type: "fracture", cause: "collision", other: shot, object });
    expect(gap(events[0].point, [0, 1, 0])).toBeLessThan(0.03);
  });
});

describe("damage", () => {
  test.each([0, 1, 2.5])("fades with the exponent %d between the radii, and accumulates", (falloff) => {
    const fields = { pieces: 40, strength: 10, minRadius: 0.3, maxRadius: 0.9, falloff };
    const { body, object } = setUp({ position: [5, 6, 7], rotation: [0, 1, 0, 1], colliders: [slab] }, fields);
    const point = [0.3, 0.1, 0];
    for (const blows of [1, 2]) {
      object.damage(vec3.add(body.position, quat.rotate(body.rotation, point)), 3);
      for (const { center, health } of object.edges) {
        const d = gap(center, point);
        expect(10 - health).toBeCloseTo(3 * blows * (d <= 0.3 ? 1 : d > 0.9 ? 0 : ((0.9 - d) / 0.6) ** falloff), 9);
      }
    }
    expect(object.bodies).toEqual([body]);
  });

  test("of a collision is its impulse over the hardness", () => {
    const { world, object } = setUp(pane, { hardness: 50, strength: 100, minRadius: 5 }, WEIGHTLESS);
    const { mass } = world.addBody(ball(0.1, 1000, [0, 1, 0.5], [0, 0, -20]));
    run(world, 10);
    expect((100 - object.edges[0].health) / ((20 * mass) / 50)).toBeCloseTo(1, 1);
  });

  test("is not done by weight", () => {
    const { world, object } = setUp({ position: [0, 0.5, 0], colliders: [slab] }, {}, { sleep: false });
    world.addBody(floor);
    world.addBody({ position: [0, 1.5, 0], colliders: [box([0.2, 0.5, 0.2], { density: 20000 })] });
    world.addBody(ball(0.1, 1000, [9, 5, 0], [30, 0, 0]));
    run(world, 60);
    expect(object.edges.every(({ health }) => health === 1)).toBe(true);
  });

  test("breaks the levels in turn, and leaves no mark under a level's threshold", () => {
    const fields = { pieces: 60, levels: [3, 10], strength: [1, 2, 3], threshold: [0, 0, 2], minRadius: 9 };
    const { object } = setUp({ colliders: [slab] }, fields);
    const counts = [0.5, 0.5, 1, 1.9, 1.9, 2, 2].map((amount) => {
      object.damage([0, 0, 0], amount);
      return object.bodies.length;
    });
    expect(counts).toEqual([1, 3, 10, 10, 10, 10, 60]);
  });

  test("of an explosion breaks a static pane, whose pieces share its one impulse", () => {
    const { world, object, events } = setUp(pane, { hardness: 1e-3 }, WEIGHTLESS);
    world.applyRadialImpulse({ position: [0, 1, 10], radius: 20, impulse: 500, falloff: "none" });
    expect(object.bodies.length).toBe(20);
    expect(gap(totalsOf(object.bodies).momentum, [0, 0, -500])).toBeLessThan(3);
    world.step();
    expect(events[0]).toMatchObject({ cause: "explosion", damage: 5e5 });
  });
});

describe("anchors", () => {
  test("hold a column until it is cut; the top falls as one body, and can break again", () => {
    const { world, body, object, events } = setUp(...column);
    object.damage([0, 3, 0], 1);
    const [, top] = object.bodies;
    expect(object.bodies.map(({ type, mass }) => [type, Math.round(mass)])).toEqual([
      ["static", 3000],
      ["dynamic", 7000],
    ]);
    expect([body.colliders.length, top.colliders.length, top.owner]).toEqual([1, 1, object]);
    world.step();
    expect(events).toMatchObject([{ type: "fracture", body, pieces: [body, top], chunks: [3, 4, 5, 6, 7, 8, 9] }]);
    expect(gap(events[0].region.min, [-0.5, 3, -0.5]) + gap(events[0].region.max, [0.5, 10, 0.5])).toBeLessThan(1e-9);
    object.damage([0, 8, 0], 1);
    object.damage([0, 0.5, 0], 1);
    expect(object.bodies.map(({ type }) => type)).toEqual(["dynamic", "dynamic", "dynamic"]);
    run(world, 30);
    expect(body.velocity[1]).toBeLessThan(-4);
  });

  test("are where they are given, or else where gravity points", () => {
    const held = (...args) => setUp(...args).object.chunks.flatMap(({ anchored }, chunk) => (anchored ? chunk : []));
    expect(held(...column, { gravity: [0, 3, 0] })).toEqual([9]);
    const anchors = [{ min: [-1, 0.2, -1], max: [1, 1.2, 1] }];
    expect(held({ ...column[0], type: "dynamic" }, { ...column[1], anchors })).toEqual([5, 6]);
  });

  test("give way to a joint, which keeps the piece that it is in", () => {
    const { world, body, object } = setUp({ ...column[0], type: "dynamic" }, column[1]);
    world.addJoint({ type: "spherical", b: body, anchor: [0, 9.9, 0] });
    object.damage([0, 8, 0], 1);
    run(world, 30);
    expect([body.mass, centerOf(body)[1]].map(Math.round)).toEqual([2000, 9]);
  });
});

test("a budget removes debris by count, size and age", () => {
  const broken = (debris) => {
    const made = setUp({ colliders: [slab] }, { debris }, WEIGHTLESS);
    made.object.damage([0, 0, 0], 1e6);
    return made;
  };
  const masses = ({ object }) => object.bodies.map(({ mass }) => mass).sort((a, b) => b - a);
  const all = masses(broken({}));
  expect(masses(broken({ count: 5 }))).toEqual(all.slice(0, 5));
  expect(masses(broken({ size: 0.35 }))).toEqual(all.filter((mass) => mass / 2400 >= 0.35 ** 3));
  const { world, object, events } = broken({ age: 0.25 });
  run(world, 14);
  expect(object.bodies.length).toBe(20);
  run(world, 1);
  expect([object.bodies, world.bodies.filter(({ enabled }) => enabled)]).toEqual([[], []]);
  expect(events.filter(({ reason }) => reason === "age").length).toBe(20);
  expect(loadScene(world.toScene()).object("thing").bodies).toEqual([]);
});

test("chunks' meshes ride on their bodies, which have the whole's material", () => {
  const colliders = [{ ...slab, friction: 0.9, group: 4 }, box([3, 3, 3], { trigger: true })];
  const { world, body, object } = setUp({ ...spinning, colliders, linearDamping: 0.2 }, {}, WEIGHTLESS);
  object.damage([1, 0, 0], 10);
  run(world, 5);
  for (const { body: carrier, offset, position, rotation, center } of object.chunks) {
    expect(gap(position, vec3.add(carrier.position, quat.rotate(rotation, offset)))).toBeLessThan(1e-12);
    const hits = world.overlap({
      shape: { type: "sphere", radius: 1e-3 },
      position: vec3.add(position, quat.rotate(rotation, center)),
    });
    expect(hits.map(({ body, collider }) => [body, collider.friction, collider.group, body.linearDamping])).toEqual([
      [carrier, 0.9, 4, 0.2],
    ]);
  }
  expect(body.colliders[0].trigger).toBe(true);
});

test("given pieces give a bare body its shape", () => {
  const pieces = [0, 1, 2].map((x) => box([0.5, 0.5, 0.5], { position: [x, 0, 0], density: 100 * (x + 1) }));
  const { body, object } = setUp({}, { pieces });
  expect([body.colliders.length, Math.round(body.mass)]).toEqual([3, 600]);
  object.damage([1, 0, 0], 1e3);
  expect(object.bodies.map(({ mass }) => Math.round(mass))).toEqual([300, 100, 200]);
});

test("half broken, it goes on from a snapshot or a scene, even with a piece removed", () => {
  const { world, object } = setUp({ ...spinning, position: [0, 2, 0] }, { pieces: 30 });
  world.addBody(floor);
  object.damage([1, 2, 0], 12);
  world.removeBody(object.bodies[1]);
  run(world, 3);
  const [restored, loaded] = [createWorld(), loadScene(JSON.parse(JSON.stringify(world.toScene())))];
  restored.restore(world.snapshot());
  expect(loaded.object("thing").edges).toEqual(object.edges);
  for (const each of [world, restored, loaded]) each.object("thing").damage([-0.5, 2, 0], 12);
  const [here, there] = [world, loaded].map((each) => each.object("thing").bodies);
  expect(there.length).toBe(here.length);
  for (const [index, piece] of here.entries()) {
    expect(gap(piece.position, there[index].position) + gap(piece.velocity, there[index].velocity)).toBeLessThan(1e-9);
  }
  for (const each of [world, restored]) run(each, 40);
  expect(restored.hash()).toBe(world.hash());
  world.removeBody(object.body);
  expect([object.removed, world.bodies.length]).toEqual([true, 1]);
});

test("it is cut anew on request until it is damaged", () => {
  const { object } = setUp({ colliders: [slab] });
  object.pieces = 7;
  object.damage([0, 0, 0], 1e6);
  expect(object.bodies.length).toBe(7);
  expect(() => Object.assign(object, { seed: 5 })).toThrow("seed: cannot be changed once");
  expect(() => object.damage([0, 0, 0], -1)).toThrow("amount");
});

test.each([
  [{ pieces: 1e6 }, "pieces"],
  [{ body: "floor" }, "body: a plane"],
  [{ body: "taken" }, "body: is destructible already"],
  [{ strength: [1, 2] }, "strength"],
  [{ minRadius: 2, maxRadius: 1 }, "maxRadius"],
  [{ anchors: [{ min: [5, 5, 5], max: [6, 6, 6] }] }, "anchors"],
  [{ state: { damage: [0], pieces: [] } }, "state.damage"],
  [
    { pieces: 1, state: { damage: [-1], pieces: [{ chunks: [1], origin: [0, 0, 0], age: 0 }] } },
    "state.pieces[0].chunks",
  ],
])("%j is refused by name, and changes nothing", (fields, message) => {
  const { world } = setUp({ name: "taken", colliders: [slab] }, { pieces: 2 });
  world.addBody({ ...floor, name: "floor" });
  const body = world.addBody({ colliders: [slab] });
  const hash = world.hash();
  expect(() => world.addObject({ type: "destructible", body, ...fields })).toThrow(message);
  expect(world.hash()).toBe(hash);
});
