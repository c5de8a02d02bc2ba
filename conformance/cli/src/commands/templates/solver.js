import {
  addScaled,
  DYNAMICS,
  defineSolver,
  PUSH_OUT_SPEED,
  RESTITUTION_THRESHOLD,
  SCRATCH,
  SHAPE_LIBRARY,
  STATE,
  TABLES,
} from "trunnion/core";
import { ConstraintIslands, ConstraintRows, JointLoads, jointKit, RowKind } from "trunnion/kits";

/** The overlap that is left alone (m), and the share of any other error that one substep undoes. */
const [SLOP, CORRECTION] = [0.001, 0.1];

/**
 * One sweep of projected Gauss-Seidel. Each row in turn gets the impulse, within its bounds, for which
 * `rate + softness * impulse = target`. The velocities `v` already include `impulse`.
 * @param {ConstraintRows} rows
 * @param {Record<"impulse" | "target" | "softness", Float64Array>} problem
 * @param {Float64Array} v
 * @param {number} h
 */
function sweep(rows, { impulse, target, softness }, v, h) {
  for (let row = 0; row < rows.count; row += rows.span[row] || 1) {
    // The two directions of a point's friction share a mass and a disc, so that friction opposes the slip.
    const paired = rows.span[row] === 2;
    const mobility = rows.inverseMass[row] + (paired ? rows.inverseMass[row + 1] : 0);
    if (mobility === 0 || softness[row] === Infinity) continue;
    const step = 1 / (mobility + softness[row]);
    let first = impulse[row] + step * (target[row] - rows.rate(row, v) - softness[row] * impulse[row]);
    if (rows.span[row] > 0) {
      const second = paired ? impulse[row + 1] + step * (target[row + 1] - rows.rate(row + 1, v)) : 0;
      const length = Math.sqrt(first * first + second * second);
      const scale = length > 0 ? Math.min(rows.frictionBound(row, impulse) / length, 1) : 0;
      first *= scale;
      if (paired) {
        rows.apply(row + 1, scale * second - impulse[row + 1], v);
        impulse[row + 1] = scale * second;
      }
    } else first = Math.min(Math.max(first, h * rows.lower[row]), h * rows.upper[row]);
    rows.apply(row, first - impulse[row], v);
    impulse[row] = first;
  }
}

/**
 * Says what each row asks of the velocities, and what it asks of a second set that only moves bodies out of errors.
 * @param {ConstraintRows} rows
 * @param {Record<"target" | "softness", Float64Array>} motion
 * @param {Record<"target" | "softness", Float64Array>} push
 * @param {number} h
 */
function aim(rows, motion, push, h) {
  for (let row = 0; row < rows.count; row++) {
    const kind = rows.kind[row];
    const error = rows.error[row];
    motion.softness[row] = 0;
    push.softness[row] = kind > RowKind.upper ? Infinity : 0;
    if (kind <= RowKind.upper) {
      // A gap, or the room before a limit, may close within this substep and no further.
      const room = kind === RowKind.lower ? Math.max(error, 0) : kind === RowKind.upper ? Math.min(error, 0) : 0;
      const breach = row < rows.firstPoint[0] ? error - room : Math.min(error + SLOP, 0);
      motion.target[row] = -room / h;
      push.target[row] = Math.min((-CORRECTION * breach - room) / h, PUSH_OUT_SPEED);
    } else if (kind === RowKind.friction || rows.damping[row] === Infinity) motion.target[row] = rows.velocity[row];
    else {
      // A spring and a damper, taken at the end of the substep.
      const resistance = rows.damping[row] + h * rows.stiffness[row];
      motion.softness[row] = 1 / (h * resistance);
      motion.target[row] = (rows.damping[row] * rows.velocity[row] - rows.stiffness[row] * error) / resistance;
    }
  }
}

