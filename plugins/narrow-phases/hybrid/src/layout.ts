import {
  ACTIVE_CONTACTS,
  BODIES,
  BodyFlag,
  COLLIDERS,
  CONTACTS,
  ContactFlag,
  defineRowList,
  defineTable,
  f32,
  f64,
  i32,
  LINEAR_SLOP,
  MANIFOLD_POINTS,
  MANIFOLDS,
  NONE,
  SPECULATIVE_DISTANCE,
  u8,
  u32,
} from "@trunnion/core";

/** How a shape is collided. `revolved` is a cylinder or a cone, and `other` is left to the collision kit. */
export const Kind = {
  uncopied: 0,
  sphere: 1,
  capsule: 2,
  box: 3,
  hull: 4,
  revolved: 5,
  plane: 6,
  surface: 7,
  other: 8,
} as const;

/** What became of a contact in WebAssembly. */
export const Outcome = {
  done: 0,
  /** It must be tried again once its shapes are copied. */
  needsShapes: 1,
  /** The same, for a branch of a surface's tree. */
  needsBranch: 2,
  /** The same, once it has more manifolds. */
  needsManifolds: 3,
  /** It is written, but has manifolds to spare or on new materials. */
  needsTidying: 4,
  needsKit: 5,
  /** Of a sweep: it is done, and there is no time of impact to read. */
  clear: 6,
} as const;

/** A hull with more corners to a face is left to the collision kit. It bounds the working memory. */
export const MOST_CORNERS = 256;

/** With more vertices in a hull, climbing to the best axis is quicker than trying them all. */
const MOST_VERTICES = 48;

/** The numbers in a v128. A block holds this many vertices, faces or edges, and the last one repeats to fill it. */
export const LANES = 4;

/** A neighbourhood holds up to two groups of 16 triangles: as many as a v128 has bytes. */
const NEAR_TRIANGLES = 32;

const lanes = f32(LANES);

/** Copies of the shapes, by their row in the library. */
const SHAPE_COPIES = defineTable({
  name: "shapes",
  role: "scratch",
  packed: true,
  columns: {
    kind: i32(),
    /** Of two shapes, the one with the higher rank is A. */
    rank: f32(),
    /** The radius round the core of a sphere or a capsule. */
    rounding: f32(),
    halfHeight: f32(),
    /**
     * Of a box about the origin that holds a polyhedron. Of a capsule, a cylinder or a cone: the lower radius of
     * the core, its half height and its upper radius.
     */
    halfExtents: f32(4),
    centroid: f32(4),
    innerRadius: f32(),
    outerRadius: f32(),
    /** No point of the core is further than this from the shape's origin. */
    lever: f32(),
    firstFace: i32(),
    faceCount: i32(),
    /** The first block, and the end of the blocks. */
    vertexBlocks: i32(2),
    faceBlocks: i32(2),
    edgeBlocks: i32(2),
    /** Of a hull that has rows in `sectors`: one more than the first. Otherwise 0. */
    sectors: i32(),
    /** Of a surface: its first node, whether it has an inside, and whether its triangles have materials. */
    root: i32(),
    solid: i32(),
    hasMaterials: i32(),
  },
});

const VERTEX_BLOCKS = defineTable({
  name: "vertexBlocks",
  role: "scratch",
  packed: true,
  columns: { x: lanes, y: lanes, z: lanes },
});

const FACE_BLOCKS = defineTable({
  name: "faceBlocks",
  role: "scratch",
  packed: true,
  columns: { x: lanes, y: lanes, z: lanes, offset: lanes },
});

/** For a hull of many vertices, blocks of just those that matter in one sector of directions. See `sectors.ts`. */
const SECTORS = defineTable({
  name: "sectors",
  role: "scratch",
  packed: true,
  columns: {
    vertexBlocks: i32(2),
    faceBlocks: i32(2),
    /** Where the numbers of the faces in those blocks start in `sectorFaces`. */
    firstFace: i32(),
  },
});

/** Each vector is four x, four y and four z. */
const EDGE_BLOCKS = defineTable({
  name: "edgeBlocks",
  role: "scratch",
  packed: true,
  columns: {
    tail: f32(3 * LANES),
    /** A unit vector. */
    along: f32(3 * LANES),
    /** The normal of the face that runs from tail to head. */
    left: f32(3 * LANES),
    right: f32(3 * LANES),
    /** Of half the angle between the two normals. */
    secant: lanes,
    length: lanes,
  },
});

/** A box has its faces in the order +X, -X, +Y, -Y, +Z, -Z. */
const FACES = defineTable({
  name: "faces",
  role: "scratch",
  packed: true,
  columns: {
    /** The outward normal, then the offset along it. */
    plane: f32(4),
    /** The first corner, and the end of the corners. */
    corners: i32(2),
    /** The number of its first corner within the shape, which names features. */
    label: i32(),
  },
});

