import { quat } from "@trunnion/core";
import type { SceneNode } from "../file/hierarchy.js";
import { diagonalOf, isDiagonal, ORIGIN, type Placement, type Pose, ROUNDING, unplace } from "../file/placement.js";
import { posing } from "../file/posing.js";
import { PHYSICS_EXTENSIONS } from "../physics/dialects.js";
import type { Model } from "../scene/build.js";
import { isRecord } from "../scene/supplement.js";
import type { Warnings } from "../warnings.js";
import { type DraftFile, poseFields } from "../write/draft-file.js";
import type { Budget } from "./budget.js";
import type { Clip } from "./clip.js";
import type { BakedBody } from "./frame.js";
import { PoseTrack, Presence } from "./tracks.js";

/** The motion of a body's node. */
interface Recording {
  readonly isStatic: boolean;
  readonly inWorld: PoseTrack;
  /** Until its parent's scale is such that no pose in it will do. */
  inParent?: PoseTrack;
  readonly presence: Presence;
}

/** Whether a stretch is still `rest`, and one size along all axes. Any other would distort a child that turns. */
function isEven({ stretch }: Placement, rest: Placement): boolean {
  const [scale, before] = [diagonalOf(stretch), diagonalOf(rest.stretch)];
  const size = Math.abs(before[0]);
  const fits = (factor: number, axis: number): boolean =>
    Math.max(Math.abs(Math.abs(factor) - size), Math.abs(factor - before[axis])) < ROUNDING * size;
  return isDiagonal(stretch) && scale.every(fits);
}

/** The pose within an evenly scaled parent that turns a node as far from its rest as its body has turned. */
function poseInParent(node: SceneNode, parent: Placement, body: Pose): Pose {
  const turned = quat.multiply(body.rotation, quat.inverse(node.placement.rotation));
  const turn = quat.multiply(
    quat.multiply(quat.inverse(parent.rotation), turned),
    (node.parent?.placement ?? ORIGIN).rotation,
  );
  // In a mirror, the axis of a turn is reflected and reversed.
  const [x, y, z] = diagonalOf(parent.stretch).map(Math.sign);
  const seen = [y * z * turn[0], x * z * turn[1], x * y * turn[2], turn[3]];
  return { position: unplace(parent, body.position), rotation: quat.unit(quat.multiply(seen, node.local.rotation)) };
}

/** The animation replaces the physics. A player that found both would simulate again, or refuse the file. */
function dropPhysics({ json, nodes }: DraftFile): void {
  for (const holder of [json, ...nodes, ...(json.scenes ?? [])]) {
    for (const name of PHYSICS_EXTENSIONS) delete holder.extensions?.[name];
    if (isRecord(holder.extras)) delete holder.extras.trunnion;
    for (const key of ["extensions", "extras"] as const) {
      if (isRecord(holder[key]) && Object.keys(holder[key]).length === 0) delete holder[key];
    }
  }
  for (const list of ["extensionsUsed", "extensionsRequired"] as const) {
    if (Array.isArray(json[list])) json[list] = json[list].filter((name) => !PHYSICS_EXTENSIONS.includes(name));
  }
}

/** Records the bodies of a glTF file into the nodes that they came from. */
export class ModelNodes {
  private readonly recordings = new Map<number, Recording>();

  constructor(
    private readonly model: Model,
    budget: Budget,
  ) {
    for (const { node, animated, body } of model.drafts.values()) {
      if (animated) continue;
      const [inWorld, inParent] = [new PoseTrack(budget), new PoseTrack(budget)];
      this.recordings.set(node.index, {
        isStatic: body.type === "static",
        inWorld,
        inParent,
        presence: new Presence(),
      });
    }
  }

  has({ name = "" }: BakedBody): boolean {
    return this.model.drafts.has(name);
  }

  record(frame: number, time: number, bodies: readonly BakedBody[]): void {
    const { model } = this;
    const poses = new Map<number, Pose>();
    for (const { name = "", position, rotation } of bodies) {
      const draft = model.drafts.get(name);
      if (draft && !draft.animated) poses.set(draft.node.index, { position, rotation });
    }
    const placementOf = posing(model.animation, time, (node) => poses.get(node));
    for (const [index, pose] of poses) {
      const node = model.hierarchy.at(index);
      const recording = this.recordings.get(index) as Recording;
      recording.presence.mark(frame);
      if (!node.parent) {
        recording.inParent?.push(frame, pose);
        continue;
      }
      const parent = placementOf(node.parent);
      recording.inWorld.push(frame, pose);
      if (!isEven(parent, node.parent.placement)) recording.inParent = undefined;
      recording.inParent?.push(frame, poseInParent(node, parent, pose));
    }
  }

  write(file: DraftFile, clip: Clip, warnings: Warnings): void {
    dropPhysics(file);
    const moved = new Set<number | undefined>();
    const shrunk = new Set<number | undefined>();
    for (const node of this.model.hierarchy.shown) {
      const { index, parent } = node;
      const recording = this.recordings.get(index);
      if (moved.has(parent?.index) || node.mover !== undefined) moved.add(index);
      if (!recording) {
        if (shrunk.has(parent?.index)) shrunk.add(index);
        continue;
      }
      const { isStatic, inWorld, presence } = recording;
      const stays = presence.isWhole(clip.times.length);
      const inParent = shrunk.has(parent?.index) ? undefined : recording.inParent;
      const track = inParent ?? inWorld;
      if (!stays) shrunk.add(index);
      if (isStatic && stays && !track.moves && (inParent || !moved.has(index))) continue;
      moved.add(index);
      const { stretch } = inParent ? node.local : node.placement;
      if (!inParent && parent) {
        file.nodes[parent.index].children = file.nodes[parent.index].children?.filter((child) => child !== index);
        file.defaultScene().nodes.push(index);
      }
      if (!isDiagonal(stretch))
        warnings.about(index)("a node that is animated cannot be sheared, so it loses its shear");
      const { matrix: _matrix, translation: _translation, rotation: _rotation, ...rest } = file.nodes[index];
      const scale = diagonalOf(stretch);
      const pose = poseFields(track.frames.length > 0 ? track.first : inParent ? node.local : node.placement);
      file.nodes[index] = { ...rest, ...pose, scale: scale.every((factor) => factor === 1) ? undefined : scale };
      if (track.frames.length > 0) clip.move(index, track);
      clip.reveal(index, presence);
    }
  }
}
