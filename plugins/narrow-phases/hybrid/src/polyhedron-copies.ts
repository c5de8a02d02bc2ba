import type { Table, TableOf, Tables } from "@trunnion/core";
import type { Cuboid, Hull } from "@trunnion/shapes";
import { LANES, layout } from "./layout.js";
import { sortIntoSectors } from "./sectors.js";

type Layouts = typeof layout.tables;
type ShapeTable = TableOf<Layouts["shapes"]>;
type Blocks = "vertexBlocks" | "faceBlocks" | "edgeBlocks";

/** Up to this many vertices are as quick to try all as by sector. */
const MOST_UNSORTED = 48;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** Adds rows of zeros to a table, and returns the first. */
export function extend(table: Table, rows: number): number {
  const first = table.count;
  table.resize(first + rows);
  return first;
}

/** The faces in the order of their copies. */
function faceOrder(shape: Cuboid | Hull): number[] {
  const { planes } = shape;
  const order = upTo(planes.length / 4);
  if (shape.type === "hull") return order;
  const place = (face: number): number => {
    const axis = [0, 1, 2].findIndex((k) => Math.abs(planes[4 * face + k]) > 0.5);
    return 2 * axis + (planes[4 * face + axis] < 0 ? 1 : 0);
  };
  return order.sort((a, b) => place(a) - place(b));
}

/** The vertices, faces and edges of boxes and hulls, laid out to be searched four at a time. */
export class PolyhedronCopies {
  readonly tables: {
    readonly [Name in Blocks | "faces" | "corners" | "sectors" | "sectorFaces"]: TableOf<Layouts[Name]>;
  };

  constructor(
    owner: Tables,
    private readonly shapes: ShapeTable,
  ) {
    this.tables = {
      vertexBlocks: owner.create(layout.tables.vertexBlocks),
      faceBlocks: owner.create(layout.tables.faceBlocks),
      edgeBlocks: owner.create(layout.tables.edgeBlocks),
      faces: owner.create(layout.tables.faces),
      corners: owner.create(layout.tables.corners),
      sectors: owner.create(layout.tables.sectors),
      sectorFaces: owner.create(layout.tables.sectorFaces),
    };
  }

  add(row: number, shape: Cuboid | Hull): void {
    const order = faceOrder(shape);
    const count = shape.vertices.length / 3;
    const vertexBlocks = this.addVertices(shape, upTo(count));
    const faceBlocks = this.addPlanes(shape, order);
    const edgeBlocks = this.addEdges(shape);
    const sectors = count > MOST_UNSORTED ? 1 + this.addSectors(shape) : 0;
    this.addFaces(row, shape, order);
    const { columns } = this.shapes;
    const at = row * this.shapes.layout.stride.sectors;
    columns.vertexBlocks.set(vertexBlocks, at);
    columns.faceBlocks.set(faceBlocks, at);
    columns.edgeBlocks.set(edgeBlocks, at);
    columns.sectors[at] = sectors;
  }

  /** Returns the first of their rows. */
  private addSectors(shape: Cuboid | Hull): number {
    const { sectors, sectorFaces } = this.tables;
    const first = sectors.count;
    for (const { vertices, faces } of sortIntoSectors(shape)) {
      const vertexBlocks = this.addVertices(shape, vertices);
      const faceBlocks = this.addPlanes(shape, faces);
      const firstFace = extend(sectorFaces, faces.length);
      const at = sectors.push() * sectors.layout.stride.firstFace;
      sectorFaces.columns.row.set(faces, firstFace);
      sectors.columns.vertexBlocks.set(vertexBlocks, at);
      sectors.columns.faceBlocks.set(faceBlocks, at);
      sectors.columns.firstFace[at] = firstFace;
    }
    return first;
  }

  /**
   * Makes blocks for `count` items, and calls `fill` for every lane with the lane's index in the columns. Returns the
   * first block and the end of the blocks.
   */
  private addBlocks(name: Blocks, count: number, fill: (item: number, at: number) => void): number[] {
    const table: Table = this.tables[name];
    const blocks = Math.ceil(count / LANES);
    const first = extend(table, blocks);
    const [stride] = Object.values(table.layout.stride);
    for (let item = 0; item < blocks * LANES; item++) {
      fill(Math.min(item, count - 1), (first + Math.floor(item / LANES)) * stride + (item % LANES));
    }
    return [first, first + blocks];
  }

