import type { Geometry } from "@trunnion/shapes";
import { type DraftFile, poseFields } from "../write/draft-file.js";
import { type Looks, type Paint, PLAIN, paintOf } from "../write/looks.js";
import type { Budget } from "./budget.js";
import type { Clip } from "./clip.js";
import type { BakedBody, BakedCollider } from "./frame.js";
import { PoseTrack, Presence } from "./tracks.js";

/** Reading a shape copies it, so these are read only once. */
const BULKY = ["hull", "mesh", "heightfield"];

/** A collider for as long as it keeps its shape. */
interface Part {
  readonly geometry: Geometry;
  readonly paint: Paint;
  /** What tells that the shape has changed. */
  readonly form: string;
  readonly isBulky: boolean;
  readonly track: PoseTrack;
  readonly presence: Presence;
}

const formOf = (collider: BakedCollider, isBulky: boolean): string =>
  `${collider.scale} ${isBulky ? "" : Object.values(collider.shape)}`;

/** A body that has no node in the input. It gets one, and is shown by its colliders. */
export class ShownBody {
  private readonly name: string;
  private readonly isStatic: boolean;
  private readonly paint: Paint;
  private readonly track: PoseTrack;
  private readonly presence = new Presence();
  private readonly parts: Part[] = [];
  private readonly latest = new Map<number, Part>();

  constructor(
    private readonly body: BakedBody,
    private readonly looks: Looks,
    private readonly budget: Budget,
  ) {
    const { id, name, type, owner, extras } = body;
    this.name = name || `${owner ? owner.name || owner.type : "body"} ${id}`;
    this.isStatic = type === "static";
    this.paint = paintOf(extras, paintOf(owner?.extras, PLAIN[type]));
    this.track = new PoseTrack(budget);
  }

  record(frame: number): void {
    this.track.push(frame, this.body);
    this.presence.mark(frame);
    for (const [place, collider] of this.body.colliders.entries()) {
      if (collider.trigger) continue;
      const part = this.partOf(collider, collider.id ?? place);
      part.track.push(frame, collider);
      part.presence.mark(frame);
    }
  }

  write(file: DraftFile, clip: Clip): void {
    const { name, track, presence, parts } = this;
    const node = file.addNode({ name, ...poseFields(track.first) });
    if (track.moves || !this.isStatic) clip.move(node, track);
    clip.reveal(node, presence);
    for (const [number, part] of parts.entries()) {
      const mesh = this.looks.mesh(part.geometry, part.paint);
      const pose = poseFields(part.track.first);
      const stays = String(part.presence.ends) === String(presence.ends);
      if (parts.length === 1 && stays && !part.track.moves && Object.keys(pose).length === 0) {
        file.nodes[node].mesh = mesh;
        continue;
      }
      const child = file.addNode({ name: `${name} collider ${number}`, mesh, ...pose }, node);
      if (part.track.moves) clip.move(child, part.track);
      if (!stays) clip.reveal(child, part.presence);
    }
  }

  private partOf(collider: BakedCollider, id: number): Part {
    const known = this.latest.get(id);
    if (known && known.form === formOf(collider, known.isBulky)) return known;
    const { shape, scale, extras } = collider;
    const isBulky = BULKY.includes(shape.type);
    const part = {
      geometry: this.looks.geometry(shape, scale),
      paint: paintOf(extras, this.paint),
      form: formOf(collider, isBulky),
      isBulky,
      track: new PoseTrack(this.budget),
      presence: new Presence(),
    };
    this.parts.push(part);
    this.latest.set(id, part);
    return part;
  }
}
