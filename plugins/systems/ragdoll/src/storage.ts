import type { Body, Joint, State, SystemHost, TableOf, Tables } from "@trunnion/core";
import { defineTable, f64, i32, NONE, RowPool, u8, u32 } from "@trunnion/core";
import { Descriptions, Ranges } from "@trunnion/points";
import { type Pose, poseAt } from "./poses.js";
import { Rig } from "./rig.js";
import type { Bone } from "./schema.js";

/** The settings that have a column of the same name. */
export const NUMBERS = ["blend", "strength", "pin", "jointFriction", "friction", "group", "mask"] as const;

/** Places in `MODES`. */
export const Mode = { dynamic: 0, animated: 1, powered: 2 } as const;

const RAGDOLLS = defineTable({
  name: "ragdolls",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    mode: u8(),
    /** Whether it has become animated since the last step. */
    caught: u8(),
    /** Whether the bodies are to be put at their goals when this step ends. */
    leaps: u8(),
    blend: f64(),
    strength: f64(),
    pin: f64(),
    jointFriction: f64(),
    friction: f64(),
    group: f64(),
    mask: f64(),
  },
});

const BONES = defineTable({ name: "bones", role: "state", columns: { target: f64(7), strength: f64() } });

const LIMBS = defineTable({
  name: "limbs",
  role: "state",
  columns: {
    body: i32(),
    /** The row of its joint, or of a root's pin. It holds only while that joint has the id, as a joint can break. */
    joint: i32(),
    jointId: u32(),
    /** Its target, in the world. */
    goal: f64(7),
    /** What its motors aim at, now and in the step before: frame b in frame a, or a pin's frame in the world. */
    aim: f64(7),
    formerAim: f64(7),
  },
});

/** What a rig is worked out from. */
export interface Build {
  bones: Bone[];
  mass?: number;
}

/** The tables of ragdolls. A `row` is a ragdoll's, and `at` a row of `limbs`. */
export class Store {
  readonly dolls: TableOf<typeof RAGDOLLS>;
  readonly pool: RowPool;
  readonly bones: Ranges<typeof BONES.columns>;
  readonly limbs: Ranges<typeof LIMBS.columns>;
  readonly builds: Descriptions<Build>;
  private readonly rigs = new WeakMap<Build, Rig>();

  constructor(
    tables: Tables,
    readonly state: State,
    readonly host: SystemHost,
  ) {
    this.dolls = tables.create(RAGDOLLS);
    this.pool = new RowPool(tables, this.dolls);
    this.bones = new Ranges(tables, "ragdoll", BONES);
    this.limbs = new Ranges(tables, "ragdoll", LIMBS);
    this.builds = new Descriptions(tables, "ragdoll", host);
  }

  release(row: number): void {
    for (const ranges of [this.bones, this.limbs, this.builds]) ranges.free(row);
    this.pool.release(row);
  }

  rigOf(row: number): Rig {
    const build = this.builds.get(row);
    const rig = this.rigs.get(build) ?? new Rig(build.bones, build.mass, "bones");
    this.rigs.set(build, rig);
    return rig;
  }

  targetOf(row: number): Pose[] {
    const numbers = this.bones.view(row, "target");
    return Array.from({ length: this.bones.count(row) }, (_, bone) => poseAt(numbers, bone));
  }

  bodiesOf(row: number): Body[] {
    return Array.from(this.limbs.view(row, "body"), (body) => this.host.body(body) as Body);
  }

  /** The row of a limb's joint, or `NONE`. */
  jointRow(at: number): number {
    const { joint, jointId } = this.limbs.columns;
    return jointId[at] !== 0 && this.state.joints.columns.id[joint[at]] === jointId[at] ? joint[at] : NONE;
  }

  setJoint(at: number, joint: Joint): void {
    this.limbs.columns.joint[at] = this.host.jointRow(joint);
    this.limbs.columns.jointId[at] = joint.id;
  }
}
