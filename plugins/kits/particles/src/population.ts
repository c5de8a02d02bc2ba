import type { Columns } from "@trunnion/core";
import type { POINTS, Ranges } from "@trunnion/points";

/** Adds and removes the points of objects, along with their rows in other tables. Points keep their order. */
export class Population {
  private readonly all: Ranges<Columns>[];

  constructor(private readonly points: Ranges<typeof POINTS.columns>) {
    this.all = [points as Ranges<Columns>];
  }

  /** Gives a table one row for each point from now on, and returns it. */
  enrol<C extends Columns>(ranges: Ranges<C>): Ranges<C> {
    this.all.push(ranges as Ranges<Columns>);
    return ranges;
  }

  /** Gives each of an object's points a row of zeros in the enrolled tables. May move tables. */
  reset(row: number): void {
    for (const ranges of this.all.slice(1)) ranges.reset(row, this.points.count(row));
  }

  /** Appends `count` points at the origin, and returns the number of the first. May move tables. */
  append(row: number, count: number, mass: number): number {
    const had = this.points.count(row);
    for (const ranges of this.all) ranges.resize(row, had + count);
    this.points.view(row, "mass").fill(mass, had);
    this.points.view(row, "inverseMass").fill(1 / mass, had);
    return had;
  }

  /** Removes the points with some numbers, which are in rising order. */
  remove(row: number, doomed: ArrayLike<number>): void {
    if (doomed.length === 0) return;
    const count = this.points.count(row);
    for (const ranges of this.all) {
      const { placement, stride } = ranges.table.layout;
      const start = ranges.start(row);
      // The first column of a block reaches over all of it.
      for (const name of Object.keys(placement).filter((column) => placement[column].offset === 0)) {
        const [block, width] = [ranges.columns[name], stride[name]];
        for (let i = 0; i < doomed.length; i++) {
          const from = start + doomed[i] + 1;
          const end = start + (i + 1 < doomed.length ? doomed[i + 1] : count);
          if (from < end) block.copyWithin(width * (from - i - 1), width * from, width * end);
        }
      }
      ranges.resize(row, count - doomed.length);
    }
  }
}
