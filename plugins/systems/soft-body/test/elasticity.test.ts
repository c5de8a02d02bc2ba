import { createWorld, loadScene } from "trunnion";
import { quat } from "trunnion/core";
import { describe, expect, test } from "vitest";
import {
  along,
  barOf,
  block,
  cantilever,
  centerOf,
  cube,
  error,
  floored,
  mean,
  pointOf,
  pointsAt,
  run,
  sixfoldBar,
  speedOf,
  strainOf,
  times,
  topOf,
} from "./support.js";

const weightless = () => createWorld({ gravity: [0, 0, 0] });
const turned = (vertices, rotation) =>
  times(vertices.length / 3, (i) => quat.rotate(rotation, pointOf(vertices, i))).flat();

describe("a bar", () => {
  test.each([0, 1e6])("hangs with Hooke's extension and Poisson's contraction, %i m from the origin", (far) => {
    const world = createWorld({ gravity: [9.81, 0, 0] });
    const mesh = block([1, 0.2, 0.2], 10, [0.5, 0, far]);
    const { bar, tip } = cantilever(world, mesh, { youngsModulus: 1e6, damping: 30 });
    run(world, 45);
    expect(error(tip(0), 4.76e-3)).toBeLessThan(0.01);
    const middle = pointsAt(mesh.vertices, 0, 0.5).filter((point) => Math.abs(mesh.vertices[3 * point + 1]) > 0.09);
    const strains = middle.map((point) => bar.positions[3 * point + 1] / mesh.vertices[3 * point + 1] - 1);
    expect(error(mean(strains), -1.47e-3)).toBeLessThan(0.05);
  });

  test.each([
    ["five", barOf, 25.2e-3],
    ["six", sixfoldBar, 19.5e-3],
  ])("of %s tetrahedra to a cube sags as the direct solution does", (_, meshOf, sag) => {
    const world = createWorld();
    const { tip } = cantilever(world, meshOf(10), { damping: 40 });
    run(world, 30);
    expect(error(-tip(1), sag)).toBeLessThan(0.01);
  });

  test("swings at its mesh's frequency, and loses little", () => {
    const world = createWorld();
    const { tip } = cantilever(world, barOf(10), {});
    const sags = times(85, () => {
      world.step();
      return -tip(1) - 25.2e-3;
    });
    const passes = sags.flatMap((x, i) => (x > 0 && sags[i - 1] <= 0 ? [(i - x / (x - sags[i - 1])) / 60] : []));
    expect(error((passes.length - 1) / (passes.at(-1) - passes[0]), 3.84)).toBeLessThan(0.01);
    expect(Math.max(...sags.slice(-16))).toBeGreaterThan(0.9 * 25.2e-3);
  });

  test.each([Math.PI / 2, Math.PI, 1])("feels no force when turned by %f", (angle) => {
    const world = weightless();
    const mesh = barOf(10);
    const positions = turned(mesh.vertices, quat.fromAxisAngle([0, 0.6, 0.8], angle));
    const bar = world.addObject({ ...mesh, youngsModulus: 1e6, positions });
    run(world, 60);
    expect(Math.max(...bar.positions.map((x, i) => Math.abs(x - positions[i])))).toBeLessThan(1e-6);
  });

  test.each([1e-2, 1e-4, 1e-6])("with a sliver of %f needs few more substeps, and sags the same", (height) => {
    const mesh = barOf(10);
    // The tetrahedron is split about a point that is almost in one of its faces.
    const [a, b, c, d] = mesh.tetrahedra.splice(4 * 104, 4);
    const weights = [...times(3, () => (1 - height) / 3), height];
    const place = times(3, (axis) =>
      [a, b, c, d].reduce((sum, p, k) => sum + weights[k] * mesh.vertices[3 * p + axis], 0),
    );
    const e = mesh.vertices.push(...place) / 3 - 1;
    mesh.tetrahedra.push(a, b, c, e, a, b, e, d, a, e, c, d, e, b, c, d);
    const world = createWorld();
    const { bar, tip } = cantilever(world, mesh, { damping: 40 });
    run(world, 30);
    expect(bar.substeps).toBeLessThan(200);
    expect(error(-tip(1), 25.2e-3)).toBeLessThan(0.02);
  });
});

test("viscosity makes a hanging bar creep with the time η / μ", () => {
  const world = createWorld({ gravity: [0.05, 0, 0] });
  const { tip } = cantilever(world, barOf(5), { youngsModulus: 1e4, poissonRatio: 0, viscosity: 2500 });
  run(world, 30);
  const early = tip(0);
  run(world, 210);
  // The overdamped first mode of ω² = (π / 2)² E / ρ decays at the lesser root of s² - ω² (η / μ) s + ω² = 0.
  const squared = (Math.PI / 2) ** 2 * 10;
  const root = Math.sqrt((squared * 0.25) ** 2 - squared);
  const [slow, fast] = [squared * 0.25 - root, squared * 0.25 + root];
  const left = (fast * Math.exp(-slow / 2) - slow * Math.exp(-fast / 2)) / (fast - slow);
  expect(error(early / tip(0), 1 - left)).toBeLessThan(0.05);
});

test("a viscous body that spins keeps its angular momentum", () => {
  const world = weightless();
  const mesh = block([0.4, 0.2, 0.2], 4);
  const velocities = mesh.vertices.map((_, i, all) => [-10 * all[i + 1], 10 * all[i - 1], 0][i % 3]);
  const body = world.addObject({ ...mesh, viscosity: 100, velocities });
  const momentum = ({ masses, positions: x, velocities: v }) =>
    masses.reduce((sum, mass, i) => sum + mass * (x[3 * i] * v[3 * i + 1] - x[3 * i + 1] * v[3 * i]), 0);
  const before = momentum(body);
  run(world, 120);
  expect(error(momentum(body), before)).toBeLessThan(1e-4);
});

