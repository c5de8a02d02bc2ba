import type { Drawing } from "@trunnion/core";

/** Gathers the vertices of a drawing, each with a radius. */
export class Sketch {
  private readonly vertices: number[] = [];
  private readonly radii: number[] = [];

  add(radius: number, ...points: readonly number[][]): void {
    for (const point of points) {
      this.vertices.push(...point);
      this.radii.push(radius);
    }
  }

  /** Adds the segments of a line through some points. */
  trace(radius: number, points: readonly number[][]): void {
    for (let at = 1; at < points.length; at++) this.add(radius, points[at - 1], points[at]);
  }

  drawing(kind: Drawing["kind"], color: number): Drawing {
    return { kind, vertices: Float64Array.from(this.vertices), radius: this.radii, color };
  }
}
