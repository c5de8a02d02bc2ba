import * as v from "valibot";
import { fields, parse } from "../input/schema.js";
import type { Kernel } from "../kernel.js";
import { type Vec3, vec3 } from "../math/vector.js";
import type { Body } from "./body.js";
import { seatOf } from "./entry.js";
import type { QueryFilter, QueryHit, RadialImpulse } from "./query-types.js";

const schema = v.strictObject({
  position: fields.vector,
  radius: fields.positive,
  impulse: fields.between(-1e30, 1e30),
  falloff: v.optional(v.picklist(["none", "linear", "quadratic"]), "linear"),
  shield: v.optional(v.boolean(), false),
  mask: v.optional(v.unknown()),
  exclude: v.optional(v.unknown()),
  filter: v.optional(v.unknown()),
});

/** A surface this close to either end of the line of sight does not block it: a charge may lie on a floor (m). */
const GRAZE = 1e-3;

function isSheltered(kernel: Kernel, origin: Vec3, { body, point, distance }: QueryHit): boolean {
  if (distance <= 2 * GRAZE) return false;
  const hits = kernel.searches.raycastAll({
    origin,
    direction: vec3.sub(point, origin),
    maxDistance: distance - GRAZE,
  });
  return hits.some((hit) => hit.body !== body && hit.distance > GRAZE);
}

export function applyRadialImpulse(kernel: Kernel, explosion: RadialImpulse): Body[] {
  const { position, radius, impulse, falloff, shield, ...filter } = parse(schema, explosion, "");
  const systems = kernel.objectEditor.active.filter((system) => system.blast);
  const reached = new Map<Body, QueryHit>();
  for (const hit of kernel.searches.closestPoints({
    ...(filter as QueryFilter),
    point: position,
    maxDistance: radius,
  })) {
    const matters = hit.body.type === "dynamic" || systems.length > 0;
    if (matters && !reached.has(hit.body) && !(shield && isSheltered(kernel, position, hit)))
      reached.set(hit.body, hit);
  }
  const impulseAt = (distance: number): number => {
    const left = 1 - distance / radius;
    return left < 0 ? 0 : impulse * { none: 1, linear: left, quadratic: left * left }[falloff];
  };
  for (const [body, { point, distance }] of reached) {
    const { row } = seatOf(body);
    if (body.removed || systems.some((system) => system.blast?.(row, { position, point, impulseAt }))) continue;
    // A body that holds the charge is thrown the way that its centre of mass lies.
    const target = distance > 0 ? point : vec3.read(kernel.state.bodies.columns.center, 3 * row);
    const offset = vec3.sub(target, position);
    if (vec3.length(offset) > 0) body.applyImpulse(vec3.scale(vec3.unit(offset), impulseAt(distance)), target);
  }
  return [...reached.keys()].filter((body) => !body.removed && body.type === "dynamic");
}
