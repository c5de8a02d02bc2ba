import type { Vec3 } from "@trunnion/core";
import type { Smoke } from "./description.js";
import { eachValue, type Grid } from "./grid.js";
import type { Machine } from "./machine.js";
import type { PressureSolver } from "./pressure.js";

/** The share of its limit of stability that diffusion uses. At the limit the roughest mode would not decay. */
const STABLE_SHARE = 0.8;
const MOST_STAGES = 256;
/** The least radius of a ball that holds a centre of a cell wherever it is, in cells. */
const LEAST_SOURCE = 0.87;

/** One object, as the machine has it loaded. `fields` are its parts of the columns that the flow carries. */
export interface Air {
  readonly settings: Smoke;
  readonly grid: Grid;
  readonly fields: readonly Float32Array[];
}

/** Makes the walls and the ghosts agree with the cells. */
export function closeBorders(machine: Machine, { fields }: Air): void {
  machine.calls.holdWalls();
  for (const [field, values] of fields.entries()) machine.calls.fillGhosts(field, machine.addressOf(values));
}

function push(machine: Machine, task: "kick" | "withdraw", { settings }: Air, gravity: Vec3, dt: number): void {
  const { expansion, weight } = settings;
  for (const [axis, g] of gravity.entries()) machine.sweepField(task, axis, -g * expansion * dt, g * weight * dt);
}

function advect(machine: Machine, { settings, fields }: Air, dt: number): void {
  const keep = [1, 1, 1, 1 / (1 + settings.fading * dt), 1 / (1 + settings.cooling * dt)];
  for (const [field, values] of fields.entries()) {
    machine.calls.fillGhosts(field, machine.addressOf(values));
    machine.sweepField("trace", field);
    machine.calls.fillGhosts(field, machine.addressOf(machine.tables.work.columns.d));
    machine.sweepField("correct", field, keep[field]);
  }
  machine.calls.entrain();
}

function pour(machine: Machine, { settings, grid, fields }: Air): void {
  const { passX, passY, passZ } = machine.tables.stack.columns;
  const { isAir } = machine.tables.work.columns;
  for (const {
    position,
    radius,
    velocity = [undefined, undefined, undefined],
    density,
    temperature,
  } of settings.sources) {
    const reach = Math.max(radius, LEAST_SOURCE * Math.max(...grid.spacing));
    for (const [field, value] of [...velocity, density, temperature].entries()) {
      if (value === undefined) continue;
      const [values, free] = [fields[field], [passX, passY, passZ][field] ?? isAir];
      const hold = (row: number, point: Vec3): void => {
        const x = point[0] - position[0];
        const y = point[1] - position[1];
        const z = point[2] - position[2];
        if (free[row] > 0 && x * x + y * y + z * z <= reach * reach) values[row] = value;
      };
      eachValue(grid, field, hold, position, reach);
    }
  }
}

function confine(machine: Machine, { settings, fields }: Air, dt: number): void {
  for (let axis = 0; axis < 3; axis++) machine.calls.fillGhosts(axis, machine.addressOf(fields[axis]));
  machine.sweep("measureCurl");
  machine.calls.fillGhosts(3, machine.addressOf(machine.tables.work.columns.d));
  machine.sweep("pullToCurl");
  for (let axis = 0; axis < 3; axis++) machine.sweepField("confine", axis, Math.min(settings.vorticity * dt, 1));
}

/**
 * `s` stages are stable for `(s² + s) / 2` times the step of explicit Euler, which is the method with one. Pressure and
 * buoyancy act within the stages. Applied before them, a rough pressure would have its sign turned, and would grow.
 */
function diffuse(machine: Machine, { settings, grid, fields }: Air, dt: number): void {
  const isFlat = (axis: number): boolean =>
    grid.cells[axis] === 1 && grid.walls[2 * axis] === "slip" && grid.walls[2 * axis + 1] === "slip";
  const numbers = grid.spacing.map((dx, axis) => (isFlat(axis) ? 0 : (settings.viscosity * dt) / (dx * dx)));
  const stiffness = (4 * (numbers[0] + numbers[1] + numbers[2])) / STABLE_SHARE;
  const stages = Math.min(Math.ceil(Math.sqrt(stiffness + 0.25) - 0.5), MOST_STAGES);
  const share = 2 / Math.max(stages * stages + stages, stiffness);
  const { factor } = machine.tables.job.columns;
  factor.set(numbers.map((number) => share * number));
  factor[4] = share;
  for (let axis = 0; axis < 3; axis++) {
    let [newer, older] = [fields[axis], machine.tables.work.columns.d.subarray(0, grid.size)];
    older.set(newer);
    // The last stage is to land in the field itself.
    if (stages % 2 === 1) [newer, older] = [older, newer];
    for (let stage = 1; stage <= stages; stage++, [newer, older] = [older, newer]) {
      factor[3] = (2 * stage - 1) / stage;
      machine.calls.fillGhosts(axis, machine.addressOf(newer));
      machine.sweepField("diffuse", axis, machine.addressOf(newer), machine.addressOf(older));
    }
  }
}

/**
 * One step. Half of the last pressure acts before the air is carried and half after, and the solve finds only what has
 * changed. Projecting all of it at the end would take from every vortex the part of its speed that had to be turned.
 */
export function stepAir(
  machine: Machine,
  pressure: PressureSolver,
  air: Air,
  gravity: Vec3,
  dt: number,
): ReturnType<PressureSolver["solve"]> {
  const { settings, grid, fields } = air;
  const { a, b, c } = machine.tables.work.columns;
  machine.tables.job.columns.pace[0] = dt / grid.unit;
  machine.calls.moveSolids();
  machine.calls.holdWalls();
  for (const [axis, carrier] of [a, b, c].entries()) carrier.set(fields[axis]);
  push(machine, "kick", air, gravity, dt);
  advect(machine, air, dt);
  pour(machine, air);
  if (settings.vorticity > 0) confine(machine, air, dt);
  push(machine, settings.viscosity > 0 ? "withdraw" : "kick", air, gravity, dt);
  if (settings.viscosity > 0) diffuse(machine, air, dt);
  const report = pressure.solve(settings.tolerance);
  closeBorders(machine, air);
  return report;
}
