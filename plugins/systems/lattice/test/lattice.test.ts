import { createWorld, loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { along, error, floored, gap, mean, pointOf, run, times } from "../../../kits/points/test/support.js";

const G = 9.81;
const lattice = (world, fields) => world.addObject({ type: "lattice", ...fields });
const node = (position, mass = 1, pinned = false) => ({ position, mass, pinned });
const ball = (radius: number) => [{ shape: { type: "sphere", radius } }];

/** A node of 60 kg on three beams. */
function tripod(beam = {}, place = (position) => position) {
  const pins = [
    [0, 3, 0],
    [0, 0, 3],
    [0, 0, -3],
  ];
  return {
    nodes: [...pins.map((position) => node(place(position), 1, true)), node(place([4, 0, 0]), 60)],
    beams: times(3, (a) => ({ a, b: 3, stiffness: 1e6, ...beam })),
  };
}

/** Takes gravity from one multiple of g to another. */
function ramp(world, from: number, to: number, steps: number, down = [0, -1, 0]) {
  for (let step = 1; step <= steps; step++) {
    world.configure({ gravity: vec3.scale(down, G * (from + ((to - from) * step) / steps)) });
    world.step();
  }
}

/** A node on one beam under a pin. */
const hanger = (beam, mass = 1) => ({
  nodes: [node([0, 0, 0], 1, true), node([0, -1, 0], mass)],
  beams: [{ a: 0, b: 1, ...beam }],
});

/** A cube on a corner at `at`, with a beam between every two of its corners. */
function cube(at: number[], side: number, beam = {}, first = 0) {
  const corners = times(8, (i) => at.map((x, axis) => x + side * ((i >> axis) & 1)));
  return {
    nodes: corners.map((position) => node(position)),
    beams: times(8, (a) => times(a, (b) => ({ a: first + a, b: first + b, ...beam }))).flat(),
  };
}

describe.each([undefined, 20])("a tripod, in %s substeps", (substeps) => {
  test.each([0, 1e6])("has the forces of the method of joints, turned and %d m from the origin", (distance) => {
    const turn = quat.fromAxisAngle([0.6, 0, 0.8], distance);
    const down = quat.rotate(turn, [0, -1, 0]);
    const world = createWorld();
    const parts = tripod({}, (position) => quat.rotate(turn, position).map((x) => x + distance));
    const frame = lattice(world, { ...parts, substeps });
    ramp(world, 0, 1, 120, down);
    run(world, 60);
    for (const [beam, force] of [981, -490.5, -490.5].entries()) {
      expect(error(frame.forces[beam], force)).toBeLessThan(0.01);
    }
    const sunk = vec3.dot(vec3.sub(pointOf(frame.positions, 3), parts.nodes[3].position), down);
    expect(error(sunk, 0.00245)).toBeLessThan(0.03);
  });

  test.each([
    [1.94, false],
    [2.06, true],
  ])("that has borne %d g keeps a stretch: %s", (most, keeps) => {
    const world = createWorld();
    const frame = lattice(world, { ...tripod({ yield: 1962 }), substeps });
    ramp(world, 0, most, 150);
    ramp(world, most, 0, 150);
    run(world, 60);
    expect(gap(pointOf(frame.positions, 3), [0, 3, 0]) > 5.0001).toBe(keeps);
    expect(frame.beams.map(({ length }) => length !== undefined)).toEqual([keeps, false, false]);
  });

  test("breaks at 3 g, and says so once", () => {
    const world = createWorld();
    const frame = lattice(world, { ...tripod({ strength: 2943 }), substeps });
    const breaks: unknown[] = [];
    world.on("beamBreak", ({ object, beam, force }) => {
      breaks.push([object, beam, force, error(world.config.gravity[1], -3 * G) < 0.03]);
    });
    ramp(world, 0, 3.1, 300);
    expect(breaks).toEqual([[frame, 0, 2943, true]]);
    expect([frame.brokenBeams, frame.forces[0]]).toEqual([[0], 0]);
  });
});

test.each([1e5, 1e8])("a long cantilever with beams of %d N/m sags as virtual work says", (stiffness) => {
  const bays = 6;
  const nodes = times(2 * bays + 2, (i) => node([i >> 1, i & 1, 0], 4, i < 2));
  const ends = times(bays, (bay) => [0, 2, 1, 3, 1, 2, 2, 3].map((i) => 2 * bay + i)).flat();
  const beams = times(4 * bays, (i) => ({ a: ends[2 * i], b: ends[2 * i + 1], stiffness }));
  const world = createWorld();
  const truss = lattice(world, { nodes, beams, damping: 20 });
  run(world, 150);
  // By sections: the bottom chord, the top chord, the diagonal and the post of a bay with n bays from its root on.
  const forces = (n) => [-n * (n + 1), n * (n - 1), 2 * n * Math.SQRT2, 1 - 2 * n].map((x) => 4 * G * x);
  const unit = (n) => [-n, n - 1, Math.SQRT2, n > 1 ? -1 : 0];
  const expected = times(bays, (bay) => forces(bays - bay)).flat();
  const virtual = times(bays, (bay) => unit(bays - bay)).flat();
  const sag = expected.reduce((sum, force, beam) => sum + (force * virtual[beam]) / stiffness, 0);
  expect(error(-truss.positions[6 * bays + 1], sag)).toBeLessThan(0.02);
  expect(gap([...truss.forces], expected) / Math.hypot(...expected)).toBeLessThan(0.02);
});

test("a spring keeps its period, and its damper takes its ratio", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const spring = lattice(world, hanger({ stiffness: 4 * Math.PI ** 2, damping: 0.5, length: 0.9 }));
  run(world, 120);
  expect(error(-spring.positions[4] - 0.9, 0.1 * Math.exp(-0.5))).toBeLessThan(0.02);
});