export default defineSolver({
  name: "PLUGIN_NAME",
  description: "Projected Gauss-Seidel with warm starting, and split impulses against errors of position.",
  apiVersion: 1,
  kits: [jointKit],
  // The suite measures each claim, and fails a false one.
  claims: { conservesMomentum: true },
  substeps: 4,
  options: {
    iterations: { default: 8, min: 1, max: 1000, integer: true, description: "Sweeps in a substep." },
  },

  useFactory(services, { iterations }) {
    const state = services.resolve(STATE);
    const dynamics = services.resolve(DYNAMICS);
    const scratch = services.resolve(SCRATCH);
    const order = new ConstraintIslands(state, scratch);
    // Every joint and contact, as scalar rows.
    const rows = new ConstraintRows(state, services.resolve(SHAPE_LIBRARY));
    // What lasts between steps must be in a table. Contacts' loads are in the kernel's, and joints' in this one.
    const jointLoads = new JointLoads(state, services.resolve(TABLES));
    const byRow = (/** @type {string} */ name) => scratch.float64(name, rows.count).fill(0);

    /** Newton's law of restitution, for the points that land in this substep. */
    function aimBounces(/** @type {Float64Array} */ target, /** @type {Float64Array} */ pushTarget) {
      for (let i = 0; i < rows.manifoldCount; i++) {
        const restitution = state.manifolds.columns.restitution[rows.manifold[i]];
        for (let row = rows.firstPoint[i]; restitution > 0 && row < rows.firstFriction[i]; row++) {
          const rate = rows.rate(row, state.movers.columns.velocity);
          if (rate < Math.min(-RESTITUTION_THRESHOLD, target[row])) target[row] = -restitution * rate;
          // Lifting a body that is bouncing out anyway would give it energy.
          if (Math.abs(rate) > RESTITUTION_THRESHOLD) pushTarget[row] = Math.min(pushTarget[row], 0);
        }
      }
    }

    return {
      solve(dt, substeps) {
        const h = dt / substeps;
        // This may move every table, so it comes before any column is taken.
        jointLoads.reserve();
        const { position, velocity } = state.movers.columns;
        order.merge();
        rows.listAll(order.joints, order.contacts);
        const motion = { impulse: byRow("impulse"), target: byRow("target"), softness: byRow("softness") };
        const push = { impulse: byRow("push"), target: byRow("pushTarget"), softness: byRow("pushSoftness") };
        const pushVelocity = scratch.float64("pushVelocity", 6 * state.movers.count);
        const total = byRow("total");

        for (let substep = 0; substep < substeps; substep++) {
          dynamics.updateInertia();
          rows.evaluateJoints(substep * h);
          rows.evaluateContacts(substep * h);
          rows.weighAll();
          rows.chooseGrips(velocity);
          if (substep === 0) {
            jointLoads.read(rows, motion.impulse, h);
            rows.readContactLoads(motion.impulse, h);
          }
          aim(rows, motion, push, h);
          aimBounces(motion.target, push.target);

          // Gravity and the other smooth forces are the integrator's. So are the bodies that nothing holds.
          dynamics.kick(h);
          for (let row = 0; row < rows.count; row++) rows.apply(row, motion.impulse[row], velocity);
          push.impulse.fill(0);
          pushVelocity.fill(0);
          for (let iteration = 0; iteration < iterations; iteration++) {
            sweep(rows, motion, velocity, h);
            sweep(rows, push, pushVelocity, h);
          }
          dynamics.drift(h);
          for (let k = 0; k < 6 * dynamics.constrained; k++) position[k] += h * pushVelocity[k];
          dynamics.turn(h);

          addScaled(total, motion.impulse, 1);
          for (let joint = 0; joint < rows.jointCount; joint++) rows.addReaction(joint, motion.impulse, 1 / dt);
        }
        rows.reportContacts(total);
        rows.writeContactLoads(motion.impulse, 1 / h);
        jointLoads.write(rows, motion.impulse, 1 / h);
      },
    };
  },
});
