import { quat, vec3 } from "trunnion/core";
import { describe, expect, test } from "vitest";
import {
  box,
  capsule,
  cylinder,
  fixed,
  flatMesh,
  floor,
  G,
  hullCube,
  near,
  PRESETS,
  run,
  solid,
  sphere,
  worldOf,
  ZERO,
} from "./support.js";

const WEIGHTLESS = { gravity: ZERO, sleep: false };
const cone = (radius, halfHeight) => ({ type: "cone", radius, halfHeight });

/** A block of 0.6 by 0.3 by 0.6 m that stands on y = 0, with a pyramid 0.2 m deep sunk into its top. */
const TRAY = {
  type: "mesh",
  vertices: [0, 0.3].flatMap((y) => [-0.3, y, -0.3, -0.3, y, 0.3, 0.3, y, 0.3, 0.3, y, -0.3]).concat([0, 0.1, 0]),
  indices: [0, 1, 2, 3]
    .flatMap((i) => {
      const j = (i + 1) % 4;
      return [i, j, j + 4, i, j + 4, i + 4, i + 4, j + 4, 8];
    })
    .concat([0, 2, 1, 0, 3, 2]),
};

describe.each(PRESETS)("under %s", (preset) => {
  const make = (bodies, rest = {}) => worldOf(bodies, rest, { preset });

  test("marbles roll over a flat mesh and over tiles as over a plane", () => {
    const tiles = [-1.5, -0.5, 0.5, 1.5].map((x) => fixed(undefined, box(0.5, 0.1, 3), [x, -0.1, 0]));
    for (const ground of [[fixed("mesh", flatMesh(10, 0.4), ZERO)], tiles]) {
      for (const velocity of [
        [3, 0, 0],
        [3, 0, 3],
        [3, 0, -0.7],
      ]) {
        const start = [-velocity[0] / 2, 0.15, -velocity[2] / 2];
        const angularVelocity = vec3.scale(vec3.cross([0, 1, 0], velocity), 1 / 0.15);
        const world = make([...ground, solid("marble", sphere(0.15), start, { velocity, angularVelocity })]);
        run(world, 1, () => near(world.body("marble").velocity, velocity, 0.05));
        near(world.body("marble").position, vec3.add(start, velocity), 0.01);
      }
    }
  });

  test.each([sphere(0.3), box(0.3), capsule(0.3, 0.1), cylinder(0.3, 0.3), hullCube(0.3)])(
    "twins of type $type stay where they just touch, and part gently from one place",
    (shape) => {
      const touching = make([solid("a", shape, ZERO), solid("b", shape, [0, 0, 0.6])], WEIGHTLESS);
      run(touching, 0.2);
      near(touching.body("a").position, ZERO, 0.003);
      near(touching.body("a").angularVelocity, ZERO, 0.01);

      const world = make([solid("a", shape, [4, 0, -1]), solid("b", shape, [4, 0, -1])], WEIGHTLESS);
      const [a, b] = world.bodies;
      run(world, 1, () => near(a.velocity, ZERO, 3));
      expect(vec3.length(vec3.sub(a.position, b.position))).toBeGreaterThan(0.59);
      near(vec3.add(a.position, b.position), [8, 0, -2], 0.01);
    },
  );

  test("a pipe that is dropped between two others lies still, with its axis two radii from theirs", () => {
    const rotation = quat.fromAxisAngle([0, 0, 1], Math.PI / 2);
    const rails = [-0.16, 0.16].map((z) => solid(undefined, capsule(0.1, 2), [0, 0, z], { type: "static", rotation }));
    const world = make([...rails, solid("pipe", capsule(0.1, 0.5), [0.9, 0.2, 0], { rotation })], { sleep: false });
    run(world, 1);
    near(world.body("pipe").position, [0.9, 0.12, 0], 0.005);
    near(world.body("pipe").angularVelocity, ZERO, 0.01);
  });

  test("a pipe that strikes a longer one side on stops without spin", () => {
    const pipe = solid("pipe", capsule(0.1, 0.5), [0, 0.9, 0.5], { velocity: [0, 0, -1.5] });
    const world = make([fixed("post", capsule(0.1, 2), ZERO), pipe], WEIGHTLESS);
    run(world, 0.5);
    near(world.body("pipe").velocity, ZERO, 0.05);
    near(world.body("pipe").angularVelocity, ZERO, 0.05);
  });

  test("things of 2 cm that fall by more than their size in a step land on a floor of 3 km, far from its middle", () => {
    const shapes = [sphere(0.01), box(0.01), cylinder(0.01, 0.01), hullCube(0.01)];
    const items = shapes.map((shape, i) => solid(undefined, shape, [-912.3 + i, 0.4 + 0.013 * i, 1204.9]));
    const world = make([...items, floor(1500)]);
    const bodies = world.bodies.slice(0, items.length);
    run(world, 1, () => expect(Math.min(...bodies.map(({ position }) => position[1]))).toBeGreaterThan(0));
    for (const [i, { position }] of bodies.entries()) {
      near(position[1], 0.01, 0.004);
      near(position, [items[i].position[0], 0.01, 1204.9], 0.2);
    }
  });

  test("pucks slide v² / 2μg, whatever their heading, mass and gravity", () => {
    const pucks = [
      [0, 1, 1],
      [2.36, 0.1, 1],
      [4, 900, 0.6],
    ].map(([heading, mass, gravityScale], i) => {
      const velocity = [3 * Math.cos(heading), 0, 3 * Math.sin(heading)];
      return solid(undefined, box(0.2, 0.04, 0.2), [5 * i, 0.04, 0], { velocity, mass, gravityScale });
    });
    const world = make([...pucks, floor()]);
    run(world, 1.2);
    for (const [i, { position, velocity, gravityScale }] of pucks.entries()) {
      const time = 3 / (0.5 * G * gravityScale);
      near(world.bodies[i].position, vec3.add(position, vec3.scale(velocity, time / 2)), 0.03);
    }
  });

  test("an elastic ball never rises above its drop", () => {
    const balls = [0.8, 0.83].map((drop) =>
      solid(undefined, sphere(0.1), [20 * drop, 0.1 + drop, 0], {}, { restitution: 1 }),
    );
    const world = make([...balls, floor()]);
    const peaks = [0, 0];
    run(world, 5);
    run(world, 1, () => {
      for (const i of [0, 1]) peaks[i] = Math.max(peaks[i], world.bodies[i].position[1] - 0.1);
    });
    for (const [i, drop] of [0.8, 0.83].entries()) {
      expect(peaks[i] / drop).toBeLessThan(1.02);
      expect(peaks[i] / drop).toBeGreaterThan(0.8);
    }
  });

  test("bullets that meet head on go on together, with their momentum", () => {
    const bullet = (x, speed, mass) =>
      solid(undefined, sphere(0.02), [x, 0, 0], { velocity: [speed, 0, 0], mass, ccd: true });
    const world = make([bullet(-6.3, 180, 0.01), bullet(3.1, -110, 0.03)], WEIGHTLESS);
    const [light, heavy] = world.bodies;
    run(world, 0.2, () => expect(light.position[0]).toBeLessThan(heavy.position[0]));
    for (const { velocity } of world.bodies) near(velocity, [(1.8 - 3.3) / 0.04, 0, 0], 1.5);
  });

  test("every solid comes to rest on a heightfield, a mesh, a plane and a disc at its own height", () => {
    const field = { type: "heightfield", rows: 3, columns: 3, heights: new Array(9).fill(0), cellSize: [4, 4] };
    const solids = [
      [sphere(0.2), 0.2],
      [box(0.2), 0.2],
      [cylinder(0.2, 0.1), 0.1],
      [cone(0.3, 0.1), 0.1],
      [TRAY, 0],
    ];
    for (const [ground, y] of [
      [field, 0],
      [flatMesh(2, 4), 0],
      [{ type: "plane" }, 0],
      [cylinder(4, 1), -1],
    ]) {
      const bodies = solids.map(([shape, height], i) => solid(undefined, shape, [i - 2, height + 0.02, 0.1]));
      const world = make([...bodies, fixed("ground", ground, [0, y, 0])]);
      run(world, 0.3);
      for (const [i, [, height]] of solids.entries()) near(world.bodies[i].position, [i - 2, height, 0.1], 0.005);
    }
  });

  test("a moving mesh has the mass of its volume, and carries a ball in its hollow", () => {
    const world = make([floor(), solid("tray", TRAY, ZERO), solid("ball", sphere(0.05), [0, 0.3, 0])]);
    near(world.body("tray").mass, 1000 * 0.6 * 0.6 * (0.3 - 0.2 / 3), 1e-6);
    run(world, 0.7);
    // The sides of the hollow slope by 2 in 3.
    near(world.body("ball").position, [0, 0.1 + (0.05 * Math.hypot(2, 3)) / 3, 0], 0.005);
  });

  test("a crate slides on the icy triangles of a mesh and stops on the rough ones", () => {
    const strip = {
      type: "mesh",
      vertices: [-3, 0, -1, -3, 0, 1, 0, 0, -1, 0, 0, 1, 3, 0, -1, 3, 0, 1],
      indices: [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5],
      materials: [{ friction: 0 }, { friction: 0.5 }],
      triangleMaterials: [0, 0, 1, 1],
    };
    const crate = solid("crate", box(0.1, 0.02, 0.1), [-1.5, 0.02, 0.3], { velocity: [3, 0, 0] });
    const world = make([fixed("strip", strip, ZERO), crate]);
    run(world, 0.4);
    near(world.body("crate").velocity, [3, 0, 0], 0.01);
    run(world, 1);
    near(world.body("crate").position[0], 9 / G, 0.1);
  });
});