test("a rigid beam barely stretches, and leaves a spring at its node as soft as it is", () => {
  const world = createWorld();
  const { nodes, beams } = hanger({});
  const chain = lattice(world, {
    nodes: [...nodes, node([0, -2, 0], 10)],
    beams: [...beams, { a: 1, b: 2, stiffness: 1000 }],
    damping: 20,
  });
  run(world, 90);
  expect(-chain.positions[4] - 1).toBeLessThan(2e-6);
  expect(error(-chain.positions[7] - 2, (10 * G) / 1000)).toBeLessThan(0.001);
  expect(error(chain.forces[0], 11 * G)).toBeLessThan(0.001);
});

test("a rope lets its node fly up freely, and then bears it", () => {
  const world = createWorld();
  const swing = lattice(world, {
    ...hanger({ stiffness: 1e4, damping: 200, rope: true, strength: 1000 }),
    velocities: [0, 0, 0, 0, 3, 0],
  });
  run(world, 18);
  expect([swing.forces[0], error(swing.velocities[4] + 0.3 * G, 3) < 1e-4]).toEqual([0, true]);
  run(world, 90);
  expect(error(swing.forces[0], G)).toBeLessThan(0.01);
});

test("a plastic beam takes up a blow as its yield times the length that it gains", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const bar = lattice(world, { ...hanger({ stiffness: 1e7, yield: 100 }, 10), velocities: [0, 0, 0, 0, -4, 0] });
  run(world, 30);
  expect(error(bar.beams[0].length - 1, 80 / 100)).toBeLessThan(0.01);
});

test.each([
  [5.3, []],
  [5.7, [0]],
])("one that also has a strength hardens to it within a fifth of its length: at %d m/s %j break", (speed, broken) => {
  // It can take 0.2 m times the mean of 500 and 1000 N, which 10 kg have at 5.48 m/s.
  const world = createWorld({ gravity: [0, 0, 0] });
  lattice(world, {
    ...hanger({ stiffness: 1e7, yield: 500, strength: 1000 }, 10),
    velocities: [0, 0, 0, 0, -speed, 0],
  });
  run(world, 2);
  const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  run(copy, 20);
  expect(copy.objects[0].brokenBeams).toEqual(broken);
});

describe.each([1e5, undefined])("with beams of %s N/m", (stiffness) => {
  test.each([
    [0.4, 0],
    [0.6, 0.5 * G * (Math.sin(0.6) - 0.5 * Math.cos(0.6))],
  ])("a cube on a slope of %d rad slides as Coulomb says", (angle, distance) => {
    const world = floored(0.5, { gravity: [G * Math.sin(angle), -G * Math.cos(angle), 0] });
    const crate = lattice(world, cube([0, 0.02, 0], 1, { stiffness }));
    run(world, 60);
    expect(Math.abs(mean(along(crate.positions, 0)) - 0.5 - distance)).toBeLessThan(0.003 + 0.03 * distance);
    expect(Math.abs(crate.positions[1] - 0.02)).toBeLessThan(1e-4);
  });

  test("a beam bears a tied body and its own node", () => {
    const world = createWorld();
    const body = world.addBody({ position: [4, 0, 0], mass: 50, colliders: ball(0.2) });
    const { nodes, beams } = tripod({ stiffness });
    const frame = lattice(world, {
      nodes: nodes.with(3, node([4, 0, 0], 10)),
      beams,
      ties: [{ body, points: [3] }],
      damping: 60,
    });
    run(world, 120);
    expect(error(frame.forces[0], 981)).toBeLessThan(0.01);
  });

  test.each([false, true])("a ball rests on two beams if they are solid: %s", (solid) => {
    const world = createWorld();
    const body = world.addBody({ position: [0.25, 0.251, 0], mass: 50, colliders: ball(0.25) });
    const corners = times(4, (i) => [i & 1, 0, 0.2 * (i >> 1) - 0.1]);
    const nodes = [...corners.map((at) => node(at)), ...corners.map(([x, , z]) => node([x, 1, z], 1, true))];
    const hangers = times(4, (a) => ({ a, b: a + 4, stiffness, damping: 1000 }));
    const sides = times(2, (a) => ({ a, b: a + 2, stiffness }));
    const rails = times(2, (i) => ({ a: 2 * i, b: 2 * i + 1, stiffness, solid }));
    const cradle = lattice(world, { nodes, beams: [...hangers, ...sides, ...rails] });
    run(world, 90);
    expect(body.position[1] > 0.24).toBe(solid);
    if (solid) expect(error(cradle.forces[0], G * (1 + 25 * (1 - body.position[0])))).toBeLessThan(0.03);
  });
});

