import { type JointEnds, pathTo, type Quat, quat, type State, TrunnionError, type Vec3, vec3 } from "@trunnion/core";

/** A position and a rotation. */
export interface Pose {
  position: Vec3;
  rotation: Quat;
}

/** A joint's frames, each in its own body. */
export interface Frames {
  frameA: Pose;
  frameB: Pose;
}

/** The terms that say where a joint is. */
export interface Place {
  type: string;
  frameA?: Partial<Pose>;
  frameB?: Partial<Pose>;
  anchor?: Vec3;
  anchorA?: Vec3;
  anchorB?: Vec3;
  axis?: Vec3;
  target?: Vec3;
}

const NEEDS_AXIS = ["revolute", "prismatic", "cone-twist"];

function bodyPose(state: State, body: number): Pose {
  const { position, rotation } = state.bodies.columns;
  return { position: vec3.read(position, 3 * body), rotation: quat.read(rotation, 4 * body) };
}

/** Where a frame of a body is now. */
export function toWorld(state: State, body: number, frame: Pose): Pose {
  const { position, rotation } = bodyPose(state, body);
  return {
    position: vec3.add(position, quat.rotate(rotation, frame.position)),
    rotation: quat.multiply(rotation, frame.rotation),
  };
}

/** The frame of a body that is now at `pose`. */
export function toBody(state: State, body: number, pose: Pose): Pose {
  const { position, rotation } = bodyPose(state, body);
  return {
    position: quat.unrotate(rotation, vec3.sub(pose.position, position)),
    rotation: quat.multiply(quat.inverse(rotation), pose.rotation),
  };
}

/** The shortest turn from X to a unit vector. */
export function turnFromX([x, y, z]: Vec3): Quat {
  const across = y * y + z * z;
  if (across < 1e-30 && x < 0) return [0, 1, 0, 0];
  // Near -X, 1 + x would lose its digits.
  return quat.unit([0, -z, y, x < 0 ? across / (1 - x) : 1 + x]);
}

/** Renames a frame's axes: its X becomes what was X, Y or Z for a `shift` of 0, 1 or 2. */
export function shiftAxes(frame: Pose, shift: number): Pose {
  if (shift % 3 === 0) return frame;
  const half = shift === 1 ? 0.5 : -0.5;
  return { position: frame.position, rotation: quat.multiply(frame.rotation, [half, half, half, 0.5]) };
}

/** The frames that a description gives. A frame that is left out coincides with the other at the present poses. */
export function framesOf(state: State, place: Place, { bodyA, bodyB }: JointEnds, path: string): Frames {
  const whole = ({ position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Partial<Pose>): Pose => ({ position, rotation });
  const given = place.frameB ?? place.frameA;
  if (given) {
    const extra = (["anchor", "anchorA", "anchorB", "axis"] as const).find((key) => place[key]);
    if (extra) throw new TrunnionError("invalid-value", pathTo(path, extra), "cannot be given as well as frames");
    const pose = toWorld(state, place.frameB ? bodyB : bodyA, whole(given));
    const frameA = place.frameA ? whole(place.frameA) : toBody(state, bodyA, pose);
    if (place.target) frameA.position = toBody(state, bodyA, { ...pose, position: place.target }).position;
    return { frameA, frameB: place.frameB ? whole(place.frameB) : toBody(state, bodyB, pose) };
  }
  if (!place.axis && NEEDS_AXIS.includes(place.type)) {
    throw new TrunnionError("invalid-value", pathTo(path, "axis"), "is required, unless frames are given");
  }
  const rotation = turnFromX(place.axis ?? [1, 0, 0]);
  const onB = place.anchorB ?? place.anchor ?? bodyPose(state, bodyB).position;
  const spans = place.type === "distance" || place.type === "rope";
  const onA = place.anchorA ?? place.target ?? (spans ? bodyPose(state, bodyA).position : onB);
  return {
    frameA: toBody(state, bodyA, { position: onA, rotation }),
    frameB: toBody(state, bodyB, { position: onB, rotation }),
  };
}

/** The frames after a point or the axis is assigned. A new `anchor` or `axis` leaves the joint's coordinates as they are. */
export function movedFrames(state: State, frames: Frames, ends: JointEnds, field: string, value: Vec3): Frames {
  const a = toWorld(state, ends.bodyA, frames.frameA);
  const b = toWorld(state, ends.bodyB, frames.frameB);
  if (field === "anchorB") return { ...frames, frameB: toBody(state, ends.bodyB, { ...b, position: value }) };
  if (field === "anchorA" || field === "target") {
    const { position } = toBody(state, ends.bodyA, { ...a, position: value });
    return { ...frames, frameA: { ...frames.frameA, position } };
  }
  const aimed = field === "axis" ? quat.multiply(a.rotation, turnFromX(quat.unrotate(a.rotation, value))) : a.rotation;
  const turn = quat.unit(quat.multiply(aimed, quat.inverse(a.rotation)));
  const onB = field === "anchor" ? value : b.position;
  const onA = vec3.add(onB, quat.rotate(turn, vec3.sub(a.position, b.position)));
  return {
    frameA: toBody(state, ends.bodyA, { position: onA, rotation: aimed }),
    frameB: toBody(state, ends.bodyB, { position: onB, rotation: quat.multiply(turn, b.rotation) }),
  };
}
