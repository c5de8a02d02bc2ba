import type { GLTF } from "@gltf-transform/core";
import { quat, type Vec3, vec3 } from "@trunnion/core";
import { type DraftFile, poseFields } from "../write/draft-file.js";
import { type Looks, type Paint, PLAIN, paintOf } from "../write/looks.js";
import type { Budget } from "./budget.js";
import type { Clip } from "./clip.js";
import { type BakedBody, type BakedChunk, type BakedObject, isShown } from "./frame.js";
import { PoseTrack, Presence } from "./tracks.js";
import type { Wrapping } from "./wrapping.js";

interface Piece {
  readonly mesh: BakedChunk["mesh"];
  readonly center: Vec3;
  readonly track: PoseTrack;
  readonly presence: Presence;
}

/** The corners of the triangles that have one material. */
interface Faces {
  readonly vertices: number[];
  readonly normals: number[];
  readonly uvs: number[];
}

/** An object of chunks. Its body is shown as any other until it first comes apart, and from then on each chunk is a node. */
export class BrokenObject {
  /** The name of the body that it was when whole. */
  readonly whole?: string;
  private readonly name: string;
  private readonly paint: Paint;
  private readonly pieces = new Map<number, Piece>();

  constructor(
    { id, name, type, extras }: BakedObject,
    chunks: readonly BakedChunk[],
    private readonly budget: Budget,
  ) {
    const bodies = chunks.flatMap(({ body }) => body ?? []);
    const body = bodies.find(({ owner }) => !owner) ?? bodies.at(0);
    this.whole = body?.name;
    this.name = name || body?.name || `${type} ${id}`;
    const inherited = paintOf(body?.extras, paintOf(extras, PLAIN[body?.type ?? "dynamic"]));
    this.paint = paintOf(body?.colliders[0]?.extras, inherited);
  }

  get isBroken(): boolean {
    return this.pieces.size > 0;
  }

  /** Gives the bodies that its chunks stand for in this frame. */
  record(frame: number, chunks: readonly BakedChunk[]): BakedBody[] {
    if (!this.isBroken && chunks.every(({ body }) => body === chunks[0].body)) return [];
    for (const [number, chunk] of chunks.entries()) {
      const { body, center, position, rotation } = chunk;
      if (!body || !isShown(body)) continue;
      const piece = this.pieces.get(number) ?? {
        mesh: chunk.mesh,
        center,
        track: new PoseTrack(this.budget),
        presence: new Presence(),
      };
      this.pieces.set(number, piece);
      // Between two keys a node's origin goes in a line, as the centre of mass does.
      piece.track.push(frame, { position: vec3.add(position, quat.rotate(rotation, center)), rotation });
      piece.presence.mark(frame);
    }
    return chunks.flatMap(({ body }) => body ?? []);
  }

  /** `wrapping` is how the input shows the whole. */
  write(file: DraftFile, looks: Looks, clip: Clip, wrapping?: Wrapping): void {
    const parent = file.addNode({ name: `${this.name} pieces` });
    for (const [number, piece] of this.pieces) {
      const name = `${this.name} piece ${number}`;
      const primitives = [...this.facesOf(piece, looks, wrapping)].map(([material, faces]) =>
        primitiveOf(faces, material, file),
      );
      const node = file.addNode(
        { name, mesh: file.add("meshes", { name, primitives }), ...poseFields(piece.track.first) },
        parent,
      );
      clip.move(node, piece.track);
      clip.reveal(node, piece.presence);
    }
  }

  private facesOf({ mesh, center }: Piece, looks: Looks, wrapping?: Wrapping): Map<number | undefined, Faces> {
    const { positions, normals, uvs, indices, inner } = mesh;
    const groups = new Map<number | undefined, Faces>();
    const inside = looks.material(wrapping ? PLAIN.static : this.paint, { name: "Inner faces" });
    const outside = wrapping ? undefined : looks.material(this.paint);
    for (let triangle = 0; triangle < inner.length; triangle++) {
      const corners = [...indices.subarray(3 * triangle, 3 * triangle + 3)];
      const points = corners.map((corner) => vec3.read(positions, 3 * corner));
      const wrapped = inner[triangle] ? undefined : wrapping?.(points);
      const material = wrapped ? wrapped.material : inner[triangle] ? inside : outside;
      const faces = groups.get(material) ?? { vertices: [], normals: [], uvs: [] };
      groups.set(material, faces);
      faces.vertices.push(...points.flatMap((point) => vec3.sub(point, center)));
      faces.normals.push(...corners.flatMap((corner) => unitOrUp(vec3.read(normals, 3 * corner))));
      faces.uvs.push(...(wrapped?.uvs ?? corners.flatMap((corner) => [uvs[2 * corner], uvs[2 * corner + 1]])));
    }
    return groups;
  }
}

const unitOrUp = (normal: Vec3): Vec3 => (vec3.length(normal) > 0 ? vec3.unit(normal) : [0, 1, 0]);

function primitiveOf(
  { vertices, normals, uvs }: Faces,
  material: number | undefined,
  file: DraftFile,
): GLTF.IMeshPrimitive {
  const attributes: Record<string, number> = {
    POSITION: file.addAccessor(Float32Array.from(vertices), "VEC3", "vertices"),
    NORMAL: file.addAccessor(Float32Array.from(normals), "VEC3", "vertices"),
    TEXCOORD_0: file.addAccessor(Float32Array.from(uvs), "VEC2", "vertices"),
  };
  // A mesh must have every set of coordinates up to the last that a texture of its material names, at whatever depth.
  const named = JSON.stringify(file.json.materials?.[material ?? -1] ?? {}).matchAll(/"texCoord":(\d)\b/g);
  for (const [, last] of named)
    for (let set = 1; set <= Number(last); set++) attributes[`TEXCOORD_${set}`] = attributes.TEXCOORD_0;
  return { attributes, material };
}
