import {
  BODIES,
  BODY_MOVERS,
  BodyFlag,
  CONTACT_CONSTRAINTS,
  defineTable,
  f32,
  i32,
  JOINT_CONSTRAINTS,
  JOINTS,
  JointAxis,
  JointFlag,
  LIMITS,
  LINEAR_SLOP,
  MANIFOLD_POINTS,
  MANIFOLDS,
  MOVERS,
  Motor,
  NONE,
  PUSH_OUT_SPEED,
  RESTITUTION_THRESHOLD,
  STICKING_SPEED,
  u8,
  u32,
} from "@trunnion/core";

/** The size of a row of the tables that hold AssemblyScript records: one line of the processor's cache. */
export const LINE_BYTES = 64;

/** What acts on one coordinate of a joint, each with a load of its own. `bound` is its lock or its limits. */
const Term = { bound: 0, motor: 1, damping: 2, friction: 3, count: 4 } as const;

/** The three rows of a ball's motors and friction count as coordinates from this on. */
const SPIN_AXIS = JointAxis.count;

/** By manifold: 1 more than the colour that it last had, or 0. The order of solving must last, or stacks never settle. */
const COLOURS = defineTable({ name: "colours", role: "cache", columns: { colour: u8() } });

/** By body: the rotation from which its lean counts. */
const STANCES = defineTable({ name: "stances", role: "cache", columns: { rotation: f32(4) } });

/** By joint: the forces of the last substep, which start the next. */
const JOINT_LOADS = defineTable({
  name: "jointLoads",
  role: "cache",
  packed: true,
  columns: { id: u32(), signature: u32(), pin: f32(3), terms: f32(Term.count * (SPIN_AXIS + 3)) },
});

/** By mover. `jointed` is a list of movers, which cannot be longer. */
const MARKS = defineTable({
  name: "marks",
  role: "scratch",
  columns: { taken: u32(), anchors: i32(), jointed: i32() },
});

/** The contact constraints, then the joint constraints: the key of each, and the constraints in order of key. */
const QUEUE = defineTable({
  name: "queue",
  role: "scratch",
  // Signatures are by joint constraint.
  columns: { key: i32(), sorted: i32(), signature: u32() },
});

/** By bundle: its first place in the queue, and where it lies in `bundles` (bytes). */
const SCHEDULE = defineTable({ name: "schedule", role: "scratch", columns: { place: i32(), offset: u32() } });

/** The runs of bundles of one colour: the first of each, and whether they must be solved one after the other. */
const BATCHES = defineTable({ name: "batches", role: "scratch", columns: { first: i32(), serial: u8() } });

/** Three palettes of 33 colours, and an end. */
export const MOST_BATCHES = 100;

/** By thread. The most that a bundle needs is under half of this. The buckets of the sort borrow the first row. */
const TEMPORARIES = defineTable({ name: "temporaries", role: "scratch", columns: { bytes: u8(8192) } });

const lines = (name: string) => defineTable({ name, role: "scratch", columns: { line: u8(LINE_BYTES) } });

export const layout = {
  tables: {
    bodies: BODIES,
    manifolds: MANIFOLDS,
    joints: JOINTS,
    movers: MOVERS,
    bodyMovers: BODY_MOVERS,
    contactConstraints: CONTACT_CONSTRAINTS,
    jointConstraints: JOINT_CONSTRAINTS,
    colours: COLOURS,
    stances: STANCES,
    jointLoads: JOINT_LOADS,
    marks: MARKS,
    queue: QUEUE,
    schedule: SCHEDULE,
    batches: BATCHES,
    temporaries: TEMPORARIES,
    workspace: lines("workspace"),
    frictions: lines("frictions"),
    rarities: lines("rarities"),
    bundles: lines("bundles"),
  },
  constants: {
    KINEMATIC: BodyFlag.kinematic,
    JointAxis,
    JointFlag,
    Motor,
    Term,
    LINE_BYTES,
    NONE,
    LINEAR_SLOP,
    MANIFOLD_POINTS,
    PUSH_OUT_SPEED,
    RESTITUTION_THRESHOLD,
    STICKING_SPEED,
    SPIN_AXIS,
    SPEED_LIMIT: LIMITS.speed,
  },
};
