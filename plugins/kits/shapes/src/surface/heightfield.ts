import type { Tensor, Vec3 } from "@trunnion/core";
import { LIMITS, pathTo, vec3 } from "@trunnion/core";
import type { Triangle } from "../geometry.js";
import { Moments } from "../moments.js";
import { centerOf, checkSize, reachOf } from "../points.js";
import type { HeightfieldSource } from "../schema.js";
import { type BoxTree, buildBoxTree, ROUNDING_MARGIN } from "./box-tree.js";
import { Exposed, exposure } from "./creases.js";
import type { Search, Visitor } from "./search.js";
import { TreeSurface } from "./tree-surface.js";

/** The tree's items are squares of this many cells a side, which makes it some two bytes a triangle. */
const TILE = 4;
/** Widens a range of cells past the rounding in it (cells). */
const CELL_SLACK = 1e-3;

// The row and the column of each corner of a cell's two triangles, counted from the cell's own.
const CORNER_ROWS = [0, 1, 0, 0, 1, 1] as const;
const CORNER_COLUMNS = [0, 0, 1, 1, 0, 1] as const;

/** A grid of heights. Each cell is cut from its corner in the next row to its corner in the next column. */
export class Heightfield extends TreeSurface {
  readonly type = "heightfield";
  readonly solid = true;
  readonly volume = 0;
  readonly innerRadius = 0;
  readonly triangleCount: number;
  readonly bounds: Float64Array;
  readonly centroid: Vec3;
  readonly unitInertia: Tensor;
  readonly outerRadius: number;
  readonly tree: BoxTree;
  private readonly rows: number;
  private readonly columns: number;
  private readonly heights: Float64Array;
  /** What a column, a unit of height and a row come to. Any may be negative. */
  private readonly step: Vec3;
  private readonly mirrored: boolean;
  private readonly tilesInRow: number;
  /** Working space that no call to a visitor outlasts. */
  private readonly points = new Float64Array(9);

  constructor(source: HeightfieldSource, scale: Readonly<Vec3>, path: string) {
    super(source);
    const { rows, columns, heights, cellSize } = source;
    this.rows = rows;
    this.columns = columns;
    this.heights = heights;
    this.step = [cellSize[0] * scale[0], scale[1], cellSize[1] * scale[2]];
    this.mirrored = scale[0] * scale[1] * scale[2] < 0;
    this.triangleCount = 2 * (rows - 1) * (columns - 1);
    this.tilesInRow = Math.ceil((columns - 1) / TILE);
    this.bounds = new Float64Array(6);
    this.boundCells(0, 0, Infinity, this.bounds);
    for (const axis of [0, 2]) checkSize(Math.abs(this.step[axis]), pathTo(path, "cellSize"));
    checkSize(Math.max(this.bounds[3], this.bounds[5], LIMITS.smallestSize), pathTo(path, "cellSize"));
    checkSize(Math.max(reachOf(this.bounds), LIMITS.smallestSize), pathTo(path, "heights"));

    const moments = new Moments("shell", centerOf(this.bounds));
    for (let triangle = 0; triangle < this.triangleCount; triangle++) {
      this.corners(triangle, this.points);
      moments.add(this.points, 0, 3, 6);
    }
    ({ centroid: this.centroid, unitInertia: this.unitInertia } = moments.finish());
    this.outerRadius = vec3.length(this.centroid.map((c, k) => Math.max(c - this.bounds[k], this.bounds[k + 3] - c)));
    this.tree = this.buildTree();
  }

  corners(index: number, out: Float64Array): void {
    const row = ((index >> 1) / (this.columns - 1)) | 0;
    const column = (index >> 1) - row * (this.columns - 1);
    for (let k = 0; k < 3; k++) {
      const corner = this.cornerOf(index, k);
      this.place(row + CORNER_ROWS[corner], column + CORNER_COLUMNS[corner], out, 3 * k);
    }
  }

