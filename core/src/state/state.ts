import { token } from "../di.js";
import type { Vec3 } from "../math/vector.js";
import { defineTable, f64, u32 } from "../memory/layout.js";
import { defineRowList, type RowList } from "../memory/rows.js";
import type { TableOf, Tables } from "../memory/table.js";
import { BODIES } from "./bodies.js";
import { COLLIDERS, SHAPES } from "./colliders.js";
import { CONTACTS, MANIFOLDS } from "./contacts.js";
import { JOINTS } from "./joints.js";
import { BODY_MOVERS, CONTACT_CONSTRAINTS, JOINT_CONSTRAINTS, MOVERS } from "./step-tables.js";

/** The dynamic and kinematic bodies that are awake. */
export const AWAKE = defineRowList("awake", "state");
/** The contacts that the narrow phase updates: those with an awake body, and fresh ones. */
export const ACTIVE_CONTACTS = defineRowList("activeContacts", "state");
/** The joints with an awake body. */
export const ACTIVE_JOINTS = defineRowList("activeJoints", "state");

/** The colliders that have `ColliderFlag.moved`. */
export const MOVED = defineRowList("moved", "state");

/** One row of counters. */
export const CLOCK = defineTable({
  name: "clock",
  role: "state",
  columns: {
    /** Simulated seconds. */
    time: f64(),
    /** The length of the last step. */
    lastDt: f64(),
    /** The last id that was given to an entry. */
    lastId: u32(),
    lastRevision: u32(),
  },
});

/** The part of the config that belongs to the scene. */
export interface Settings {
  gravity: Vec3;
  dt: number;
  sleep: boolean;
}

/** The kernel's tables. A plugin may read them all, and writes only what its slot gives. */
export class State {
  readonly settings: Settings = { gravity: [0, -9.81, 0], dt: 1 / 60, sleep: true };
  readonly clock: TableOf<typeof CLOCK>;
  readonly bodies: TableOf<typeof BODIES>;
  readonly colliders: TableOf<typeof COLLIDERS>;
  readonly shapes: TableOf<typeof SHAPES>;
  readonly contacts: TableOf<typeof CONTACTS>;
  readonly manifolds: TableOf<typeof MANIFOLDS>;
  readonly joints: TableOf<typeof JOINTS>;
  readonly awake: RowList;
  readonly activeContacts: RowList;
  readonly activeJoints: RowList;
  readonly moved: RowList;
  readonly movers: TableOf<typeof MOVERS>;
  readonly bodyMovers: TableOf<typeof BODY_MOVERS>;
  readonly contactConstraints: TableOf<typeof CONTACT_CONSTRAINTS>;
  readonly jointConstraints: TableOf<typeof JOINT_CONSTRAINTS>;

  constructor(tables: Tables) {
    this.clock = tables.create(CLOCK);
    this.clock.push();
    this.bodies = tables.create(BODIES);
    this.colliders = tables.create(COLLIDERS);
    this.shapes = tables.create(SHAPES);
    this.contacts = tables.create(CONTACTS);
    this.manifolds = tables.create(MANIFOLDS);
    this.joints = tables.create(JOINTS);
    this.awake = tables.create(AWAKE);
    this.activeContacts = tables.create(ACTIVE_CONTACTS);
    this.activeJoints = tables.create(ACTIVE_JOINTS);
    this.moved = tables.create(MOVED);
    this.movers = tables.create(MOVERS);
    this.bodyMovers = tables.create(BODY_MOVERS);
    this.contactConstraints = tables.create(CONTACT_CONSTRAINTS);
    this.jointConstraints = tables.create(JOINT_CONSTRAINTS);
  }
}

/** The world's {@link State}. */
export const STATE = token<State>("state");
