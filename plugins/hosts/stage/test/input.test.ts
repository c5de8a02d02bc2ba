import { isStage, loadStage } from "trunnion/stage";
import { expect, test } from "vitest";
import { cube, keys, posesAt } from "./parts.js";

const one = (fields) => ({ objects: [{ name: "box", colliders: cube(), ...fields }] });
const main = (fields) => ({ ...one({}), simulations: [{ name: "main", ...fields }] });
const line = Array.from({ length: 5000 }, (_, at) => ({ name: `${at}`, parent: at ? `${at - 1}` : undefined }));

test.each([
  [{ stage: 2 }, /^stage: is 2, and this release reads/],
  [{ object: [] }, /^object: unknown key.*"objects"/],
  [one({ strenght: 1 }), /^objects\[0\]\.strenght: unknown key.*"strength"/],
  [one({ role: "pasive" }), /^objects\[0\]\.role: .*"passive"\?/],
  [one({ role: "passive", start: "hit" }), /^objects\[0\]\.start: unknown key/],
  [one({ mass: -1 }), /^objects\[0\]\.mass: /],
  [one({ colliders: cube(0) }), /^objects\[0\]\.colliders\[0\]\.shape\.halfExtents/],
  [{ ...one({ colliders: cube(0) }), simulations: [] }, /^objects\[0\]\.colliders\[0\]\.shape\.halfExtents/],
  [one({ keys: { postion: [] } }), /^objects\[0\]\.keys\.postion: unknown key.*"position"/],
  [one({ keys: { strength: keys([0, 2]) } }), /^objects\[0\]\.keys\.strength\[0\]\.value: /],
  [one({ keys: { mass: keys([0, 1], [9, 0]) } }), /^objects\[0\]\.keys\.mass\.frame 9: /],
  [one({ keys: { mass: keys([3, 1], [3, 2]) } }), /two keys at one frame/],
  [one({ parent: "box" }), /^objects\[0\]\.parent: .*own ancestor/],
  [one({ parent: "bx" }), /^objects\[0\]\.parent: no object is named "bx".*"box"/],
  [{ objects: line }, /more than 100 parents/],
  [{ objects: line.toReversed() }, /more than 100 parents/],
  [one({ start: { when: "toString" } }), /^objects\[0\]\.start\.when: no trigger/],
  [one({ start: { when: () => true } }), /^objects\[0\]\.start\.when: a stage is JSON/],
  [one({ duplicate: { count: [9999, 9999, 9999], spacing: [1, 1, 1] } }), /^objects\[0\]\.duplicate: .*limit/],
  [{ ...one({ duplicate: { count: [99, 1, 1], spacing: [1, 1, 1] } }), frames: 1e6 }, /^frames: .*limit/],
  [{ objects: [{ name: "a" }, { name: "a" }] }, /^objects\[1\]\.name: "a" is already/],
  [{ objects: [{ name: "a", role: "effector", field: { kind: "wnd" } }] }, /^objects\[0\]\.field\.kind: /],
  [main({ objects: ["ball"] }), /^simulations\[0\]\.objects\[0\]: no object/],
  [main({ config: { solver: "xpdb" } }), /^simulations\[0\]\.config\.solver.*"xpbd"/],
  [main({ substeps: 0 }), /^simulations\[0\]\.substeps: /],
  [main({ dt: 1e-9 }), /^simulations\[0\]\.dt: .*limit/],
  [main({ joints: [{ type: "weld", b: "bx" }] }), /^simulations\[0\]\.joints\[0\]\.b: /],
  [
    main({ joints: [{ type: "weld", b: "box", keys: { brekForce: keys([0, 1]) } }] }),
    /joints\[0\]\.brekForce: .*"breakForce"/,
  ],
])("bad input %# is refused by its field, and an edit that brings it changes nothing", (changes, message) => {
  const stage = loadStage({ stage: 1, ...one({}) });
  const [poses, json] = [posesAt(stage, 2), stage.toJSON()];
  expect(() => stage.edit(changes)).toThrow(message);
  expect([stage.simulation("main").cache.frames, posesAt(stage, 2), stage.toJSON()]).toEqual([2, poses, json]);
});

test("a scene is no stage, and a frame must be one of the stage's", () => {
  expect([{ stage: 1 }, { version: 1 }, null].map(isStage)).toEqual([true, false, false]);
  expect(() => loadStage({ version: 1 })).toThrow(/stageFromScene/);
  for (const frame of [-1, 0.5, 301, Number.NaN]) expect(() => loadStage({ stage: 1 }).seek(frame)).toThrow(/^frame: /);
});

test("handles last as long as their names, and the description is the stage's own", () => {
  const description = { stage: 1, objects: [{ name: "a", position: new Float32Array([1, 2, 3]) }, { name: "b" }] };
  const stage = loadStage(description);
  const [a, b] = stage.objects;
  description.objects[0].position[0] = 9;
  stage.edit({ objects: stage.toJSON().objects.slice(0, 1) });
  expect([stage.object("a") === a, a.position]).toEqual([true, [1, 2, 3]]);
  expect(() => b.position).toThrow(/removed/);
  expect(JSON.stringify(stage)).toBe('{"stage":1,"objects":[{"name":"a","position":[1,2,3]}]}');
});
