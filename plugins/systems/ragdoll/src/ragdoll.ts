import { collisionKits } from "@trunnion/collision";
import type { ObjectEntry, Sample, Services, System, SystemPlugin } from "@trunnion/core";
import { defineSystem, NONE, parse, SHAPE_LIBRARY, SHAPE_TESTS, STATE, SYSTEM_HOST, TABLES } from "@trunnion/core";
import type { RagdollBone, RagdollDescription, RagdollFields } from "./description.js";
import { Editor } from "./editor.js";
import { Mender } from "./mender.js";
import { type Pose, putPose } from "./poses.js";
import { blendedPose, meanOf } from "./posing.js";
import { Puppeteer } from "./puppeteer.js";
import { Rig } from "./rig.js";
import { type Bone, MODES, type Parsed, poseSchema, SETTINGS, schema, share, strength } from "./schema.js";
import { Mode, NUMBERS, Store } from "./storage.js";

class Ragdolls implements System<Parsed, RagdollFields> {
  private readonly store: Store;
  private readonly editor: Editor;
  private readonly puppeteer: Puppeteer;
  private readonly mender: Mender;

  constructor(services: Services) {
    this.store = new Store(services.resolve(TABLES), services.resolve(STATE), services.resolve(SYSTEM_HOST));
    this.editor = new Editor(this.store, services.resolve(SHAPE_LIBRARY), services.resolve(SHAPE_TESTS));
    this.puppeteer = new Puppeteer(this.store);
    this.mender = new Mender(this.store);
  }

  beforeStep(dt: number): void {
    const { count, columns } = this.store.dolls;
    for (let row = 0; row < count; row++) {
      if (columns.mode[row] === Mode.animated) this.puppeteer.steer(row, dt);
      else if (columns.mode[row] === Mode.powered) this.editor.muscles.lead(row, dt);
    }
  }

  afterStep(dt: number): void {
    const { count, columns } = this.store.dolls;
    for (let row = 0; row < count; row++) {
      if (columns.leaps[row]) this.puppeteer.land(row);
      else if (columns.mode[row] !== Mode.animated) this.mender.mend(row, dt);
    }
  }

  add(description: Parsed, id: number, path: string): number {
    const build = this.editor.prepare(description, path);
    const row = this.store.pool.take();
    this.store.dolls.columns.id[row] = id;
    try {
      build(row);
    } catch (error) {
      this.store.release(row);
      throw error;
    }
    return row;
  }

  /** The other fields are assigned often, and have quicker ways on the handle. */
  change(row: number, description: Parsed, field: string): void {
    const { editor, store } = this;
    if (field === "mass") editor.setMass(row, description.mass);
    if (field === "velocities") {
      editor.setVelocities(row, description.velocities ?? new Float64Array(6 * store.limbs.count(row)));
    }
    if (field !== "bones") return;
    const bones = description.bones ?? [];
    const frames = (list: readonly Bone[]): string =>
      JSON.stringify(list.map(({ name, parent, position, rotation }) => [name, parent, position, rotation]));
    const carrying = ({ limbs }: Rig): string => limbs.map(({ bone }) => bone).join();
    const isSame = frames(bones) === frames(store.builds.get(row).bones);
    const moves = isSame && carrying(new Rig(bones, undefined, "bones")) === carrying(store.rigOf(row));
    const posed = isSame ? description : { ...description, pose: undefined, target: undefined };
    const build = editor.prepare(moves ? posed : { ...posed, velocities: undefined }, "");
    store.host.removeHoldings(store.dolls.columns.id[row]);
    build(row);
  }

  remove(row: number): void {
    this.store.release(row);
  }

  describe(row: number): Parsed {
    return this.editor.describe(row);
  }

  restored(): void {
    this.store.builds.forget();
  }

