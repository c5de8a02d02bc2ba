import type { Services, Solver } from "@trunnion/core";
import { ContactProjection, Displacements, JointProjection, RowKind } from "@trunnion/joints";
import type { Options } from "./options.js";

/**
 * Müller, Macklin, Chentanez, Jeschke and Kim (2020), "Detailed rigid body simulation with extended position based
 * dynamics". Each substep predicts the poses, corrects them, takes the velocities from the result, and passes once over
 * those for restitution and dynamic friction. Multipliers start from zero in each substep.
 */
export class Xpbd implements Solver {
  private readonly poses: Displacements;
  private readonly joints: JointProjection;
  private readonly contacts: ContactProjection;

  constructor(
    services: Services,
    private readonly options: Options,
  ) {
    this.poses = new Displacements(services);
    this.joints = new JointProjection(services, this.poses);
    this.contacts = new ContactProjection(services, this.poses);
  }

  solve(dt: number, substeps: number): void {
    const { poses, joints, contacts } = this;
    const points = contacts.rows;
    const h = dt / substeps;
    joints.list();
    points.list();
    for (let substep = 1; substep <= substeps; substep++) {
      poses.begin(h);
      poses.predict(h);
      joints.begin(h);
      contacts.begin(h);
      for (let pass = 0; pass < this.options.iterations; pass++) this.solvePositions(h, substep * h);
      contacts.settle(h);
      this.solveVelocities(h);
      poses.finish(h);
      joints.report(dt);
      points.report(h);
    }
    joints.store();
    points.store(h);
  }

  private solvePositions(h: number, elapsed: number): void {
    const { joints, contacts } = this;
    for (let index = 0; index < joints.rows.jointCount; index++) this.solveJoint(index, h, elapsed);
    for (let i = 0; i < contacts.rows.manifolds; i++) contacts.separate(i, h, true);
    for (let i = 0; i < contacts.rows.manifolds; i++) contacts.grip(i, h, false);
  }

  private solveVelocities(h: number): void {
    const { contacts } = this;
    for (let i = 0; i < contacts.rows.manifolds; i++) {
      contacts.restitute(i, h);
      contacts.brake(i, h);
    }
  }

  /**
   * `Δλ = (-C - α λ) / (w + α)`, where `α` is the compliance over `h²`. The term `α λ` is all that XPBD adds to PBD: it
   * makes the passes converge on the force of a real spring, whatever their number and the step.
   */
  private solveJoint(index: number, h: number, elapsed: number): void {
    const { joints } = this;
    const { rows, multiplier } = joints;
    const alpha = this.options.compliance / (h * h);
    joints.hold(index, elapsed, 1, alpha);
    for (let row = rows.first[index] + rows.equalities[index]; row < rows.first[index + 1]; row++) {
      const w = joints.inverseMass[row];
      if (w === 0) continue;
      if (rows.kind[row] <= RowKind.upper) {
        joints.push(index, row, (-joints.error(row) - alpha * multiplier[row]) / (w + alpha));
      } else if (rows.damping[row] === Infinity) joints.push(index, row, -joints.slip(row) / w);
      else {
        // The rule with damping (Macklin et al. 2016), divided through by α so that the stiffness may be zero.
        const spring = h * h * rows.stiffness[row];
        const damper = h * rows.damping[row];
        const wanted = -spring * joints.error(row) - damper * joints.slip(row);
        joints.push(index, row, (wanted - multiplier[row]) / (1 + (spring + damper) * w));
      }
    }
  }
}
