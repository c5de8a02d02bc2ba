import type { Dynamics, Integrator, Scratch, ShapeLibrary, State, Tables } from "@trunnion/core";
import {
  addScaled,
  DYNAMICS,
  INTEGRATOR,
  inject,
  injectable,
  OPTIONS,
  SCRATCH,
  SHAPE_LIBRARY,
  STATE,
  TABLES,
} from "@trunnion/core";
import { ConstraintIslands, ConstraintRows, IntegratorTraits, JointLoads, splitMasses } from "@trunnion/joints";
import { BoxedFriction } from "./direct/boxed-friction.js";
import type { DirectMethod } from "./direct/dense.js";
import { PolygonalFriction } from "./direct/polygonal-friction.js";
import type { Options } from "./options.js";
import { PositionProblem } from "./position-problem.js";
import type { Problem } from "./problem.js";
import { gaussSeidel, jacobi } from "./sweeps.js";
import type { LcpSolver, LcpTally } from "./tally.js";
import { VelocityProblem } from "./velocity-problem.js";

/** In each substep, one problem for each island's velocities and one for the errors of its positions. */
@injectable()
export class Lcp implements LcpSolver {
  readonly tally: LcpTally = { solved: 0, oversized: 0, failed: 0 };
  private readonly islands: ConstraintIslands;
  private readonly rows: ConstraintRows;
  private readonly loads: JointLoads;
  private readonly traits: IntegratorTraits;
  private readonly velocities: VelocityProblem;
  private readonly positions: PositionProblem;
  private readonly direct?: DirectMethod;
  /** By row, for `jacobi`. */
  private splitMass: Float64Array = new Float64Array(0);

  constructor(
    @inject(STATE) state: State,
    @inject(DYNAMICS) private readonly dynamics: Dynamics,
    @inject(INTEGRATOR) integrator: Integrator,
    @inject(SHAPE_LIBRARY) shapes: ShapeLibrary,
    @inject(TABLES) tables: Tables,
    @inject(SCRATCH) private readonly scratch: Scratch,
    @inject(OPTIONS) private readonly options: Options,
  ) {
    this.islands = new ConstraintIslands(state, scratch);
    this.rows = new ConstraintRows(state, shapes);
    this.loads = new JointLoads(state, tables);
    this.traits = new IntegratorTraits(integrator);
    this.velocities = new VelocityProblem(state, this.rows, scratch, this.traits);
    this.positions = new PositionProblem(state, this.rows, scratch, options);
    this.velocities.tolerance = options.tolerance;
    if (options.method === "dantzig") this.direct = new BoxedFriction(options);
    if (options.method === "lemke") this.direct = new PolygonalFriction(options);
  }

  solve(dt: number, substeps: number): void {
    const { dynamics, islands, rows, loads, velocities } = this;
    const h = dt / substeps;
    loads.reserve();
    this.traits.measure();
    islands.find(dynamics.constrained);
    rows.listAll(islands.joints, islands.contacts);
    velocities.allocate();
    this.positions.allocate();
    this.evaluate(0);
    const total = this.scratch.float64("total", rows.count).fill(0);
    loads.read(rows, velocities.x, h);
    rows.readContactLoads(velocities.x, h);
    for (let substep = 1; substep <= substeps; substep++) {
      this.weigh();
      rows.chooseGrips(velocities.v);
      velocities.noteApproach();
      dynamics.kick(h);
      velocities.pose(h);
      for (let island = 0; island < islands.count; island++) this.solveIsland(velocities, island);
      for (let index = 0; index < rows.jointCount; index++) rows.addReaction(index, velocities.x, 1 / dt);
      addScaled(total, velocities.x, 1);
      velocities.forgetImpacts();
      dynamics.drift(h);
      this.evaluate(substep * h);
      const moved = this.stabilise(h);
      dynamics.turn(h);
      if (moved && substep < substeps) this.evaluate(substep * h);
      dynamics.updateInertia();
    }
    rows.reportContacts(total);
    loads.write(rows, velocities.x, 1 / h);
    rows.writeContactLoads(velocities.x, 1 / h);
  }

  private evaluate(elapsed: number): void {
    this.rows.evaluateJoints(elapsed);
    this.rows.evaluateContacts(elapsed);
  }

  private weigh(): void {
    const { rows, scratch } = this;
    rows.weighAll();
    if (this.options.method !== "jacobi") return;
    this.splitMass = scratch.float64("splitMass", rows.count);
    splitMasses(rows, this.dynamics.constrained, scratch, this.splitMass);
  }

  /** Returns whether there was an error to undo. */
  private stabilise(h: number): boolean {
    const { positions } = this;
    if (!positions.pose(h)) return false;
    this.weigh();
    for (let island = 0; island < this.islands.count; island++) {
      this.solveIsland(positions, island);
      positions.move(h);
    }
    return true;
  }

  private solveIsland(problem: Problem, island: number): void {
    const { options, direct } = this;
    problem.select(this.islands, island);
    if (options.method === "jacobi") jacobi(problem, this.splitMass, options);
    else if (!direct || !this.pivot(problem, direct)) gaussSeidel(problem, options);
  }

  private pivot(problem: Problem, direct: DirectMethod): boolean {
    const { options, tally } = this;
    // At rest the last substep's impulses are often the solution already.
    if (problem.residual() <= problem.tolerance) return true;
    const outcome =
      direct.size(problem) > options.maxUnknowns ? "oversized" : direct.solve(problem) ? "solved" : "failed";
    tally[outcome]++;
    return outcome === "solved";
  }
}
