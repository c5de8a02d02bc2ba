import type { Blast, Body, Vec3, WorldObject } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import { boundsOf } from "@trunnion/shapes";
import { Damage, type Outcome } from "./damage.js";
import { clearDebris } from "./debris.js";
import type { CrackEvent, FractureEvent } from "./description.js";
import { split } from "./split.js";
import type { Storage } from "./storage.js";

/** An outcome, and what brought it about. */
export interface Break extends Outcome {
  readonly cause: CrackEvent["cause"];
  readonly other?: Body;
}

/** Brings outcomes about in the world, and tells of them. */
export class Breaker {
  readonly damage: Damage;

  constructor(private readonly storage: Storage) {
    this.damage = new Damage(storage);
  }

  /** Damage at a point in the world, to every piece of an object. */
  strike(object: number, point: Vec3, amount: number): void {
    const { storage } = this;
    const breaks = storage.piecesOf(object).flatMap((piece) => {
      if (!storage.canBreak(piece) || !storage.handleOf(piece).enabled) return [];
      const outcome = this.damage.deal(piece, [{ point: storage.toWhole(piece, point), amount }]);
      return outcome ? { ...outcome, cause: "damage" as const } : [];
    });
    this.carryOut(breaks);
  }

  /**
   * The chunks of a piece that comes apart share the one impulse that it would have had, by their size and nearness.
   * To push each like a body of its own would throw the harder the finer it is cut.
   */
  blast(piece: number, { position, point, impulseAt }: Blast): boolean {
    const { storage, damage } = this;
    if (!storage.canBreak(piece)) return false;
    const impulse = impulseAt(vec3.length(vec3.sub(point, position)));
    const blow = { point: storage.toWhole(piece, point), amount: damage.of(piece, Math.abs(impulse)) };
    const outcome = damage.deal(piece, [blow]);
    if (!outcome) return false;
    const object = storage.objectOf(piece);
    const model = storage.model(object);
    const chunks = storage.chunksOf(piece);
    const nearest = model.locate(chunks, blow.point);
    const targets = chunks.map((chunk) => {
      const target = storage.toWorld(piece, model.chunks[chunk].center);
      const away = vec3.sub(target, position);
      const strength = chunk === nearest ? impulse : impulseAt(vec3.length(away));
      return { chunk, target, away, weight: model.chunks[chunk].mass * Math.abs(strength) };
    });
    const total = targets.reduce((sum, { weight }) => sum + weight, 0);
    this.carryOut([{ ...outcome, cause: "explosion" }]);
    if (!outcome.isApart) return false;
    for (const { chunk, target, away, weight } of targets) {
      const carrier = storage.carrierOf(object, chunk);
      if (carrier === NONE || weight === 0 || vec3.length(away) === 0) continue;
      storage.handleOf(carrier).applyImpulse(vec3.scale(vec3.unit(away), (impulse * weight) / total), target);
    }
    return true;
  }

  carryOut(breaks: readonly Break[]): void {
    const { storage } = this;
    const objects = new Set(breaks.filter(({ isApart }) => isApart).map(({ piece }) => storage.objectOf(piece)));
    const events = breaks.map((each) => this.apply(each));
    const made = events.map((event) => ("pieces" in event ? event.pieces : []));
    for (const event of events) storage.host.emit("pieces" in event ? "fracture" : "crack", event);
    for (const object of objects) if (storage.objects.columns.id[object] !== 0) clearDebris(storage, object);
    // The events wait for the end of the step, so their lists can still be trimmed.
    for (const pieces of made) {
      const left = pieces.filter((body) => !body.removed && body.enabled);
      pieces.length = left.length;
      Object.assign(pieces, left);
    }
  }

  private apply(outcome: Break): CrackEvent | FractureEvent {
    const { storage } = this;
    const { piece, hardest, cause, other, groups } = outcome;
    const object = storage.objectOf(piece);
    const model = storage.model(object);
    const crack: CrackEvent = {
      object: storage.host.object(storage.objects.columns.id[object]) as WorldObject,
      body: storage.handleOf(piece),
      ...{ cause, other, point: storage.toWorld(piece, hardest.point), damage: hardest.amount },
      edges: outcome.broken.filter((edge) => edge < model.edgeCount),
    };
    if (!outcome.isApart) return crack;
    const fallsWhole = storage.isHeld(piece) && outcome.anchored === NONE;
    const { rows, heir } = split(storage, outcome);
    const chunks = groups.filter((_, group) => fallsWhole || group !== heir).flat();
    const pieces = rows.map((row) => storage.handleOf(row));
    return { ...crack, pieces, chunks, region: this.regionOf(piece, chunks) };
  }

  /** The box in the world of the box in the whole's frame round some chunks, where a piece has them. */
  private regionOf(piece: number, chunks: readonly number[]): FractureEvent["region"] {
    const { storage } = this;
    const { bounds } = storage.model(storage.objectOf(piece));
    const ends = new Float64Array(6 * chunks.length);
    for (let i = 0; i < chunks.length; i++) ends.set(bounds[chunks[i]], 6 * i);
    const local = boundsOf(ends);
    const corners = new Float64Array(24);
    for (let corner = 0; corner < 8; corner++) {
      const point = [0, 1, 2].map((axis) => local[axis + 3 * ((corner >> axis) & 1)]) as Vec3;
      corners.set(storage.toWorld(piece, point), 3 * corner);
    }
    const box = boundsOf(corners);
    return { min: vec3.read(box), max: vec3.read(box, 3) };
  }
}
