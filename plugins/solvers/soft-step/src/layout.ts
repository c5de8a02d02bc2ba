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
  Kick,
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

/** By mover. `listed` is the movers in order of `key`, which puts those of each block together. */
const MARKS = defineTable({
  name: "marks",
  role: "scratch",
  columns: { taken: u32(), anchors: i32(), jointed: u8(), block: i32(), key: i32(), listed: i32() },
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

/** Islands are gathered into blocks of about this many constraints, whose bundles and bodies fit a second-level cache. */
export const BLOCK_SIZE = 768;

/** A block of one vast island is solved in slabs of at least this many constraints. */
export const SLAB_SIZE = 6144;

/** By block. Its places in `listed`, its quartets, its slabs and its batches end where those of the next row begin. */
const BLOCKS = defineTable({
  name: "blocks",
  role: "scratch",
  packed: true,
  columns: {
    /** The number of its constraints. */
    size: i32(),
    /** Whether the threads share each of its passes. */
    shared: i32(),
    /** Whether any of its contacts has restitution. */
    bouncy: i32(),
    firstMover: i32(),
    firstDynamic: i32(),
    firstUnjointed: i32(),
    firstQuartet: i32(),
    firstSlab: i32(),
    contactBatch: i32(),
    jointBatch: i32(),
  },
});

/** The passes of one substep of a shared block, each over a range. */
const JOBS = defineTable({
  name: "jobs",
  role: "scratch",
  columns: { pass: i32(), begin: i32(), end: i32(), grain: i32() },
});

/** The most jobs in a substep for one batch. */
export const JOBS_PER_BATCH = 3;
/** The most for bodies and gears. */
export const OTHER_JOBS = 10;

/** By thread. The most that a bundle needs is under half of this. */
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
    blocks: BLOCKS,
    jobs: JOBS,
    buckets: defineTable({ name: "buckets", role: "scratch", columns: { end: i32() } }),
    kicks: defineTable({ name: "kicks", role: "scratch", columns: { numbers: f32(Kick.stride) } }),
    temporaries: TEMPORARIES,
    workspace: lines("workspace"),
    quartets: lines("quartets"),
    frictions: lines("frictions"),
    rarities: lines("rarities"),
    bundles: lines("bundles"),
  },
  constants: {
    KINEMATIC: BodyFlag.kinematic,
    /** A body with any of these flags has no gyroscopic torque. */
    RIGID: BodyFlag.isotropic | (7 * BodyFlag.lockRotation),
    BLOCK_SIZE,
    SLAB_SIZE,
    JointAxis,
    JointFlag,
    Kick,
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
