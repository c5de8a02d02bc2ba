import { defineKit, type Kit, Scratch, type Token, token } from "@trunnion/core";

/** Some points, and what the fields do to them. Each array reaches over `count` points. */
export interface FieldSample {
  readonly count: number;
  readonly position: Float64Array;
  readonly velocity: Float64Array;
  /** The mass that a force of drag slows: of the whole object, or of one loose particle (kg). */
  readonly mass: number;
  /** x, y, z for each point. Sources add to it. */
  readonly acceleration: Float64Array;
  /** The rate at which each point is slowed (1/s). Sources add to it. */
  readonly resistance: Float64Array;
  /** The velocity of the air at each point. Sources add to it. */
  readonly wind: Float64Array;
  /** The density of the air at each point, zero outside any wind (kg/m³). A source raises it to its own. */
  readonly density: Float64Array;
}

/** Something that points feel, such as the system of fields. */
export interface FieldSource {
  /** Sources act in order of name, so that sums do not depend on which was made first. */
  readonly name: string;
  /** Whether it has anything to add. */
  isActive(): boolean;
  /** It must not move a table. */
  sample(points: FieldSample): void;
}

/** Stands between the systems that make fields and those whose points feel them. */
export class PointFields {
  private readonly sources: FieldSource[] = [];
  private readonly scratch = new Scratch();

  /** Call it once, while the system is constructed. */
  add(source: FieldSource): void {
    this.sources.push(source);
    this.sources.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Whether `sample` can give anything but zeros. */
  get active(): boolean {
    return this.sources.some((source) => source.isActive());
  }

  /** What the fields do to some points. The result holds until the next call. */
  sample(position: Float64Array, velocity: Float64Array, mass: number): FieldSample {
    const count = position.length / 3;
    const zeros = (name: string, width: number): Float64Array => this.scratch.float64(name, width * count).fill(0);
    const sample = {
      ...{ count, position, velocity, mass },
      acceleration: zeros("acceleration", 3),
      resistance: zeros("resistance", 1),
      wind: zeros("wind", 3),
      density: zeros("density", 1),
    };
    for (const source of this.sources) if (source.isActive()) source.sample(sample);
    return sample;
  }
}

/** The world's {@link PointFields}, from {@link pointFieldKit}. */
export const POINT_FIELDS: Token<PointFields> = token<PointFields>("pointFields");

/** The kit that a system lists if it is made of points, or if points feel it. */
export const pointFieldKit: Kit<PointFields> = defineKit({ token: POINT_FIELDS, useFactory: () => new PointFields() });
