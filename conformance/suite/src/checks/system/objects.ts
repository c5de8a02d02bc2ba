import { type Drawing, type ObjectDescription, quote, type Scene, type World } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf, demand, type Trial } from "../../check.js";
import { countFaults, refusalFaults } from "../plugin/definition.js";
import { againstPlainRun, differences, play, STRIDE, trace, type Workload, workloadsOf } from "../plugin/workload.js";
import { appearance, leavesOf, mismatch } from "./compare.js";

const LABELS = ["type", "name", "extras"];
const CORNERS = { points: 1, lines: 2, triangles: 3 };
const MISMATCH = "greatest difference in a number, relative above 1";

const fieldsOf = (description: ObjectDescription): string[] =>
  Object.keys(description).filter((field) => !LABELS.includes(field));

const throughFile = (world: World): Scene => JSON.parse(JSON.stringify(world.toScene()));

const eachSample = (trial: Trial, measure: (world: World, workload: Workload) => number): number =>
  worstOf(trial, workloadsOf(trial), (workload) => measure(trial.load(workload.scene), workload));

function replaced(whole: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const copy = Symbol.iterator in Object(whole) ? [...(whole as unknown[])] : { ...(whole as object) };
  return Object.assign(copy, { [key]: replaced(Reflect.get(copy, key), rest, value) });
}

/** Copies of a description, each with one number spoilt: the first in each place, lists counting as one place. */
function* spoilt(description: ObjectDescription): Generator<[field: string, what: string, ObjectDescription]> {
  const tried = new Set<string>();
  for (const [keys, value] of leavesOf(description)) {
    const place = keys.filter((key) => Number.isNaN(Number(key))).join(".");
    if (typeof value !== "number" || LABELS.includes(keys[0]) || tried.has(place)) continue;
    tried.add(place);
    for (const bad of [NaN, -Infinity, "1"]) {
      yield [keys[0], `${keys.join(".")} = ${quote(bad)}`, replaced(description, keys, bad) as ObjectDescription];
    }
  }
  yield ["noSuchField", "an unknown field", { ...description, noSuchField: 1 }];
}

function inputFaults(trial: Trial, world: World, { scene }: Workload): string[] {
  return (scene.objects ?? []).flatMap((description, index) => {
    if (description.type !== trial.plugin.name) return [];
    const object = world.objects[index];
    return [...spoilt({ ...description, name: undefined })].flatMap(([field, what, bad]) => [
      ...refusalFaults(world, field, `adding an object with ${what}`, () => world.addObject(bad)),
      ...(field in description
        ? refusalFaults(world, field, `assigning ${what}`, () => Object.assign(object, { [field]: bad[field] }))
        : []),
    ]);
  });
}

function checkDrawing({ kind, vertices, indices }: Drawing): void {
  demand(Object.hasOwn(CORNERS, kind), `a drawing is of the unknown kind ${kind}`);
  demand(vertices.length % 3 === 0 && vertices.every(Number.isFinite), "a drawing's vertices are not finite triples");
  demand((indices?.length ?? vertices.length / 3) % CORNERS[kind] === 0, `a drawing does not have whole ${kind}`);
  demand(!indices?.some((index) => 3 * index >= vertices.length), "a drawing's indices go beyond its vertices");
}

/** Reads all that can be read, and writes over the arrays that come back. */
function pry(world: World): void {
  const descriptions = world.toScene().objects ?? [];
  for (const [index, object] of world.objects.entries()) {
    const drawings = object.draw();
    for (const drawing of drawings) checkDrawing(drawing);
    const fields = [...fieldsOf(descriptions[index]), ...Object.keys(object)];
    for (const value of [...drawings.map(({ vertices }) => vertices), ...fields.map((field) => object[field])]) {
      if (ArrayBuffer.isView(value)) (value as Float64Array).fill(7);
      else if (Array.isArray(value) && typeof value[0] === "number" && !Object.isFrozen(value)) value.fill(7);
    }
  }
}

/** The same entries under other names. */
function renamed(scene: Scene): Scene {
  const entries = [...(scene.bodies ?? []), ...(scene.joints ?? []), ...(scene.objects ?? [])];
  const colliders = scene.bodies?.flatMap((body) => body.colliders ?? []) ?? [];
  const names = new Set([...entries, ...colliders].map(({ name }) => name));
  const rename = (key: string, value: string): string => (key !== "type" && names.has(value) ? `${value}'` : value);
  const plain = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? [...(value as Uint8Array)] : value;
  return JSON.parse(JSON.stringify(scene, plain), rename);
}

