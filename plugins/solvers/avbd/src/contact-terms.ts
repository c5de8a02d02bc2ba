import { PUSH_OUT_SPEED, type Services, STATE, type State, TABLES } from "@trunnion/core";
import { type Displacements, type PointRows, ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";
import type { BodySystem } from "./body-system.js";
import { ContactMemory } from "./contact-memory.js";
import { Duals } from "./duals.js";
import { Incidence } from "./incidence.js";
import type { Options } from "./options.js";

/**
 * The contacts' part of the energy: `C = (1 - α) C₀ + J dx`, with `J` from the start of the substep.
 */
export class ContactTerms {
  private readonly state: State;
  private readonly duals: Duals;
  private readonly memory: ContactMemory;
  private readonly incidence = new Incidence();
  private h = 0;

  constructor(
    services: Services,
    private readonly poses: Displacements,
    private readonly rows: PointRows,
    private readonly options: Options,
  ) {
    this.state = services.resolve(STATE);
    this.duals = new Duals(rows, options);
    this.memory = new ContactMemory(this.state, services.resolve(TABLES), rows, this.duals);
  }

  /** Lays out the rows of a step. It may move tables. */
  list(constrained: number, h: number): void {
    const { rows } = this;
    this.h = h;
    this.memory.reserve();
    rows.list();
    this.duals.list(rows.multiplier, h);
    this.incidence.list(rows, rows.first, rows.manifolds, constrained);
  }

  /** Starts a substep. The first of a step takes over the last step's forces and penalties. */
  begin(first: boolean): void {
    const { rows, duals, h } = this;
    const share = 1 - this.options.alpha;
    rows.measure(h);
    if (first) this.memory.read(h);
    for (let row = 0; row < rows.count; row++) {
      duals.warmStart(row);
      duals.offset[row] = share * rows.error[row] - h * rows.velocity[row];
    }
    for (let i = 0; i < rows.manifolds; i++) {
      for (let row = rows.first[i]; row < rows.rolling[i]; row += 3) {
        // An open gap may close altogether.
        duals.offset[row] = Math.max(rows.error[row], duals.offset[row], -PUSH_OUT_SPEED * h);
      }
    }
  }

  /** Adds the forces and stiffnesses of a mover's contacts to its system. */
  addTo(system: BodySystem, mover: number): void {
    const { rows } = this;
    const { force, stiffness } = this.duals;
    const { first, entries } = this.incidence;
    for (let entry = first[mover]; entry < first[mover + 1]; entry++) {
      const side = entries[entry] % ROW_MOVERS;
      const i = (entries[entry] - side) / ROW_MOVERS;
      this.evaluate(i);
      for (let row = rows.first[i]; row < rows.first[i + 1]; row++) {
        system.addRow(rows.jacobian, ROW_STRIDE * row + 6 * side, force[row], stiffness[row]);
      }
    }
  }

  /** The dual pass. */
  update(): void {
    for (let i = 0; i < this.rows.manifolds; i++) this.evaluate(i);
    for (let row = 0; row < this.rows.count; row++) this.duals.update(row);
  }

  /** Once the poses are final: a row that has stuck keeps its slip, to be undone later, and one that slid starts anew. */
  anchor(): void {
    this.rows.anchor(this.duals.clamped, this.h);
  }

  /** Ends a step. */
  store(): void {
    this.rows.store(this.h);
    this.memory.write(this.h);
  }

  private evaluate(i: number): void {
    const { rows, duals } = this;
    const { friction, staticFriction, rollingArm } = this.state.manifolds.columns;
    const m = rows.address[i];
    const rolling = rows.rolling[i];
    let pressure = 0;
    for (let row = rows.first[i]; row < rolling; row += 3) {
      duals.bound(row, this.error(row), 0, Infinity);
      const coefficient = rows.sticks[row] ? staticFriction[m] : friction[m];
      duals.boundToDisc(row + 1, this.error(row + 1), this.error(row + 2), coefficient * duals.force[row]);
      pressure += duals.force[row];
    }
    if (rolling === rows.first[i + 1]) return;
    const most = rollingArm[m] * pressure;
    duals.bound(rolling, this.error(rolling), -most, most);
    duals.boundToDisc(rolling + 1, this.error(rolling + 1), this.error(rolling + 2), most);
  }

  private error(row: number): number {
    return this.duals.offset[row] + this.rows.rate(row, this.poses.shift);
  }
}