/** The corners of faces, anticlockwise. */
const CORNERS = defineTable({
  name: "corners",
  role: "scratch",
  packed: true,
  columns: {
    position: f32(4),
    /** The plane through the edge to the next corner, at right angles to the face and facing out of it. */
    side: f32(4),
  },
});

/** The trees of surfaces. Each vector is four x, four y and four z. */
const NODES = defineTable({
  name: "nodes",
  role: "scratch",
  packed: true,
  columns: {
    low: f32(3 * LANES),
    high: f32(3 * LANES),
    /** A node, the complement of a row of `triangles`, or 0 for a branch that is not yet copied. */
    child: i32(LANES),
    /** The branch's node in the surface's own tree. */
    source: i32(LANES),
  },
});

/** As the shapes kit's `Triangle`. */
const TRIANGLES = defineTable({
  name: "triangles",
  role: "scratch",
  packed: true,
  columns: {
    corners: f64(9),
    /** The normal, then the offset along it. */
    plane: f64(4),
    /** Its number in the surface. */
    index: i32(),
    material: i32(),
    frontEdges: i32(),
    backEdges: i32(),
  },
});

/** For each contact with a surface, the triangles in a box round the other shape. It spares most searches of the tree. */
const NEIGHBOURHOODS = defineTable({
  name: "neighbourhoods",
  role: "scratch",
  packed: true,
  columns: {
    /** In the surface's frame. */
    low: f32(4),
    high: f32(4),
    root: i32(),
    /** `NONE` if they are too many. */
    size: i32(),
    /** For each group the least x, y and z of its triangles and then the greatest, in 255ths of the box. */
    bounds: u8(6 * NEAR_TRIANGLES),
    triangles: i32(NEAR_TRIANGLES),
  },
});

/** What is known of each contact from the last time that it was really collided. */
const MEMORIES = defineTable({
  name: "memories",
  role: "cache",
  packed: true,
  columns: {
    /** B's pose in A's frame. */
    position: f64(3),
    /** The result serves until B has drifted this far from that pose (m). */
    allowance: f32(),
    /** What is left of the sum of drifts that it may serve for (m). */
    credit: f32(),
    rotation: f32(4),
    /** The features that gave the separating axis, and the separation along it at the last full search. */
    axis: u32(),
    axisSeparation: f32(),
    pointCount: i32(),
  },
});

/** The points of each manifold, in a form that follows the two shapes. */
const ANCHORS = defineTable({
  name: "anchors",
  role: "cache",
  packed: true,
  columns: {
    /** From A to B, in A's frame. A curved pair with no point keeps its last axis here. */
    normal: f32(4),
    /** On B's core, in B's frame. */
    x: lanes,
    y: lanes,
    z: lanes,
    /** The separation of each point, less its height along the normal above B's remembered origin. */
    base: lanes,
    /** That of the triangles that are touched. */
    material: i32(),
  },
});

/** By contact: its {@link Outcome} in this step, and the number that goes with it. */
const OUTCOMES = defineTable({ name: "outcomes", role: "scratch", columns: { outcome: u8(), wanted: i32() } });

/** The contacts that WebAssembly could not finish. */
const DEFERRED = defineRowList("deferred", "scratch");

/** The records of `assembly/records.ts`. */
const WORKSPACE = defineTable({ name: "workspace", role: "scratch", columns: { bytes: u8() } });

export const layout = {
  tables: {
    bodies: BODIES,
    colliders: COLLIDERS,
    contacts: CONTACTS,
    manifolds: MANIFOLDS,
    activeContacts: ACTIVE_CONTACTS,
    shapes: SHAPE_COPIES,
    vertexBlocks: VERTEX_BLOCKS,
    faceBlocks: FACE_BLOCKS,
    edgeBlocks: EDGE_BLOCKS,
    sectors: SECTORS,
    sectorFaces: defineRowList("sectorFaces", "scratch"),
    faces: FACES,
    corners: CORNERS,
    nodes: NODES,
    triangles: TRIANGLES,
    neighbourhoods: NEIGHBOURHOODS,
    memories: MEMORIES,
    anchors: ANCHORS,
    outcomes: OUTCOMES,
    deferred: DEFERRED,
    workspace: WORKSPACE,
  },
  constants: {
    AWAKE: BodyFlag.awake,
    ContactFlag,
    Kind,
    Outcome,
    LANES,
    LINEAR_SLOP,
    MANIFOLD_POINTS,
    MOST_CORNERS,
    MOST_VERTICES,
    NEAR_TRIANGLES,
    NONE,
    SPECULATIVE_DISTANCE,
  },
};