  handle(entry: ObjectEntry): Partial<RagdollFields> {
    const { store, editor } = this;
    const { columns } = store.dolls;
    const members: PropertyDescriptorMap = {
      mode: {
        get: () => MODES[columns.mode[entry.row]],
        set: (value) => editor.setMode(entry.edit(), parse(SETTINGS.mode, value, "mode")),
      },
      pose: {
        get: () => editor.named(entry.row, blendedPose(store, entry.row)),
        set: (value) => editor.setPose(entry.edit(), parse(poseSchema, value, "pose")),
      },
      target: {
        get: () => editor.named(entry.row, store.targetOf(entry.row)),
        set: (value) => editor.setTarget(entry.edit(), parse(poseSchema, value, "target")),
      },
      velocity: {
        get: () => meanOf(store, entry.row, "velocity"),
        set: (value) => editor.setVelocity(entry.edit(), parse(schema.entries.velocity.wrapped, value, "velocity")),
      },
      bodies: { get: () => store.bodiesOf(entry.row) },
      position: { get: () => meanOf(store, entry.row, "center") },
      sleeping: { get: () => store.bodiesOf(entry.row).every((body) => body.sleeping) },
      bone: { value: (name: string) => this.boneHandle(entry, name) },
      readPose: { value: (alpha = 1) => flatten(blendedPose(store, entry.row, parse(share, alpha, "alpha"))) },
    };
    for (const key of NUMBERS) {
      members[key] = {
        get: () => columns[key][entry.row],
        set: (value) => editor.setNumber(entry.edit(), key, parse(SETTINGS[key], value, key)),
      };
    }
    return Object.defineProperties({}, members);
  }

  private boneHandle(entry: ObjectEntry, name: string): RagdollBone {
    const { store, editor } = this;
    const bone = (): number => store.rigOf(entry.row).skeleton.find(name, "name");
    const limb = (): number => store.rigOf(entry.row).limbOf[bone()];
    const place = (): Pose => store.rigOf(entry.row).skeleton.toWorld(blendedPose(store, entry.row))[bone()];
    bone();
    return {
      get body() {
        return store.bodiesOf(entry.row)[limb()];
      },
      get joint() {
        return limb() === NONE ? undefined : store.host.joint(store.jointRow(store.limbs.start(entry.row) + limb()));
      },
      get position() {
        return place().position;
      },
      get rotation() {
        return place().rotation;
      },
      get strength() {
        return store.bones.view(entry.row, "strength")[bone()];
      },
      set strength(value) {
        editor.setStrength(entry.edit(), bone(), parse(strength, value, "strength"));
      },
    };
  }
}

function flatten(pose: readonly Pose[]): Float64Array {
  const numbers = new Float64Array(7 * pose.length);
  for (const [bone, own] of pose.entries()) putPose(own, numbers, bone);
  return numbers;
}

/** An arm in each mode, over a floor. */
const samples = (): Sample[] => [
  {
    bodies: [{ type: "static", colliders: [{ shape: { type: "plane" } }] }],
    objects: MODES.map((mode, index) => ({
      type: "ragdoll",
      mode,
      blend: 0.8,
      pin: 0.5,
      mass: 5,
      bones: [
        { name: "arm", position: [0, 0.1, index], rotation: [0, 0, 0, 1], strength: 2 },
        { name: "forearm", parent: "arm", position: [0.3, 0, 0], joint: { type: "hinge", axis: [0, 0, 1] } },
        { name: "hand", parent: "forearm", position: [0.3, 0, 0], capsules: [{ to: [0.1, 0, 0], radius: 0.04 }] },
        { name: "finger", parent: "hand", position: [0.1, 0, 0] },
      ],
      pose: [{ name: "forearm", rotation: [0, 0, 0.1, 1] }],
      target: [{ name: "forearm", rotation: [0, 0, 0.3, 1] }],
    })),
  },
];

/** The system for objects of the type `ragdoll`. */
export const ragdoll: SystemPlugin<RagdollDescription, unknown, RagdollFields> = defineSystem<
  RagdollDescription,
  Parsed,
  RagdollFields
>({
  name: "ragdoll",
  description: "A skeleton of jointed bodies that follows an animation, chases it with motors, or falls limp.",
  kits: collisionKits,
  schema,
  samples,
  useFactory: (services) => new Ragdolls(services),
});