describe("crushing", () => {
  test.each([0, 0.3, 0.49])("a body with a Poisson's ratio of %f that is laid flat recovers", (poissonRatio) => {
    const world = weightless();
    const body = world.addObject({ ...cube(0), poissonRatio, damping: 5 });
    body.positions = body.positions.map((x, i) => (i % 3 === 1 ? 0 : x));
    run(world, 120);
    expect(strainOf(body)).toBeLessThan(0.005);
    expect(error(body.volume, 0.064)).toBeLessThan(1e-3);
  });

  test.each([0.3, 0.49])("so does one of %f that a plate presses to 2 mm", (poissonRatio) => {
    const world = floored();
    const body = world.addObject({ ...cube(0.2, 3), poissonRatio });
    const colliders = [{ shape: { type: "box", halfExtents: [3, 0.1, 3] } }];
    const plate = world.addBody({ type: "kinematic", position: [0, 0.502, 0], velocity: [0, -0.8, 0], colliders });
    run(world, 30);
    expect(topOf(body)).toBeLessThan(0.003);
    plate.velocity = [0, 2, 0];
    run(world, 120);
    expect(strainOf(body)).toBeLessThan(0.05);
  });

  test("a mirror image turns itself right side out", () => {
    const world = weightless();
    const body = world.addObject({ ...cube(0), damping: 5 });
    body.positions = body.positions.map((x, i) => (i % 3 === 1 ? -x : x));
    run(world, 120);
    expect(error(body.volume, 0.064)).toBeLessThan(1e-3);
  });
});

test("with too few substeps it is softer, and stays stable", () => {
  const world = floored();
  const body = world.addObject({ ...cube(1), youngsModulus: 1e9, poissonRatio: 0.49, maxSubsteps: 20, damping: 1 });
  run(world, 180);
  expect(body.substeps).toBe(20);
  expect(strainOf(body)).toBeLessThan(0.05);
  expect(speedOf(body)).toBeLessThan(0.1);
});

describe("plasticity", () => {
  /** Stretches a bar evenly and slowly, lets it go, and gives the strain that stays. */
  function setAfter(strain: number) {
    const world = weightless();
    const mesh = barOf(5);
    const body = world.addObject({ ...mesh, youngsModulus: 1e6, poissonRatio: 0, yieldStress: 1e4, damping: 60 });
    // Beyond the yield the sides draw in, as flow keeps the volume.
    const flowed = Math.max(0, strain - 0.01);
    body.positions = mesh.vertices.map((x, i) => x * (i % 3 === 0 ? 1 + strain : 1 / Math.sqrt(1 + flowed)));
    run(world, 40);
    const xs = along(body.positions, 0);
    return { world, body, set: Math.max(...xs) - Math.min(...xs) - 1 };
  }

  test("a bar springs back from below its yield, and keeps what lies beyond", () => {
    expect(Math.abs(setAfter(0.009).set)).toBeLessThan(1e-5);
    const { body, set } = setAfter(0.03);
    expect(error(set, 0.02)).toBeLessThan(0.03);
    expect(error(body.volume, 0.04)).toBeLessThan(1e-3);
    expect(error(body.plasticStrain[0], 0.02)).toBeLessThan(0.05);
  });

  test("the set survives a scene file, and can be taken out", () => {
    const { world, body } = setAfter(0.03);
    const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
    run(copy, 20);
    expect(error(strainOf(copy.objects[0]), strainOf(body))).toBeLessThan(0.01);
    body.yieldStress = undefined;
    body.plasticStrain = undefined;
    run(world, 40);
    expect(strainOf(body)).toBeLessThan(1e-4);
  });
});

test("a wind carries it along, and a finer mesh follows", () => {
  const world = weightless();
  world.addObject({ type: "field", kind: "wind", velocity: [5, 0, 0] });
  const mesh = { vertices: [0.05, 0, 0, 0, 0.1, 0, 0, 0, 0.21], indices: [0, 1, 2] };
  const body = world.addObject({ ...cube(0, 2), density: 1, youngsModulus: 100, mesh });
  run(world, 60);
  expect(centerOf(body, body.velocities)[0]).toBeGreaterThan(4);
  expect(body.meshPositions[0]).toBeCloseTo(centerOf(body)[0] + 0.05, 4);
});

test.each([
  [{ tetrahedra: [0, 1, 2, 4] }, /tetrahedra\[3\]/],
  [{ tetrahedra: [0, 1, 2, 2] }, /tetrahedra\[0\].*no volume/],
  [{ tetrahedra: [0, 1, 2] }, /tetrahedra/],
  [{ tetrahedra: [] }, /tetrahedra.*at least one/],
  [{ tetrahedra: [0, 1, 2, 3, 3, 2, 1, 0] }, /tetrahedra.*surface/],
  [{ vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0.001] }, /tetrahedra\[0\].*too flat/],
  [{ poissonRatio: 0.5 }, /poissonRatio/],
  [{ youngsModulus: 0 }, /youngsModulus/],
  [{ pinned: [9] }, /pinned\[0\]/],
  [{ plasticStrain: [0.3, 0, 0, 0, 0, 0] }, /plasticStrain\[0\]/],
])("%j is refused by name", (fields, message) => {
  const world = createWorld();
  const sound = { type: "soft-body", vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], tetrahedra: [0, 1, 2, 3] };
  const before = world.hash();
  expect(() => world.addObject({ ...sound, ...fields })).toThrow(message);
  expect(world.hash()).toBe(before);
});
