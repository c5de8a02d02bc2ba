import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";

/** Files hold 32-bit floats, so a relative difference below this is rounding. */
export const ROUNDING = 1e-5;

/** A linear map, as the images of X, Y and Z. */
export type Basis = readonly [Vec3, Vec3, Vec3];

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** A pose, and the scale, mirroring and shear that come before it. */
export interface Placement extends Pose {
  readonly stretch: Basis;
}

export const UNIT_BASIS: Basis = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const ORIGIN: Placement = { position: [0, 0, 0], rotation: [0, 0, 0, 1], stretch: UNIT_BASIS };

const mapBasis = ([x, y, z]: Basis, map: (column: Vec3, axis: number) => Vec3): Basis => [
  map(x, 0),
  map(y, 1),
  map(z, 2),
];

export function applyBasis([x, y, z]: Basis, point: ArrayLike<number>): Vec3 {
  return vec3.addScaled(vec3.addScaled(vec3.scale(x, point[0]), y, point[1]), z, point[2]);
}

export const diagonalOf = ([x, y, z]: Basis): Vec3 => [x[0], y[1], z[2]];

export const isMirrored = ([x, y, z]: Basis): boolean => vec3.dot(vec3.cross(x, y), z) < 0;

export function isDiagonal(basis: Basis): boolean {
  return basis.every((column, axis) =>
    column.every((entry, row) => row === axis || Math.abs(entry) <= ROUNDING * Math.abs(column[axis])),
  );
}

/** Of three perpendicular unit vectors, from the row of `4 q qᵀ` with the largest diagonal entry (Shepperd 1978). */
export function rotationOf([x, y, z]: Basis): Quat {
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const diagonal = rows.map((row, k) => row[k]);
  return quat.unit(rows[diagonal.indexOf(Math.max(...diagonal))]);
}

/** Moves into the rotation whatever turn `stretch` still holds, by Gram-Schmidt. `signs` are the mirrorings it keeps. */
function straighten(position: Vec3, rotation: Quat, stretch: Basis, signs: readonly number[]): Placement {
  const [x, y] = mapBasis(stretch, (column, axis) => vec3.scale(column, signs[axis]));
  const normal = vec3.cross(x, y);
  const isStraight = isDiagonal(stretch) && x[0] > 0 && y[1] > 0;
  if (isStraight || !(vec3.length(normal) > 0)) return { position, rotation, stretch };
  const [unitX, unitZ] = [vec3.unit(x), vec3.unit(normal)];
  const turn = rotationOf([unitX, vec3.cross(unitZ, unitX), unitZ]);
  return {
    position,
    rotation: quat.multiply(rotation, turn),
    stretch: mapBasis(stretch, (column) => quat.unrotate(turn, column)),
  };
}

const signsOf = (basis: Basis): number[] => diagonalOf(basis).map((entry) => (entry < 0 ? -1 : 1));

export function placementOfParts(position: Vec3, rotation: Quat, scale: Vec3): Placement {
  return { position, rotation, stretch: mapBasis(UNIT_BASIS, (column, axis) => vec3.scale(column, scale[axis])) };
}

/** Of a 4 by 4 matrix, column by column. */
export function placementOfMatrix(matrix: readonly number[]): Placement {
  const basis = mapBasis(UNIT_BASIS, (_, axis) => vec3.read(matrix, 4 * axis));
  return straighten(vec3.read(matrix, 12), ORIGIN.rotation, basis, [isMirrored(basis) ? -1 : 1, 1, 1]);
}

/** The placement of a child in the space around its parent. */
export function compose(parent: Placement, child: Placement): Placement {
  const position = place(parent, child.position);
  const rotation = quat.unit(quat.multiply(parent.rotation, child.rotation));
  const [size] = parent.stretch[0];
  // An even scale commutes with the child's rotation, and leaving that out keeps round numbers round.
  if (parent.stretch.every((column, axis) => column.every((entry, row) => entry === (row === axis ? size : 0)))) {
    return { position, rotation, stretch: mapBasis(child.stretch, (column) => vec3.scale(column, size)) };
  }
  const stretch = mapBasis(child.stretch, (column) =>
    quat.unrotate(child.rotation, applyBasis(parent.stretch, quat.rotate(child.rotation, column))),
  );
  const childSigns = signsOf(child.stretch);
  const signs = signsOf(parent.stretch).map((sign, axis) => sign * childSigns[axis]);
  return straighten(position, rotation, stretch, signs);
}

/** `pose` as seen from `frame`. */
export function poseIn(frame: Pose, pose: Pose): Pose {
  if (frame === pose) return { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
  return {
    position: quat.unrotate(frame.rotation, vec3.sub(pose.position, frame.position)),
    rotation: quat.multiply(quat.inverse(frame.rotation), pose.rotation),
  };
}

/** Where a point of a node is in the space around it. */
export function place({ position, rotation, stretch }: Placement, point: ArrayLike<number>): Vec3 {
  return vec3.add(position, quat.rotate(rotation, applyBasis(stretch, point)));
}

/** The reverse of {@link place}. Along an axis that is scaled to nothing, it gives 0. */
export function unplace({ position, rotation, stretch }: Placement, point: ArrayLike<number>): Vec3 {
  const offset = quat.unrotate(rotation, vec3.sub(point, position));
  const [x, y, z] = stretch;
  const volume = vec3.dot(vec3.cross(x, y), z);
  if (volume === 0 || isDiagonal(stretch)) {
    return vec3.read(diagonalOf(stretch).map((scale, axis) => (scale === 0 ? 0 : offset[axis] / scale)));
  }
  return vec3.read([vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y)].map((row) => vec3.dot(row, offset) / volume));
}
