import type { GLTF } from "@gltf-transform/core";
import {
  type Body,
  type BodyDescription,
  type JointDescription,
  type Labels,
  quote,
  type Scene,
  type World,
} from "@trunnion/core";
import { loadScene } from "@trunnion/standard";
import { remembered } from "../remembered.js";
import { SUPPLEMENT_VERSION } from "../scene/supplement.js";
import type { GltfWarning } from "../warnings.js";
import { DraftFile, poseFields } from "./draft-file.js";
import { addExactTerms, type Written } from "./exact.js";
import { describeCollider, isFiltered } from "./khr-colliders.js";
import { describeJoint, type FramedJoint, unsaidOfJoint } from "./khr-joints.js";
import { KhrLists } from "./khr-lists.js";
import { describeMotion } from "./khr-motion.js";
import { Looks, PLAIN, paintOf } from "./looks.js";

/** The fields that glTF has no word for, and their defaults. They hold whatever else of a node is edited. */
const UNSAID = {
  body: { linearDamping: 0, angularDamping: 0, ccd: false, enabled: true, lock: undefined },
  collider: { density: 1000, rollingFriction: 0 },
  joint: { breakForce: undefined, breakTorque: undefined },
};

const USUAL_GRAVITY = [0, -9.81, 0];

type Role = keyof typeof UNSAID;

/** Typed arrays become plain ones. An infinite limit is no limit. */
const asJson = (scene: Scene): Scene =>
  JSON.parse(
    JSON.stringify(scene, (key, value: unknown) => {
      if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
      return value === Infinity && key in UNSAID.joint ? undefined : value;
    }),
  );

/** Tells whether a joint is between bodies that the file has nodes for. */
function nodeTest({ bodies = [] }: Scene): (joint: JointDescription) => boolean {
  const names = new Set<unknown>([undefined, ...bodies.map(({ name }) => name)]);
  return (joint) => joint.type !== "gear" && names.has(joint.a) && names.has(joint.b);
}

class SceneWriter {
  readonly file = new DraftFile();
  private readonly looks = new Looks(this.file);
  private readonly lists = new KhrLists();
  private readonly written = new Map<number, Written>();
  private readonly bodyNodes = new Map<unknown, number>();
  /** The nodes that have each field that other programs will not see. */
  private readonly unsaid = new Map<string, number[]>();
  /** The names that `world` does not know of. */
  private readonly taken: Set<unknown>;
  private readonly hasFilters: boolean;

  /** `world` has the scene's bodies and joints, as the engine has understood them. */
  constructor(
    private readonly scene: Scene,
    private readonly world: World,
  ) {
    this.taken = new Set(scene.objects?.map(({ name }) => name));
    this.hasFilters = world.bodies.some(({ colliders }) => colliders.some(isFiltered));
  }

  async write(): Promise<GltfWarning[]> {
    const { file, scene, world } = this;
    const { gravity, dt, sleep, config, objects = [], bodies = [], joints = [] } = scene;
    const root = file.defaultScene();
    for (const [place, body] of world.bodies.entries()) this.addBody(body, bodies[place], place);
    const nodeless: object[] = [];
    const framed = (world.joints.length > 0 ? (world.toScene().joints ?? []) : []).values();
    const hasNode = nodeTest(scene);
    for (const [place, joint] of joints.entries()) {
      if (hasNode(joint)) this.addJoint(framed.next().value as FramedJoint, joint, place);
      else nodeless.push({ ...joint, place });
    }
    const extensions = this.lists.describe();
    if (Object.keys(extensions).length > 0) file.json.extensions = extensions;
    file.json.extensionsUsed = ["KHR_implicit_shapes", "KHR_physics_rigid_bodies"];
    await addExactTerms(file, this.written);
    const lists = { ...(objects.length > 0 && { objects }), ...(nodeless.length > 0 && { joints: nodeless }) };
    root.extras = { trunnion: { version: SUPPLEMENT_VERSION, gravity, dt, sleep, config, ...lists } };
    const kinds = [...new Set(objects.map(({ type }) => `objects of the type ${quote(type)}`))];
    const ofFile = [
      ...(String(world.config.gravity) === String(USUAL_GRAVITY) ? [] : ["gravity"]),
      ...(nodeless.length > 0 ? ["gears or joints to the bodies of objects"] : []),
      ...kinds,
    ];
    return [...ofFile.map((what) => ({ message: unseen(what) })), ...this.warningsOfNodes()];
  }

