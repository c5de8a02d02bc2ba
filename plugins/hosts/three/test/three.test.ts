import * as THREE from "three";
import { createWorld, loadScene } from "trunnion";
import {
  BodySync,
  colliderFromGeometry,
  collidersFromObject,
  DrawingView,
  geometryFromShape,
  WorldView,
} from "trunnion/three";
import { describe, expect, test } from "vitest";
import { Poses } from "../src/poses.js";
import { drawJointAxes } from "../src/view/joint-axes.js";

const near = (values) => values.map((value) => expect.closeTo(value, 4));
const box = (...halfExtents) => ({ shape: { type: "box", halfExtents } });
const ball = { shape: { type: "sphere", radius: 0.5 } };
const worldPlace = (object) => object.getWorldPosition(new THREE.Vector3()).toArray();
const matrixAt = (mesh, index) => new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index);
const placeAt = (mesh, index) => matrixAt(mesh, index).premultiply(mesh.matrixWorld).elements.slice(12, 15);
const scaleAt = (mesh, index) => new THREE.Vector3().setFromMatrixScale(matrixAt(mesh, index)).toArray();
const colorAt = (mesh, index) => new THREE.Color().fromArray(mesh.instanceColor.array, 3 * index).getHex();
const massOf = (colliders) => createWorld().addBody({ colliders }).mass;

describe("BodySync", () => {
  test("interpolates, under parents that are moved, turned, scaled or bound later", () => {
    const world = createWorld({ gravity: [0, 0, 0], dt: 0.1 });
    const runner = world.addBody({
      position: [1, 2, 3],
      velocity: [10, 0, 0],
      angularVelocity: [0, 2, 0],
      colliders: [ball],
    });
    world.addBody({ name: "riser", velocity: [0, 10, 0] });
    const [root, parent, child] = [new THREE.Group(), new THREE.Group(), new THREE.Group()];
    root.add(parent.add(child)).rotateZ(1).translateX(5).scale.setScalar(2);
    child.scale.setScalar(3);
    const sync = new BodySync(world);
    sync.bind(child, runner);
    sync.bind(parent, "riser");
    sync.update(world.advance(0.125));
    expect(worldPlace(child)).toEqual(near([1.25, 2, 3]));
    expect(worldPlace(parent)).toEqual(near([0, 0.25, 0]));
    expect(child.getWorldQuaternion(new THREE.Quaternion()).angleTo(new THREE.Quaternion())).toBeCloseTo(0.05, 3);
    expect(child.scale.x).toBe(3);
  });

  test("hides what is removed until a snapshot revives it, and keeps the scales of instances", () => {
    const world = loadScene({ version: 1, bodies: [1, 2, 3].map((x) => ({ name: `b${x}`, position: [x, 0, 0] })) });
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 4).translateY(7);
    mesh.setMatrixAt(0, new THREE.Matrix4().makeScale(1, 2, 3));
    const sync = new BodySync(world);
    const object = sync.bind(new THREE.Group(), "b1");
    sync.bindInstances(mesh, world.bodies);
    const snapshot = world.snapshot();
    world.removeBody("b1");
    sync.update();
    expect([object.visible, mesh.count, scaleAt(mesh, 0), placeAt(mesh, 2)]).toEqual([false, 3, [0, 0, 0], [3, 0, 0]]);
    world.restore(snapshot);
    sync.update();
    expect([object.visible, scaleAt(mesh, 0), placeAt(mesh, 0)]).toEqual([true, [1, 2, 3], [1, 0, 0]]);
    expect(() => sync.bind(object, createWorld().addBody({}))).toThrow(/^body/);
    expect(() => sync.bindInstances(mesh, Array(5).fill("b1"))).toThrow(/room for 4/);
  });
});