function removeTwin(trial: Trial, alone: World, workload: Workload): number {
  const { scene } = workload;
  const world = trial.loadPartner(renamed(scene));
  const twins = { objects: [...world.objects], joints: [...world.joints], bodies: [...world.bodies] };
  for (const body of scene.bodies ?? []) world.addBody(body);
  for (const joint of scene.joints ?? []) world.addJoint(joint);
  for (const object of scene.objects ?? []) world.addObject(object);
  for (const object of twins.objects) world.removeObject(object);
  for (const joint of twins.joints) world.removeJoint(joint);
  for (const body of twins.bodies) world.removeBody(body);
  const seen = (of: World): unknown => ({ look: appearance(of), objects: of.toScene().objects });
  const figure = mismatch(trial, seen(world), seen(alone), "once its twin is removed");
  play(world, workload, 0, STRIDE);
  for (const object of world.objects) world.removeObject(object);
  world.step();
  return figure;
}

export const systemChecks = checksOf(
  "system",
  ["system"],
  [
    {
      id: "bad-input",
      rule: "An unknown field, or a number that is NaN, infinite or text, is refused by name and changes nothing, whether added or assigned.",
      measures: "faults",
      limit: 0,
      measure: (trial) => eachSample(trial, (world, sample) => countFaults(trial, inputFaults(trial, world, sample))),
    },
    {
      id: "fields",
      rule: "Each field of an object's description can be assigned, and assigning the value that it has changes no other.",
      measures: MISMATCH,
      limit: 1e-6,
      measure: (trial) =>
        eachSample(trial, (world, { scene }) => {
          const before = throughFile(world).objects ?? [];
          const assignments = (scene.objects ?? []).flatMap((description, index) =>
            fieldsOf(description).flatMap((field) => (field in before[index] ? { index, field } : [])),
          );
          const figure = worstOf(trial, assignments, ({ index, field }) => {
            world.objects[index][field] = before[index][field];
            return mismatch(trial, throughFile(world).objects, before, `once ${field} is assigned`);
          });
          return Math.max(0, figure);
        }),
    },
    {
      id: "reading",
      rule: "Reading fields, drawing and `toScene` change nothing and give copies. A drawing is finite and whole.",
      measures: "looks at which the hash or a query's answer differs",
      limit: 0,
      measure: (trial) =>
        againstPlainRun(trial, (workload, plain) => {
          const world = trial.load(workload.scene);
          const found = trace(world, workload, 0, (step) => step % (2 * STRIDE) === 0 && pry(world));
          return differences(trial, found, plain, "the world that was read");
        }),
    },
    {
      id: "scene",
      rule: "`toScene` loses nothing. The scene of a new world runs as that world does, and the scene of a running one loads and gives the same objects again.",
      measures: MISMATCH,
      limit: 1e-5,
      measure: (trial) =>
        eachSample(trial, (world, workload) => {
          const copy = trial.loadPartner(throughFile(world));
          for (const each of [world, copy]) play(each, workload, 0, 2 * STRIDE);
          const saved = throughFile(world);
          return Math.max(
            mismatch(trial, appearance(copy), appearance(world), "in the copy of the new world"),
            mismatch(trial, throughFile(trial.loadPartner(saved)).objects, saved.objects, "saved a second time"),
          );
        }),
    },
    {
      id: "removal",
      rule: "Removing objects leaves the others as they were. A twin of each sample is added before it, and removed.",
      measures: MISMATCH,
      limit: 1e-9,
      measure: (trial) => eachSample(trial, (world, workload) => removeTwin(trial, world, workload)),
    },
    {
      id: "integrator",
      rule: "It runs, and stays finite, under an integrator that asks for forces at several trial states.",
      measures: "numbers that are NaN",
      limit: 0,
      measure: (trial) =>
        worstOf(trial, workloadsOf(trial), (workload) => {
          const world = trial.load(workload.scene, { integrator: "rk4" });
          play(world, workload, 0, STRIDE);
          const leaves = [...leavesOf([appearance(world), world.toScene().objects])];
          return leaves.filter(([, value]) => Number.isNaN(value)).length;
        }),
    },
  ],
);
