import type { Services, Solver } from "@trunnion/core";
import { ContactProjection, Displacements, JointProjection, RowKind } from "@trunnion/joints";
import type { Options } from "./options.js";

/**
 * Müller, Heidelberger, Hennix and Ratcliff (2007), "Position based dynamics", on rigid bodies as in Deul, Charrier and
 * Bender (2014), with friction on positions as in Macklin et al. (2014).
 *
 * A projection sees only the error that is left, never how hard it has pushed already. The sums of the pushes serve
 * only to bound friction and motors, and to report forces.
 */
export class Pbd implements Solver {
  private readonly poses: Displacements;
  private readonly contacts: ContactProjection;
  private readonly joints: JointProjection;

  constructor(
    services: Services,
    private readonly options: Options,
  ) {
    this.poses = new Displacements(services);
    this.contacts = new ContactProjection(services, this.poses);
    this.joints = new JointProjection(services, this.poses);
  }

  solve(dt: number, substeps: number): void {
    const h = dt / substeps;
    this.joints.list();
    this.contacts.rows.list();
    for (let substep = 1; substep <= substeps; substep++) {
      this.substep(h, substep * h);
      this.joints.report(dt);
      this.contacts.rows.report(h);
    }
    this.joints.store();
    this.contacts.rows.store(h);
  }

  private substep(h: number, elapsed: number): void {
    const { poses, joints, contacts } = this;
    const { manifolds } = contacts.rows;
    poses.begin(h);
    poses.predict(h);
    joints.begin(h);
    contacts.begin(h);
    for (let iteration = 0; iteration < this.options.iterations; iteration++) {
      for (let index = 0; index < joints.rows.jointCount; index++) this.projectJoint(index, h, elapsed);
      // Friction waits for all the normals. Taken manifold by manifold, the two feed a sway that topples a column.
      for (let i = 0; i < manifolds; i++) contacts.separate(i, h, false);
      for (let i = 0; i < manifolds; i++) contacts.grip(i, h, true);
    }
    contacts.settle(h);
    for (let i = 0; i < manifolds; i++) contacts.restitute(i, h);
    poses.finish(h);
  }

  /** `Δλ = -k C / w`, where the stiffness `k` is between 0 and 1. */
  private projectJoint(index: number, h: number, elapsed: number): void {
    const { joints } = this;
    const { rows } = joints;
    const { stiffness, springStep, iterations } = this.options;
    joints.hold(index, elapsed, stiffness, 0);
    for (let row = rows.first[index] + rows.equalities[index]; row < rows.first[index + 1]; row++) {
      const w = joints.inverseMass[row];
      if (w === 0) continue;
      if (rows.kind[row] <= RowKind.upper) {
        const error = joints.error(row);
        if (rows.kind[row] === RowKind.lower ? error < 0 : error > 0) joints.push(index, row, (-stiffness * error) / w);
      } else if (rows.damping[row] === Infinity) joints.push(index, row, -joints.slip(row) / w);
      else {
        // PBD has no place for N/m. A spring gets the share k that is right at `springStep`, and keeps it at any step.
        const spring = (springStep * springStep * rows.stiffness[row]) / iterations;
        const damper = (h * rows.damping[row]) / iterations;
        const pull = spring * joints.error(row) + damper * joints.slip(row);
        joints.push(index, row, -pull / (1 + (spring + damper) * w));
      }
    }
  }
}