describe("shapes and geometries", () => {
  test.each(["mesh", "hull", "box", "oriented-box"])("a mirrored, scaled box as a %s weighs what it should", (kind) => {
    const group = new THREE.Group().translateX(9).rotateY(1);
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(1, 2, 3).toNonIndexed()).translateY(4);
    group.add(mesh).scale.set(-2, 1, 1);
    const body = createWorld().addBody({ colliders: collidersFromObject(group, kind) });
    expect([body.mass / 1000, ...body.centerOfMass]).toEqual(near([12, 0, 4, 0]));
  });

  test("reads quantised positions and instances, and names what is wrong", () => {
    const geometry = new THREE.BoxGeometry(2, 2, 2);
    const packed = Int16Array.from(geometry.attributes.position.array, (value) => 32767 * value);
    geometry.setAttribute("position", new THREE.BufferAttribute(packed, 3, true));
    expect(colliderFromGeometry(geometry, "sphere").shape.radius).toBeCloseTo(Math.sqrt(3), 4);
    expect(massOf(collidersFromObject(new THREE.InstancedMesh(geometry, undefined, 3)))).toBeCloseTo(24000, 3);
    expect(() => colliderFromGeometry(geometry, "hul")).toThrow(/hull/);
    expect(() => colliderFromGeometry(new THREE.BufferGeometry())).toThrow(/positions/);
  });

  test.each([
    ball.shape,
    box(1, 2, 0.5).shape,
    ...["capsule", "cylinder", "cone"].map((type) => ({ type, radius: 0.5, halfHeight: 1 })),
    {
      type: "hull",
      points: [
        [-1, -1, -1],
        [2, 0, -1],
        [0, 2, 0],
        [0, -1, 2],
      ],
    },
    { type: "mesh", vertices: [-2, 0, -2, 0, 1, 2, 2, 0, -2] },
    { type: "heightfield", rows: 2, columns: 3, heights: [0, 1, 0, 1, 0, 2], cellSize: [1, 2] },
    { type: "plane" },
  ])("a ray meets the front of the geometry of a $type where it meets the shape", (shape) => {
    const [origin, direction] = [new THREE.Vector3(0.2, 9, 0.15), new THREE.Vector3(0, -1, 0)];
    const world = loadScene({ version: 1, bodies: [{ type: "static", colliders: [{ shape, scale: 2 }] }] });
    const [seen] = new THREE.Raycaster(origin, direction).intersectObject(
      new THREE.Mesh(geometryFromShape(shape, [2, 2, 2])),
    );
    expect(Math.abs(seen.distance - world.raycast({ origin, direction, maxDistance: 20 }).distance)).toBeLessThan(
      0.012,
    );
  });
});

