import { ColorUtils, type GLTF } from "@gltf-transform/core";
import type { BodyType, ShapeDescription, Vec3 } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import { remembered } from "../remembered.js";
import { isRecord } from "../scene/supplement.js";
import type { DraftFile } from "./draft-file.js";
import { prepare, type Tessellation, tessellate } from "./tessellation.js";

/** A colour as 0xRRGGBB in sRGB, and an opacity from 0 to 1. */
export interface Paint {
  readonly color: number;
  readonly opacity: number;
}

export const PLAIN: Readonly<Record<BodyType, Paint>> = {
  dynamic: { color: 0xf2704f, opacity: 1 },
  kinematic: { color: 0xd9dee6, opacity: 1 },
  static: { color: 0x8d97a5, opacity: 1 },
};

/** What `extras: {color: "#rrggbb", opacity}` say, and so far as they say nothing, `inherited`. */
export function paintOf(extras: unknown, inherited: Paint): Paint {
  const { color, opacity } = isRecord(extras) ? extras : ({} as Record<string, unknown>);
  return {
    color:
      typeof color === "string" && /^#[\da-f]{6}$/i.test(color) ? Number(color.replace("#", "0x")) : inherited.color,
    opacity: typeof opacity === "number" ? Math.min(Math.max(opacity, 0), 1) : inherited.opacity,
  };
}

/** In the linear light that glTF counts in. */
export const factorsOf = ({ color, opacity }: Paint): number[] => [
  ...ColorUtils.hexToFactor(color, [0, 0, 0]).map((factor) => Math.min(factor, 1)),
  opacity,
];

/** Adds the meshes and materials that show shapes, each once. */
export class Looks {
  private readonly geometries = new Map<string, Geometry>();
  private readonly surfaces = new Map<Geometry, GLTF.IMeshPrimitive>();
  private readonly materials = new Map<string, number>();
  private readonly meshes = new Map<string, number>();

  constructor(private readonly file: DraftFile) {}

  /** Equal shapes give one object. */
  geometry(shape: ShapeDescription, scale: Vec3): Geometry {
    return remembered(this.geometries, JSON.stringify([shape, scale]), () => prepare(shape, scale));
  }

  material(paint: Paint, overrides: GLTF.IMaterial = {}): number {
    const material: GLTF.IMaterial = {
      name: `#${paint.color.toString(16).padStart(6, "0")}`,
      pbrMetallicRoughness: { baseColorFactor: factorsOf(paint), metallicFactor: 0, roughnessFactor: 0.7 },
      doubleSided: true,
      ...(paint.opacity < 1 && { alphaMode: "BLEND" }),
      ...overrides,
    };
    return remembered(this.materials, JSON.stringify(material), () => this.file.add("materials", material));
  }

  /** Without `paint` it is only for colliding with. */
  mesh(geometry: Geometry, paint?: Paint): number {
    const surface = remembered(this.surfaces, geometry, () => this.primitive(tessellate(geometry)));
    const mesh = { name: geometry.type, primitives: [{ ...surface, material: paint && this.material(paint) }] };
    return remembered(this.meshes, JSON.stringify(mesh), () => this.file.add("meshes", mesh));
  }

  primitive({ vertices, normals, indices }: Tessellation): GLTF.IMeshPrimitive {
    const { file } = this;
    const attributes = {
      POSITION: file.addAccessor(vertices, "VEC3", "vertices"),
      ...(normals && { NORMAL: file.addAccessor(normals, "VEC3", "vertices") }),
    };
    return { attributes, indices: file.addAccessor(indices, "SCALAR", "indices") };
  }
}
