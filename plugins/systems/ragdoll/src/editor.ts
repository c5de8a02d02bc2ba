import type { ShapeLibrary, ShapeTests, Vec3 } from "@trunnion/core";
import { parse, pathTo, vec3 } from "@trunnion/core";
import { checkLength, copyOf } from "@trunnion/points";
import { Assembly } from "./assembly.js";
import type { BonePose, RagdollMode } from "./description.js";
import { humanoidBones } from "./humanoid.js";
import { Muscles } from "./muscles.js";
import { type Pose, putPose } from "./poses.js";
import { meanOf, physicalPose } from "./posing.js";
import { Rig } from "./rig.js";
import { MODES, type Parsed, type ParsedPose, skeleton as skeletonSchema } from "./schema.js";
import { Mode, NUMBERS, type Store } from "./storage.js";

/** Turns descriptions into ragdolls and back, and changes them. */
export class Editor {
  readonly muscles: Muscles;
  private readonly assembly: Assembly;

  constructor(
    private readonly store: Store,
    library: ShapeLibrary,
    tests: ShapeTests,
  ) {
    this.muscles = new Muscles(store);
    this.assembly = new Assembly(store, library, tests);
  }

  /** Checks a description, and gives the function that builds it in a row. */
  prepare(description: Parsed, path: string): (row: number) => void {
    const { store } = this;
    const { mass, velocity, velocities } = description;
    const bones = description.bones ?? parse(skeletonSchema, humanoidBones(), "");
    const { skeleton, limbs } = new Rig(bones, mass, pathTo(path, "bones"));
    const start = skeleton.merge(bones, description.pose, pathTo(path, "pose"));
    const target = skeleton.merge(description.target ? bones : start, description.target, pathTo(path, "target"));
    checkLength(velocities, 6 * limbs.length, pathTo(path, "velocities"));
    return (row) => {
      store.builds.set(row, { bones: bones.map((bone) => ({ ...bone, strength: undefined })), mass });
      store.bones.reset(row, bones.length);
      store.bones.view(row, "strength").set(bones.map(({ strength = 1 }) => strength));
      for (const key of NUMBERS) store.dolls.columns[key][row] = description[key];
      this.assembly.build(row, path);
      this.assembly.coat(row);
      this.assembly.tighten(row);
      this.storeTarget(row, target);
      this.place(row, description.pose ? skeleton.merge(target, description.pose, "") : target);
      this.applyMode(row, description.mode);
      this.muscles.aim(row, true);
      if (velocities) this.setVelocities(row, velocities);
      if (velocity) this.setVelocity(row, velocity);
    };
  }

  describe(row: number): Parsed {
    const { store } = this;
    const { columns } = store.dolls;
    const { bones, mass } = copyOf(store.builds.get(row));
    const strengths = store.bones.view(row, "strength");
    return {
      bones: bones.map((bone, index) => (strengths[index] === 1 ? bone : { ...bone, strength: strengths[index] })),
      mass,
      mode: MODES[columns.mode[row]],
      ...(Object.fromEntries(NUMBERS.map((key) => [key, columns[key][row]])) as Pick<Parsed, (typeof NUMBERS)[number]>),
      pose: this.named(row, physicalPose(store, row)),
      target: this.named(row, store.targetOf(row)),
      velocities: Float64Array.from(store.bodiesOf(row).flatMap((body) => [...body.velocity, ...body.angularVelocity])),
    };
  }

  named(row: number, pose: readonly Pose[]): BonePose[] {
    const { bones } = this.store.builds.get(row);
    return pose.map(({ position, rotation }, bone) => ({ name: bones[bone].name, position, rotation }));
  }

  setNumber(row: number, key: (typeof NUMBERS)[number], value: number): void {
    if (this.store.dolls.columns[key][row] === value) return;
    this.store.dolls.columns[key][row] = value;
    if (key === "friction" || key === "group" || key === "mask") this.assembly.coat(row);
    else if (key !== "blend") this.retune(row, key === "jointFriction");
  }

  setStrength(row: number, bone: number, strength: number): void {
    this.store.bones.view(row, "strength")[bone] = strength;
    this.retune(row, false);
  }

  setMass(row: number, mass: number | undefined): void {
    const { store } = this;
    store.builds.set(row, { ...store.builds.get(row), mass });
    const { limbs } = store.rigOf(row);
    for (const [limb, body] of store.bodiesOf(row).entries()) body.mass = limbs[limb].mass;
    this.retune(row, true);
  }

  setMode(row: number, mode: RagdollMode): void {
    const { columns } = this.store.dolls;
    const before = columns.mode[row];
    if (before === Mode[mode]) return;
    this.applyMode(row, mode);
    columns.caught[row] = Number(mode === "animated");
    if (mode === "powered" || before === Mode.animated) this.muscles.aim(row, true);
  }

  setTarget(row: number, given: ParsedPose): void {
    const { store } = this;
    const target = store.rigOf(row).skeleton.merge(store.targetOf(row), given, "target");
    const before = store.limbs.view(row, "goal").slice();
    this.storeTarget(row, target);
    const mode = store.dolls.columns.mode[row];
    if (mode === Mode.dynamic || store.limbs.view(row, "goal").every((value, i) => value === before[i])) return;
    if (mode === Mode.powered) this.muscles.aim(row, false);
    for (const body of [...store.limbs.view(row, "body")]) store.host.wake(body);
  }

  setPose(row: number, given: ParsedPose): void {
    const { store } = this;
    this.place(row, store.rigOf(row).skeleton.merge(physicalPose(store, row), given, "pose"));
  }

  setVelocity(row: number, velocity: Vec3): void {
    const change = vec3.sub(velocity, meanOf(this.store, row, "velocity"));
    for (const body of this.store.bodiesOf(row)) body.velocity = vec3.add(body.velocity, change);
  }

  setVelocities(row: number, velocities: Float64Array): void {
    checkLength(velocities, 6 * this.store.limbs.count(row), "velocities");
    for (const [limb, body] of this.store.bodiesOf(row).entries()) {
      body.velocity = vec3.read(velocities, 6 * limb);
      body.angularVelocity = vec3.read(velocities, 6 * limb + 3);
    }
  }

  private retune(row: number, friction: boolean): void {
    if (friction) this.assembly.tighten(row);
    if (this.store.dolls.columns.mode[row] !== Mode.powered) return;
    this.muscles.tune(row);
    this.muscles.aim(row, false);
  }

  private applyMode(row: number, mode: RagdollMode): void {
    this.store.dolls.columns.mode[row] = Mode[mode];
    for (const body of this.store.bodiesOf(row)) body.type = mode === "animated" ? "kinematic" : "dynamic";
    this.muscles.tune(row);
  }

  private storeTarget(row: number, target: readonly Pose[]): void {
    const { skeleton, limbs } = this.store.rigOf(row);
    const [targets, goals] = [this.store.bones.view(row, "target"), this.store.limbs.view(row, "goal")];
    const world = skeleton.toWorld(target);
    for (const [bone, pose] of target.entries()) putPose(pose, targets, bone);
    for (const [limb, { bone }] of limbs.entries()) putPose(world[bone], goals, limb);
  }

  private place(row: number, pose: readonly Pose[]): void {
    const { store } = this;
    const { skeleton, limbs } = store.rigOf(row);
    const world = skeleton.toWorld(pose);
    for (const [limb, body] of store.bodiesOf(row).entries()) Object.assign(body, world[limbs[limb].bone]);
    this.muscles.unwind(row);
  }
}
