import type { BodyDescription, JointDescription, Scene, World } from "@trunnion/core";
import { Animation } from "../file/animation.js";
import type { Container } from "../file/container.js";
import { type Hierarchy, readHierarchy } from "../file/hierarchy.js";
import { posing } from "../file/posing.js";
import { readPhysics } from "../physics/dialects.js";
import { inventPhysics } from "../physics/invented.js";
import { type GltfWarning, Warnings } from "../warnings.js";
import type { Assembly } from "./assembly.js";
import { Bodies, type Draft } from "./bodies.js";
import { addColliders } from "./colliders.js";
import { describeJoints } from "./joints.js";
import { addMass } from "./mass.js";
import { Names } from "./names.js";
import { Probe } from "./probe.js";
import { sceneSupplementOf, supplemented, supplementOf } from "./supplement.js";

/** How a glTF file becomes a scene. */
export interface ReadOptions {
  /** Gives each mesh of a model that has no physics a static collider: its triangles, its hull or the box round it. */
  readonly colliders?: "mesh" | "hull" | "box";
  /**
   * With `colliders`, the names of the nodes that are dynamic, each with the meshes below it. A name that ends in `*`
   * stands for every node with a mesh whose name begins so.
   */
  readonly dynamic?: readonly string[];
  /** Makes kinematic what the file's animations move, for `animate` to drive. [false: they are ignored] */
  readonly animated?: boolean;
}

/** A file, and what it has been read as. */
export interface Model {
  readonly container: Container;
  readonly hierarchy: Hierarchy;
  readonly scene: Scene;
  readonly warnings: readonly GltfWarning[];
  /** By the names of the bodies. */
  readonly drafts: ReadonlyMap<string, Draft>;
  /** Whether the file's animation is followed. If not, `animation` is empty. */
  readonly animated: boolean;
  readonly animation: Animation;
}

function warnOfAnimation({ nodes, warnings }: Assembly, animation: Animation | undefined): void {
  const scaled = new Set<number | undefined>(animation?.scaled);
  for (const { index, parent, mover, motion, collider, trigger } of nodes) {
    const warn = warnings.about(index);
    if (scaled.has(parent?.index)) scaled.add(index);
    if (animation?.passedOver.has(index))
      warn("an animation of it is compressed or follows another, and is not played");
    if (!(motion || collider || trigger) || mover === undefined) continue;
    if (!animation) warn("the animation that moves it is ignored");
    else if (scaled.has(index) && (collider || trigger)) warn("its scale is animated, but its shape keeps one size");
  }
}

/** Joints go in the order of their nodes, but for those that state their place. */
function orderJoints(joints: readonly { readonly place?: number }[]): JointDescription[] {
  const last = Number.MAX_SAFE_INTEGER;
  const ordered = [...joints].sort((a, b) => (a.place ?? last) - (b.place ?? last));
  return ordered.map(({ place: _, ...joint }) => joint as JointDescription);
}

/** The scene that a file amounts to. */
export async function buildModel(container: Container, options: ReadOptions): Promise<Model> {
  const { json } = container;
  const warnings = new Warnings(json);
  const hierarchy = readHierarchy(json);
  const { joints: nodeless, ...settings } = sceneSupplementOf(json);
  const stated = readPhysics(json, hierarchy.shown, warnings);
  const nodes = options.colliders ? inventPhysics(stated, options.colliders, options.dynamic ?? [], warnings) : stated;
  const animation = options.animated ? await Animation.read(container) : undefined;
  const names = new Names();
  const bodies = new Bodies(nodes, animation !== undefined, names, warnings);
  const assembly = { container, hierarchy, nodes, bodies, names, probe: new Probe(), warnings };
  await addColliders(assembly);
  for (const draft of bodies.list()) addMass(draft, assembly.probe);
  const joints = orderJoints([...describeJoints(assembly), ...nodeless]);
  warnOfAnimation(assembly, animation);
  const drafts = bodies.list();
  if (drafts.length === 0 && !settings.objects) {
    warnings.aboutFile('its scene has no physics; the option "colliders" gives its meshes some');
  }
  const start = animation && posing(animation, 0);
  const describe = ({ node, body }: Draft): BodyDescription[] => {
    const { position, rotation } = start && node.mover !== undefined ? start(node) : node.placement;
    return supplemented([{ ...body, position, rotation }], supplementOf(node, "body"));
  };
  const { objects, version: _, ...rest } = settings;
  return {
    ...{
      container,
      hierarchy,
      warnings: warnings.list,
      animated: animation !== undefined,
      animation: animation ?? new Animation(),
    },
    scene: {
      version: 1,
      ...rest,
      bodies: drafts.flatMap(describe),
      joints,
      ...(objects !== undefined && { objects }),
    } as Scene,
    drafts: new Map(drafts.map((draft) => [draft.body.name, draft])),
  };
}

/** Before each step of a world, sends the animated bodies to where the step ends. Gives a function that stops that. */
export function animate({ drafts, animation }: Model, world: World): () => void {
  const followers = [...drafts.values()].filter(({ animated }) => animated);
  if (followers.length === 0) return () => {};
  const free = [...drafts.values()].filter(({ animated, body }) => !animated && body.type !== "static");
  const names = new Map(free.map(({ node, body }) => [node.index, body.name]));
  const bodyCalled = (name?: string) => (name !== undefined && world.has(name) ? world.body(name) : undefined);
  return world.on("beforeStep", () => {
    const placementOf = posing(animation, world.time + world.config.dt, (node) => bodyCalled(names.get(node)));
    for (const { node, body } of followers) {
      const { position, rotation } = placementOf(node);
      const handle = bodyCalled(body.name);
      if (handle?.type === "kinematic") handle.moveTo(position, rotation);
    }
  });
}