test("a cube that is far too stiff for its substeps, thrown spinning at the floor, gains no energy", () => {
  const world = floored();
  const parts = cube([0, 1, 0], 1, { stiffness: 1e12 });
  const velocities = parts.nodes.flatMap(({ position: [x, y] }) => [10 * y - 15, -10 * x, 0]);
  const crate = lattice(world, { ...parts, velocities, substeps: 5 });
  const energy = () => crate.velocities.reduce((sum, v) => sum + (v * v) / 2, 8 * G * mean(along(crate.positions, 1)));
  const start = energy();
  for (let step = 0; step < 200; step++) {
    world.step();
    expect(energy()).toBeLessThan(1.001 * start);
  }
});

test("a part whose beams have all broken comes off with its share of the mesh", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const [left, right] = [cube([0, 0, 0], 1, { stiffness: 1e4 }), cube([2, 0, 0], 1, { stiffness: 1e4 }, 8)];
  const mounts = times(2, (i) => ({ a: 1 + 2 * i, b: 8 + 2 * i, stiffness: 1e4 }));
  const vertices = times(8, (i) => [i >> 1, 1.1, i & 1]).flat();
  const indices = times(3, (i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner)).flat();
  const beams = [...mounts, ...left.beams, ...right.beams];
  const car = lattice(world, { nodes: [...left.nodes, ...right.nodes], beams, mesh: { vertices, indices } });
  car.cut(0);
  expect(gap([...car.meshPositions], vertices)).toBeLessThan(1e-6);
  expect([...car.meshIndices]).toEqual(indices);

  car.cut(1);
  const move = (at) => vec3.add(quat.rotate(quat.fromAxisAngle([1, 0, 0], 2), at), [5, 0, 0]);
  car.positions = [
    ...left.nodes.map(({ position }) => position),
    ...right.nodes.map(({ position }) => move(position)),
  ].flat();
  expect([...car.pieces]).toEqual(times(16, (i) => i & 8));
  for (const { meshPositions, meshIndices, meshSources } of [car, loadScene(world.toScene()).objects[0]]) {
    for (const [corner, vertex] of meshIndices.entries()) {
      const rest = pointOf(vertices, indices[corner]);
      expect(meshSources[vertex]).toBe(indices[corner]);
      expect(gap(pointOf(meshPositions, vertex), corner < 9 ? rest : move(rest))).toBeLessThan(1e-5);
    }
  }
});

test("beams are drawn in the colour of their forces, and a node can be picked and dragged", () => {
  const world = createWorld();
  const swing = lattice(world, { ...hanger({ stiffness: 1e4, strength: 500 }), damping: 20 });
  run(world, 60);
  const [{ values, range }] = swing.draw();
  expect([error(values[1], G) < 0.01, range]).toEqual([true, [-500, 500]]);
  swing.drag(swing.pick({ origin: [0, -0.8, 1], direction: [0, 0, -1] }).index, [1, 0, 0]);
  run(world, 90);
  expect(gap(pointOf(swing.positions, 1), [1, 0, 0])).toBeLessThan(0.1);
});

test.each(
  [
    [{ nodes: [] }, "nodes"],
    [{ nodes: [node([0, 0, 0], 0)] }, "nodes[0].mass"],
    [{ beams: [{ a: 0, b: 2 }] }, "beams[0].b"],
    [{ beams: [{ a: 1, b: 1 }] }, "beams[0].b"],
    [{ beams: [{ a: 0, b: 1, stiffness: -1 }] }, "beams[0].stiffness"],
    [{ beams: [{ a: 0, b: 1, strenght: 1 }] }, "beams[0].strenght"],
    [{ beams: Array(3e6) }, "beams"],
    [{ nodes: [node([0, 0, 0]), node([1e6, 0, 0])], beams: [{ a: 0, b: 1, solid: true }] }, "radius"],
    [{ beams: [], mesh: { vertices: [0, 0, 0], indices: [0, 0, 0] } }, "mesh"],
  ].map(([fields, path]) => ({ fields, path })),
)("a bad $path is refused by name", ({ fields, path }) => {
  const world = createWorld();
  const before = world.hash();
  expect(() => lattice(world, { ...hanger({}), ...fields })).toThrow(`${path}:`);
  expect(world.hash()).toBe(before);
});
