import { defineTable, f64, type State, type TableOf, type Tables, u32 } from "@trunnion/core";
import { JOINT_SLOTS, type JointRows } from "./joint-rows.js";

const LOADS = defineTable({
  name: "jointLoads",
  role: "cache",
  columns: { id: u32(), revision: u32(), load: f64(JOINT_SLOTS) },
});

/**
 * Keeps a number for each row of each joint from one step to the next, in a cache table of the solver's. The numbers
 * outlast an edit of their joint, so a motor that gets a new target in every step is still warm started.
 */
export class JointLoads {
  private readonly table: TableOf<typeof LOADS>;

  /** `name` tells several of them in one solver apart. */
  constructor(
    private readonly state: State,
    tables: Tables,
    name: string = LOADS.name,
  ) {
    this.table = tables.create({ ...LOADS, name });
  }

  /** Makes room for every joint. It may move tables, so call it first in a step. */
  reserve(): void {
    if (this.table.count < this.state.joints.count) this.table.resize(this.state.joints.count);
  }

  /** Writes `scale` times what was kept for each of `rows` to `out`, and zero for a new row. */
  read(rows: JointRows, out: Float64Array, scale: number): void {
    const { id, load } = this.table.columns;
    for (let index = 0; index < rows.jointCount; index++) {
      const joint = rows.joint[index];
      const known = id[joint] === this.state.joints.columns.id[joint];
      for (let row = rows.first[index]; row < rows.first[index + 1]; row++) {
        out[row] = known ? scale * load[JOINT_SLOTS * joint + rows.slot[row]] : 0;
      }
    }
  }

  /** Keeps `scale` times the value for each of `rows`. */
  write(rows: JointRows, values: Float64Array, scale: number): void {
    const { id, revision, load } = this.table.columns;
    const joints = this.state.joints.columns;
    for (let index = 0; index < rows.jointCount; index++) {
      const joint = rows.joint[index];
      if (revision[joint] !== joints.revision[joint]) load.fill(0, JOINT_SLOTS * joint, JOINT_SLOTS * (joint + 1));
      id[joint] = joints.id[joint];
      revision[joint] = joints.revision[joint];
      for (let row = rows.first[index]; row < rows.first[index + 1]; row++) {
        load[JOINT_SLOTS * joint + rows.slot[row]] = scale * values[row];
      }
    }
  }
}