  protected connect(index: number, out: Triangle): void {
    const { rows, columns, points } = this;
    const row = ((index >> 1) / (columns - 1)) | 0;
    const column = (index >> 1) - row * (columns - 1);
    let exposed = 0;
    for (let k = 0; k < 3; k++) {
      const tail = this.cornerOf(index, k);
      const head = this.cornerOf(index, (k + 1) % 3);
      const third = this.cornerOf(index, (k + 2) % 3);
      out.vertices[k] = (row + CORNER_ROWS[tail]) * columns + column + CORNER_COLUMNS[tail];
      // Two triangles on one edge make a parallelogram on the grid.
      const r = row + CORNER_ROWS[tail] + CORNER_ROWS[head] - CORNER_ROWS[third];
      const c = column + CORNER_COLUMNS[tail] + CORNER_COLUMNS[head] - CORNER_COLUMNS[third];
      const inside = r >= 0 && r < rows && c >= 0 && c < columns;
      if (inside) this.place(r, c, points, 0);
      exposed |= (inside ? exposure(out.corners, out.normal, k, points, 0) : Exposed.both) << k;
    }
    out.frontEdges = exposed & 7;
    out.backEdges = exposed >> 3;
  }

  protected open(tile: number, node: number, search: Search, visit: Visitor): void {
    if (!search.meetsNode(this.tree.boxes, 6 * node)) return;
    search.cover();
    const { rows, columns, points, step } = this;
    const { box } = search;
    const top = TILE * ((tile / this.tilesInRow) | 0);
    const left = TILE * (tile % this.tilesInRow);
    const x0 = box[0] / step[0] + (columns - 1) / 2;
    const x1 = box[3] / step[0] + (columns - 1) / 2;
    const z0 = box[2] / step[2] + (rows - 1) / 2;
    const z1 = box[5] / step[2] + (rows - 1) / 2;
    const firstColumn = Math.max(left, Math.min(x0, x1) - CELL_SLACK) | 0;
    const lastColumn = Math.min(left + TILE - 1, columns - 2, Math.max(x0, x1) + CELL_SLACK) | 0;
    const firstRow = Math.max(top, Math.min(z0, z1) - CELL_SLACK) | 0;
    const lastRow = Math.min(top + TILE - 1, rows - 2, Math.max(z0, z1) + CELL_SLACK) | 0;
    for (let row = firstRow; row <= lastRow; row++) {
      const first = row * (columns - 1);
      for (let triangle = 2 * (first + firstColumn); triangle < 2 * (first + lastColumn + 1); triangle++) {
        this.corners(triangle, points);
        if (search.meetsTriangle(points, 0, 3, 6)) search.offer(triangle, visit);
      }
    }
  }

  /** The place of a triangle's corner `k` in the tables of corners. A mirror reverses their order. */
  private cornerOf(triangle: number, k: number): number {
    return 3 * (triangle & 1) + (this.mirrored && k > 0 ? 3 - k : k);
  }

  private place(row: number, column: number, out: Float64Array, at: number): void {
    const { rows, columns, step } = this;
    out[at] = (column - (columns - 1) / 2) * step[0];
    out[at + 1] = this.heights[row * columns + column] * step[1];
    out[at + 2] = (row - (rows - 1) / 2) * step[2];
  }

  /** Writes the box round a square of `size` cells a side. */
  private boundCells(top: number, left: number, size: number, out: Float64Array): void {
    const { points } = this;
    out.fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let row = top; row <= top + size && row < this.rows; row++) {
      for (let column = left; column <= left + size && column < this.columns; column++) {
        this.place(row, column, points, 0);
        for (let axis = 0; axis < 3; axis++) {
          if (points[axis] < out[axis]) out[axis] = points[axis];
          if (points[axis] > out[axis + 3]) out[axis + 3] = points[axis];
        }
      }
    }
  }

  private buildTree(): BoxTree {
    const { tilesInRow } = this;
    const tiles = new Int32Array(tilesInRow * Math.ceil((this.rows - 1) / TILE)).map((_, tile) => tile);
    const boxes = new Float32Array(6 * tiles.length);
    const margin = ROUNDING_MARGIN * reachOf(this.bounds);
    const box = new Float64Array(6);
    for (const tile of tiles) {
      this.boundCells(TILE * Math.floor(tile / tilesInRow), TILE * (tile % tilesInRow), TILE, box);
      for (let i = 0; i < 6; i++) boxes[6 * tile + i] = box[i] + (i < 3 ? -margin : margin);
    }
    return buildBoxTree(boxes, tiles, 1);
  }
}
