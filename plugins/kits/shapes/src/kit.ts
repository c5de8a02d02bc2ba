import type { Kit, ShapeSource, ShapeTypes, Vec3 } from "@trunnion/core";
import { defineKit, pathTo, SHAPE_TYPES, TrunnionError } from "@trunnion/core";
import { bound } from "./bound.js";
import type { Geometry } from "./geometry.js";
import { checkSize, scalePoints } from "./points.js";
import { makeBox, makeHull } from "./polyhedra.js";
import { makePlane, makeRound } from "./round.js";
import { describeShape, parseShape, type Source } from "./schema.js";
import { Heightfield } from "./surface/heightfield.js";
import { Mesh } from "./surface/mesh.js";

function prepare(checked: ShapeSource, scale: Readonly<Vec3>, path: string): Geometry {
  const source = checked as Source;
  switch (source.type) {
    case "box": {
      const sizePath = pathTo(path, "halfExtents");
      return makeBox(source.halfExtents.map((half, k) => checkSize(half * Math.abs(scale[k]), sizePath)) as Vec3);
    }
    case "hull":
      return makeHull(scalePoints(source.points, scale), pathTo(path, "points"));
    case "mesh":
      return new Mesh(source, scale, path);
    case "heightfield":
      return new Heightfield(source, scale, path);
    case "plane":
      if (scale[1] > 0) return makePlane();
      throw new TrunnionError("unsupported", path, "a plane cannot take a negative scale along Y; rotate it instead");
    default:
      return makeRound(source, scale, path);
  }
}

/** The built-in shapes. It holds no state, so it also works without a world. */
export const shapeTypes: Omit<ShapeTypes, "prepare"> & {
  prepare(source: ShapeSource, scale: Readonly<Vec3>, path: string): Geometry;
} = {
  parse: parseShape,
  describe: (source) => describeShape(source as Source),
  prepare,
  bound,
};

/** Gives a world the built-in shapes. */
export const shapeKit: Kit<ShapeTypes> = defineKit({ token: SHAPE_TYPES, useFactory: () => shapeTypes });