  private warningsOfNodes(): GltfWarning[] {
    return [...this.unsaid].map(([field, [node, ...others]]) => {
      const more = others.length > 0 ? ` and ${others.length} more` : "";
      return { node, message: `node ${node} ${quote(this.file.nodes[node].name)}${more}: ${unseen(field)}` };
    });
  }

  private addBody(body: Body, original: BodyDescription, place: number): void {
    const physics = body.type === "static" ? undefined : { motion: describeMotion(body, original) };
    const name = this.nameOf(original, `body ${place}`);
    const node = this.addEntry("body", original, { name, ...poseFields(body) }, physics);
    this.bodyNodes.set(original.name, node);
    for (const [number, collider] of body.colliders.entries()) {
      const stated = (original.colliders ?? [])[number];
      const { shape, scale, trigger, extras } = collider;
      const geometry = this.looks.geometry(shape, scale);
      const mesh = trigger
        ? undefined
        : this.looks.mesh(geometry, paintOf(extras, paintOf(body.extras, PLAIN[body.type])));
      const volume = describeCollider(
        collider,
        geometry,
        () => mesh ?? this.looks.mesh(geometry),
        this.hasFilters,
        this.lists,
      );
      const fields = { name: this.nameOf(stated, `${name} collider ${number}`), ...poseFields(collider), mesh };
      const child = this.addEntry("collider", stated, fields, volume, node);
      if ("materials" in shape && shape.materials?.length) this.noteUnsaid("materials", child);
    }
  }

  private addJoint(joint: FramedJoint, original: Labels, place: number): void {
    const name = this.nameOf(original, `joint ${place}`);
    const connectedNode = this.file.addNode(
      { name: `${name} b`, ...poseFields(joint.frameB ?? {}) },
      this.bodyNodes.get(joint.b),
    );
    const attachment = {
      connectedNode,
      joint: this.lists.add("physicsJoints", describeJoint(joint)),
      ...(joint.collide && { enableCollision: true }),
    };
    const parent = joint.a === undefined ? undefined : this.bodyNodes.get(joint.a);
    const node = this.addEntry(
      "joint",
      original,
      { name, ...poseFields(joint.frameA ?? {}) },
      { joint: attachment },
      parent,
    );
    const written = this.written.get(node) as Written;
    written.supplement.place = place;
    written.frames = [node, connectedNode];
    for (const field of unsaidOfJoint(joint)) this.noteUnsaid(field, node);
  }

  private addEntry(role: Role, original: Labels, fields: GLTF.INode, physics?: object, parent?: number): number {
    const defaults: Record<string, unknown> = UNSAID[role];
    const unsaid = Object.entries(original).filter(
      ([key, value]) => Object.hasOwn(defaults, key) && value !== defaults[key],
    );
    const supplement = Object.fromEntries(unsaid);
    const extensions = physics && { KHR_physics_rigid_bodies: physics };
    const node = this.file.addNode({ ...fields, extensions, extras: { trunnion: { [role]: supplement } } }, parent);
    this.written.set(node, { original, supplement });
    // The mass says what the density comes to.
    for (const [field] of unsaid) if (field !== "density") this.noteUnsaid(field, node);
    return node;
  }

  private noteUnsaid(field: string, node: number): void {
    remembered(this.unsaid, `"${field}"`, () => []).push(node);
  }

  private nameOf({ name }: Labels, invented: string): string {
    if (name) return name;
    let unique = invented;
    while (this.taken.has(unique) || this.world.has(unique)) unique += "'";
    this.taken.add(unique);
    return unique;
  }
}

const unseen = (what: string): string => `glTF has no word for ${what}, which only Trunnion will read back`;

/** A scene, which must be one that loads, as a file with the KHR physics extensions, and warnings of what other programs will not find in it. */
export async function draftScene(scene: Scene): Promise<{ file: DraftFile; warnings: GltfWarning[] }> {
  // Objects go into the file as they are described, and might change the bodies.
  const joints = scene.joints?.filter(nodeTest(scene)) ?? [];
  const world = loadScene({ ...scene, config: { preset: "reference" }, joints, objects: [] });
  try {
    const writer = new SceneWriter(asJson(scene), world);
    return { file: writer.file, warnings: await writer.write() };
  } finally {
    world.dispose();
  }
}
