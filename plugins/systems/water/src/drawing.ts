import type { Drawing } from "@trunnion/core";
import type { Pond } from "./basin.js";

/** Thinner water than this is not drawn (m). */
const THINNEST = 1e-3;
/** Red, green and blue at the shore, and in the deep, which takes over at about `CLARITY` (m). */
const SHALLOW = [0x6f, 0xd6, 0xd2];
const DEEP = [0x0b, 0x55, 0x96];
const CLARITY = 0.6;
const OPACITY = 0.78;
/** A slope that faces one way mirrors the sky, and the other looks dark. This one shows half of that. */
const GLINTING = 0.06;
const [SKY, DARK] = [
  [0xe4, 0xf4, 0xff],
  [0x04, 0x26, 0x4a],
];
/** The sides are drawn this share of the way towards the middle, or they would flicker on the walls of a tank. */
const INSET = 0.002;

function colorAt(depth: number, slope = 0): number {
  const share = depth / (depth + CLARITY);
  const glint = Math.abs(slope) / (Math.abs(slope) + GLINTING);
  let color = 0;
  for (let k = 0; k < 3; k++) {
    const own = SHALLOW[k] + share * (DEEP[k] - SHALLOW[k]);
    color = (color << 8) | (own + glint * ((slope > 0 ? SKY : DARK)[k] - own));
  }
  return color;
}

/** The surface, with a vertex at each corner of a cell, and the sides down to the bed. */
export function drawWater({ basin, height, bed }: Pond): Drawing[] {
  const { axes, vertical, sense, top, min, cells, spacing, stride, origin } = basin;
  const across = cells[0] + 1;
  const corners = across * (cells[1] + 1);
  const vertices = new Float64Array(3 * corners);
  const depths = new Float64Array(corners);
  const colors = new Uint32Array(corners);
  const isWet = (row: number): boolean => height[row] - bed[row] > THINNEST;
  const indices: number[] = [];
  // Triangles are anticlockwise from above, whichever way is up.
  const [left, right] = (vertical === 1) === sense > 0 ? [across, 1] : [1, across];
  for (let j = 0, corner = 0; j <= cells[1]; j++) {
    for (let i = 0; i < across; i++, corner++) {
      let [wet, level, depth] = [0, 0, 0];
      const cell = origin + i + j * stride;
      for (let k = 0; k < 4; k++) {
        const row = cell - (k & 1) - (k >> 1) * stride;
        if (!isWet(row)) continue;
        wet++;
        level += height[row];
        depth += height[row] - bed[row];
      }
      vertices[3 * corner + axes[0]] = min[0] + i * spacing[0];
      vertices[3 * corner + axes[1]] = min[1] + j * spacing[1];
      vertices[3 * corner + vertical] = top + (sense * level) / (wet || 1);
      depths[corner] = depth / (wet || 1);
      const slope = wet === 4 ? (height[cell] - height[cell - 1 - stride]) / (spacing[0] + spacing[1]) : 0;
      colors[corner] = colorAt(depths[corner], slope);
      if (!isWet(cell)) continue;
      indices.push(corner, corner + left, corner + right, corner + right, corner + left, corner + across + 1);
    }
  }
  const sides: number[] = [];
  const hang = (first: number, step: number, count: number): void => {
    for (let a = first, b = a + step; a < first + step * count; a += step, b += step) {
      if (depths[a] === 0 || depths[b] === 0) continue;
      for (const [k, corner] of [a, b, a, b, b, a].entries()) {
        const drop = k === 2 || k > 3 ? sense * depths[corner] : 0;
        for (let axis = 0; axis < 3; axis++) sides.push(vertices[3 * corner + axis] - (axis === vertical ? drop : 0));
      }
    }
  };
  for (const first of [0, across * cells[1]]) hang(first, 1, cells[0]);
  for (const first of [0, cells[0]]) hang(first, across, cells[1]);
  for (const [k, axis] of axes.entries()) {
    const middle = min[k] + (cells[k] * spacing[k]) / 2;
    for (let at = axis; at < sides.length; at += 3) sides[at] += INSET * (middle - sides[at]);
  }
  return [
    { kind: "triangles", vertices, indices: Uint32Array.from(indices), color: colors, opacity: OPACITY },
    { kind: "triangles", vertices: Float64Array.from(sides), color: colorAt(basin.depth), opacity: OPACITY - 0.2 },
  ];
}
