import { type Vec3, vec3 } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import { readNumbers } from "../file/accessors.js";
import { readMeshes } from "../file/meshes.js";
import { meshesOfNode } from "../file/node-meshes.js";
import { applyBasis } from "../file/placement.js";
import type { Model } from "../scene/build.js";
import { Probe } from "../scene/probe.js";

/** Gives a triangle on a body the material of the nearest that the input shows, and u, v of its corners in that one's map. */
export type Wrapping = (
  corners: readonly Vec3[],
) => { readonly material?: number; readonly uvs?: number[] } | undefined;

/** The weights of a triangle's corners that give the foot of a point on its plane. */
function weightsOf([a, b, c]: readonly Vec3[], point: Vec3): number[] {
  const [ab, ac, ap] = [b, c, point].map((end) => vec3.sub(end, a));
  const normal = vec3.cross(ab, ac);
  const [second, third] = [vec3.cross(ap, ac), vec3.cross(ab, ap)].map(
    (area) => vec3.dot(area, normal) / vec3.dot(normal, normal),
  );
  return [1 - second - third, second, third];
}

/**
 * Chunks are cut from a body's colliders, which have no materials. This carries over those of the meshes at and below
 * the body's node, if it has any.
 */
export async function wrappingOf({ container, hierarchy, drafts }: Model, body = ""): Promise<Wrapping | undefined> {
  const node = drafts.get(body)?.node;
  if (!node) return undefined;
  const { vertices, indices, spans } = await readMeshes(container, meshesOfNode(container, hierarchy, node, true));
  for (let at = 0; at < vertices.length; at += 3) {
    [vertices[at], vertices[at + 1], vertices[at + 2]] = applyBasis(node.placement.stretch, vec3.read(vertices, at));
  }
  const shape = { type: "mesh", vertices, indices } as const;
  if (new Probe().refusalOf({ shape }) !== undefined) return undefined;
  const world = createWorld({ preset: "reference" });
  world.addBody({ type: "static", colliders: [{ shape }] });
  const maps = await Promise.all(
    spans.map(({ part: { attributes }, path }) =>
      attributes.TEXCOORD_0 === undefined ? undefined : readNumbers(container, attributes.TEXCOORD_0, "VEC2", path),
    ),
  );
  return (corners) => {
    const middle = vec3.scale(
      corners.reduce((sum, corner) => vec3.add(sum, corner)),
      1 / 3,
    );
    const triangle = world.closestPoint({ point: middle, maxDistance: Number.MAX_SAFE_INTEGER })?.triangle;
    if (triangle === undefined) return undefined;
    const sources = indices.slice(3 * triangle, 3 * triangle + 3);
    const span = spans.findIndex(({ first, count }) => sources[0] < first + count);
    const [{ part, first }, map] = [spans[span], maps[span]];
    const shown = sources.map((vertex) => vec3.read(vertices, 3 * vertex));
    const mapped = (point: Vec3): number[] =>
      [0, 1].map((k) =>
        vec3.dot(
          weightsOf(shown, point),
          sources.map((vertex) => map?.[2 * (vertex - first) + k] ?? 0),
        ),
      );
    return { material: part.material, uvs: map && corners.flatMap(mapped) };
  };
}