describe("WorldView", () => {
  const layer = (view, name) => view.getObjectByName(name).getObjectsByProperty("isInstancedMesh", true);

  test("draws all boxes in one call, and follows edits and restores", () => {
    const world = createWorld();
    for (let x = 0; x < 20; x++)
      world.addBody({ position: [3 * x, 0, 0], colliders: [{ ...box(1, 2, 3), position: [0, 1, 0] }] });
    world.bodies[19].extras = { color: "#123456" };
    const [view, snapshot] = [new WorldView(world), world.snapshot()];
    view.update();
    const [boxes] = layer(view, "shapes");
    expect([boxes.count, placeAt(boxes, 19), scaleAt(boxes, 19), colorAt(boxes, 19)]).toEqual([
      20,
      [57, 1, 0],
      [1, 2, 3],
      0x123456,
    ]);
    world.removeBody(world.bodies[0]);
    world.bodies[0].colliders[0].shape = ball.shape;
    view.update();
    expect(layer(view, "shapes").map(({ count }) => count)).toEqual([18, 1]);
    world.restore(snapshot);
    view.update();
    expect(layer(view, "shapes").map(({ count }) => count)).toEqual([20]);
    view.dispose();
    expect(layer(view, "shapes")).toEqual([]);
  });

  test("shows the axes of joints, and their limits where they stop a body", () => {
    const marksOf = (joint) => {
      const bodies = [{ name: "bob", position: [0, 1, 0], colliders: [box(0.5, 0.5, 0.5)] }];
      const world = loadScene({ version: 1, bodies, joints: [{ b: "bob", anchor: [0, 0, 0], ...joint }] });
      const poses = new Poses(world);
      poses.read(1);
      return drawJointAxes(world, poses).map(({ vertices }) =>
        Array.from({ length: vertices.length / 3 }, (_, at) => new THREE.Vector3().fromArray(vertices, 3 * at)),
      );
    };
    const rangeOf = (values) => [Math.min(...values), Math.max(...values)];
    const close = (values) => values.map((value) => expect.closeTo(value, 9));
    const Z = new THREE.Vector3(0, 0, 1);

    const [axis, sector, [, needle]] = marksOf({ type: "revolute", axis: [0, 0, 1], limits: [-0.25, 1] });
    expect(axis.map((end) => end.normalize().z)).toEqual(close([-1, 1]));
    const angles = sector.slice(1, -1).map((point) => Math.atan2(needle.clone().cross(point).z, needle.dot(point)));
    expect(needle.angleTo(new THREE.Vector3(0, 1, 0))).toBeCloseTo(0, 6);
    expect(rangeOf(angles)).toEqual(close([-0.25, 1]));

    const [rail, stops] = marksOf({ type: "prismatic", axis: [0, 0, 1], limits: [-2, 3] });
    expect([rail, stops].map((points) => rangeOf(points.map(({ z }) => z)))).toEqual([close([-2, 3]), close([-2, 3])]);

    const [, cone] = marksOf({ type: "cone-twist", axis: [0, 0, 1], swing: 0.6, twist: [0, 0] });
    const rim = cone.filter((point) => point.z > 1e-9);
    expect(rangeOf(rim.map((point) => point.angleTo(Z)))).toEqual(close([0.6, 0.6]));
    expect([marksOf({ type: "spherical" }), marksOf({ type: "weld" })].flat(2)).toEqual([]);
  });

  test("shows joints, contacts, boxes, sleep and objects", () => {
    const world = loadScene({
      version: 1,
      bodies: [
        { type: "static", colliders: [{ shape: { type: "plane" } }] },
        { name: "crate", position: [0, 1, 0], colliders: [box(1, 1, 1)] },
        { name: "bob", position: [5, 2, 0], velocity: [0, 0, 2], colliders: [ball] },
      ],
      joints: [{ type: "spherical", b: "bob", anchor: [5, 4, 0] }],
      objects: [{ type: "spring", b: "bob", anchorA: [5, 6, 0], stiffness: 1 }],
    });
    const view = new WorldView(world, { contacts: true, boxes: true, sleep: true });
    view.update();
    const awake = layer(view, "shapes").map((mesh) => colorAt(mesh, 0));
    for (let step = 0; step < 90; step++) world.step();
    view.update();
    expect(layer(view, "shapes").map((mesh, at) => colorAt(mesh, 0) === awake[at])).toEqual([true, false, true]);
    expect(placeAt(layer(view, "joints")[0], 0)).toEqual([5, 4, 0]);
    expect(layer(view, "contacts").map(({ count }) => count)).toEqual([4, 4]);
    expect(view.getObjectByName("boxes").children[0].geometry.drawRange.count).toBe(2 * 24);
    expect(view.getObjectByName("objects").children[0].children.length).toBeGreaterThan(0);
    view.show.contacts = false;
    view.update();
    expect(layer(view, "contacts")).toEqual([]);
  });
});

test("DrawingView shows balls, rods and triangles, which may grow and shrink", () => {
  const view = new DrawingView();
  const vertices = Float64Array.of(0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 1);
  const sheet = (...indices) => ({ kind: "triangles", vertices, indices: Uint32Array.from(indices), opacity: 0.5 });
  const drawings = [
    { kind: "points", vertices, radius: [1, 2, 3, 4], values: [-1, 0, 1, NaN], range: [-1, 1] },
    { kind: "lines", vertices, indices: Uint32Array.of(0, 1), radius: 0.1, color: 0xff0000 },
  ];
  view.show([...drawings, sheet(0, 1, 2)]);
  view.show([...drawings, sheet(0, 1, 2, 0, 2, 3)]);
  view.show([...drawings, sheet(0, 2, 1)]);
  const [balls, rod, { geometry, material }] = view.children;
  expect([balls.count, scaleAt(balls, 2), placeAt(balls, 2)]).toEqual([4, [3, 3, 3], [0, 2, 0]]);
  expect([colorAt(balls, 0) & 0xff, colorAt(balls, 2) >> 16].every((channel) => channel > 200)).toBe(true);
  expect([placeAt(rod, 0), colorAt(rod, 0)]).toEqual([[2, 0, 0], 0xff0000]);
  expect([geometry.drawRange.count, geometry.attributes.normal.getZ(0), material.transparent]).toEqual([3, -1, true]);
});