  private addVertices({ vertices }: Cuboid | Hull, order: readonly number[]): number[] {
    const { columns } = this.tables.vertexBlocks;
    return this.addBlocks("vertexBlocks", order.length, (place, at) => {
      const vertex = order[place];
      columns.x[at] = vertices[3 * vertex];
      columns.y[at] = vertices[3 * vertex + 1];
      columns.z[at] = vertices[3 * vertex + 2];
    });
  }

  private addPlanes({ planes }: Cuboid | Hull, order: readonly number[]): number[] {
    const { columns } = this.tables.faceBlocks;
    return this.addBlocks("faceBlocks", order.length, (place, at) => {
      const face = order[place];
      columns.x[at] = planes[4 * face];
      columns.y[at] = planes[4 * face + 1];
      columns.z[at] = planes[4 * face + 2];
      columns.offset[at] = planes[4 * face + 3];
    });
  }

  private addFaces(row: number, shape: Cuboid | Hull, order: readonly number[]): void {
    const { faces, corners } = this.tables;
    const { planes, faceStarts, faceVertices } = shape;
    const firstFace = extend(faces, order.length);
    const firstCorner = extend(corners, faceVertices.length);
    this.shapes.columns.firstFace[row * this.shapes.layout.stride.firstFace] = firstFace;
    this.shapes.columns.faceCount[row * this.shapes.layout.stride.faceCount] = order.length;
    for (const [place, face] of order.entries()) {
      const at = (firstFace + place) * faces.layout.stride.plane;
      const begin = faceStarts[face];
      const end = faceStarts[face + 1];
      for (let k = 0; k < 4; k++) faces.columns.plane[at + k] = planes[4 * face + k];
      faces.columns.corners[at] = firstCorner + begin;
      faces.columns.corners[at + 1] = firstCorner + end;
      faces.columns.label[at] = begin;
      for (let corner = begin; corner < end; corner++) {
        const head = faceVertices[corner + 1 < end ? corner + 1 : begin];
        this.writeCorner(firstCorner + corner, shape, face, faceVertices[corner], head);
      }
    }
  }

  private writeCorner(corner: number, shape: Cuboid | Hull, face: number, tail: number, head: number): void {
    const { vertices, planes } = shape;
    const { position, side } = this.tables.corners.columns;
    const at = corner * this.tables.corners.layout.stride.position;
    const x = vertices[3 * head] - vertices[3 * tail];
    const y = vertices[3 * head + 1] - vertices[3 * tail + 1];
    const z = vertices[3 * head + 2] - vertices[3 * tail + 2];
    const outX = y * planes[4 * face + 2] - z * planes[4 * face + 1];
    const outY = z * planes[4 * face] - x * planes[4 * face + 2];
    const outZ = x * planes[4 * face + 1] - y * planes[4 * face];
    const size = Math.sqrt(outX * outX + outY * outY + outZ * outZ);
    for (let k = 0; k < 3; k++) position[at + k] = vertices[3 * tail + k];
    side[at] = outX / size;
    side[at + 1] = outY / size;
    side[at + 2] = outZ / size;
    side[at + 3] = (outX * vertices[3 * tail] + outY * vertices[3 * tail + 1] + outZ * vertices[3 * tail + 2]) / size;
  }

  private addEdges({ vertices, planes, edges }: Cuboid | Hull): number[] {
    const { columns } = this.tables.edgeBlocks;
    return this.addBlocks("edgeBlocks", edges.length / 4, (edge, at) => {
      const tail = 3 * edges[4 * edge];
      const head = 3 * edges[4 * edge + 1];
      const left = 4 * edges[4 * edge + 2];
      const right = 4 * edges[4 * edge + 3];
      let lengthSquared = 0;
      let sumSquared = 0;
      for (let k = 0; k < 3; k++) {
        const step = vertices[head + k] - vertices[tail + k];
        const sum = planes[left + k] + planes[right + k];
        lengthSquared += step * step;
        sumSquared += sum * sum;
      }
      const length = Math.sqrt(lengthSquared);
      columns.length[at] = length;
      columns.secant[at] = 2 / Math.sqrt(sumSquared);
      for (let k = 0; k < 3; k++) {
        columns.tail[at + k * LANES] = vertices[tail + k];
        columns.along[at + k * LANES] = (vertices[head + k] - vertices[tail + k]) / length;
        columns.left[at + k * LANES] = planes[left + k];
        columns.right[at + k * LANES] = planes[right + k];
      }
    });
  }
}
