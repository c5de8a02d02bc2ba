import { examples, formatSceneFile } from "@trunnion/scenes";
import { loadStage } from "@trunnion/stage";
import { loadScene } from "@trunnion/standard";
import { expect, test } from "vitest";
import { subjectInScene, subjectInStage } from "../src/page/model/edits.js";
import { Listener } from "../src/page/model/listener.js";
import { StageSession } from "../src/page/model/stage-session.js";

const colliders = [{ shape: { type: "sphere", radius: 0.1 } }];
const QUARTER = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const close = (values) => values.map((value) => expect.closeTo(value, 9));
const open = (description, views = [{}]) =>
  new StageSession({ name: "", description: "", scene: () => description }, description, views, []);

test("a body that is moved takes its own anchors along, and leaves a hinge where it is", () => {
  const joints = [
    { type: "rope", b: "lamp", anchorA: [0, 3, 0], anchorB: [1, 1, 0] },
    { type: "revolute", b: "lamp", anchor: [0, 2, 0], axis: [0, 0, 1] },
  ];
  const scene = { version: 1, bodies: [{ colliders }, { name: "lamp", position: [0, 1, 0], colliders }], joints };
  const world = loadScene(scene);
  const edited = subjectInScene(scene, world, world.body("lamp")).edited({ position: [5, 1, 0], rotation: QUARTER });
  expect(edited.joints).toEqual([{ ...joints[0], anchorB: close([5, 1, -1]) }, joints[1]]);
  expect(subjectInScene(scene, world, world.bodies[0]).edited({ velocity: [1, 0, 0] }).bodies[0].velocity).toEqual([
    1, 0, 0,
  ]);
  expect(subjectInScene(scene, world, world.addBody({ colliders }))).toBeUndefined();
});

test("a keyed copy under a turned parent goes where it is put, with its whole path", () => {
  const position = [0, 10].map((frame) => ({ frame, value: { x: frame, y: 0, z: 0 } }));
  const stage = loadStage({
    stage: 1,
    objects: [
      { name: "arm", role: "passive", position: [0, 2, 0], rotation: QUARTER },
      { name: "bead", parent: "arm", keys: { position }, duplicate: { count: [1, 2, 1], spacing: [0, 1, 0] } },
    ],
  });
  stage.edit(subjectInStage(stage, "bead.1").edited({ position: [4, 3, 0], rotation: [1, 0, 0, 0] }));
  const bead = stage.object("bead.1");
  expect([bead.position, bead.rotation]).toEqual([close([4, 3, 0]), close([1, 0, 0, 0])]);
  stage.seek(10);
  expect(stage.object("bead.0").position).toEqual(close([4, 2, -10]));
});

test("the puppets follow the caches back and forth, with pieces and broken joints, and playing loops", () => {
  const session = open({
    stage: 1,
    frames: 20,
    objects: [
      { name: "floor", role: "passive", colliders: [{ shape: { type: "plane" } }] },
      { name: "pot", position: [0, 1, 0], colliders: [{ shape: { type: "box", halfExtents: [0.2, 0.2, 0.2] } }] },
    ],
    simulations: [
      {
        name: "main",
        joints: [
          { type: "rope", b: "pot", anchorA: [0, 2, 0], breakForce: 1 },
          { type: "weld", b: "pot", breakForce: 1 },
        ],
        systems: [{ type: "destructible", body: "pot", pieces: 4 }],
      },
    ],
  });
  const [run] = session.runs;
  const placesOf = (bodies) =>
    bodies.filter(({ enabled }) => enabled !== false).map(({ position }) => String(position));
  const seen = (frame) => {
    session.goTo(frame / 30);
    session.work(Infinity);
    expect(placesOf(run.world.bodies).sort()).toEqual(placesOf(run.stage.bodies).sort());
    return [run.stage.bodies.length, run.world.joints.length];
  };
  expect([20, 0, 5, 20, 0, 20].map(seen).join(" ")).toBe("5,0 2,2 2,0 5,0 2,2 5,0");
  session.play(1 / 30);
  expect(session.frame).toBe(0);
});

test("each view of a stage has its own config, and a refused one changes nothing", () => {
  const session = open({ stage: 1, objects: [{ name: "stone" }] }, [{}, { gravity: [0, 9.81, 0] }]);
  session.step(3);
  const [down, up] = session.runs.map(({ world }) => world.body("stone").position[1]);
  expect([down < -0.04, up]).toEqual([true, -down]);
  expect(() => session.runs[0].choose("solver", "none")).toThrow(/solver/);
  expect(session.runs.map(({ cached }) => cached)).toEqual([3, 3]);
});

test("a listener hears what the sounds render, with no gap, and nothing of what came before it", () => {
  const bar = { name: "bar", colliders: [{ shape: { type: "box", halfExtents: [0.5, 0.02, 0.02] } }] };
  const sound = { type: "sound", body: "bar", material: "steel", modes: 2, resolution: 2 };
  const [heard, whole] = [0, 1].map(() => loadScene({ version: 1, bodies: [bar], objects: [sound, sound] }));
  const listener = new Listener();
  const samples = [];
  for (const world of [heard, whole]) for (const one of world.objects) one.strike([0, 1, 0], [0.5, 0, 0]);
  for (let step = 0; step < 6; step++) {
    for (const world of [heard, whole]) world.step();
    if (step >= 2) samples.push(...listener.listen([heard], heard.time, 6000));
  }
  const wanted = Array.from(whole.objects[0].render(6000).slice(300), (sample) => 2 * sample);
  const peak = Math.max(...wanted);
  expect(samples.map((sample) => sample / peak)).toEqual(wanted.map((sample) => expect.closeTo(sample / peak, 4)));
  expect(samples).toHaveLength(300);
});

test("a saved example reads back as it was", () => {
  const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
  for (const name of ["drop", "chimes", "cloth-tear"]) {
    const scene = examples.find((example) => example.name === name).scene();
    expect(JSON.stringify(JSON.parse(formatSceneFile(scene)))).toBe(JSON.stringify(scene, plain));
  }
  expect(JSON.parse(formatSceneFile({ limits: [-Infinity, Infinity] })).limits).toEqual([-Infinity, Infinity]);
});
