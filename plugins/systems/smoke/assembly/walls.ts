// The six sides of the region. A side is twice its axis, plus 1 for the upper one.
import { job, levels, Wall } from "layout";
import { carried, passage, step } from "./grid";

/** What to do at each face of a side. */
enum Task {
  Hold = 0,
  Entrain = 1,
  Open = 2,
}

/* @inline */ function eachFace(side: i32, task: Task): void {
  const axis = side >> 1;
  const p = axis === 0 ? 1 : 0;
  const q = axis === 2 ? 1 : 2;
  const corner = <usize>((side & 1) * levels.size(0, axis)) * step(0, axis);
  const field = (task === Task.Open ? passage(0, axis) : carried(axis)) + corner;
  const isOpen = job.wall(0, side) === Wall.open;
  const given = job.wallVelocity(0, 3 * side + axis);
  const pace = job.pace(0) * job.fineness(0, axis) * (side & 1 ? <f32>-1 : <f32>1);
  for (let k = 0; k < levels.size(0, q); k++) {
    for (let j = 0; j < levels.size(0, p); j++) {
      const at = field + <usize>j * step(0, p) + <usize>k * step(0, q);
      if (task === Task.Hold) store<f32>(at, given);
      if (task === Task.Entrain) store<f32>(at, load<f32>(at) / (1 + max<f32>(0, load<f32>(at) * pace)));
      if (task === Task.Open) store<f32>(at, isOpen ? 2 * load<f32>(at) : 0);
    }
  }
}

/** Gives the faces of the closed walls their velocity. */
export function holdWalls(): void {
  for (let side = 0; side < 6; side++) if (job.wall(0, side) !== Wall.open) eachFace(side, Task.Hold);
}

/**
 * Air that comes in through an open wall starts from rest. That costs Bernoulli's `ρ u² / 2` over the half cell within
 * the face, without which a draught through the region would never end.
 */
export function entrain(): void {
  for (let side = 0; side < 6; side++) if (job.wall(0, side) === Wall.open) eachFace(side, Task.Entrain);
}

/** Closes the faces of closed walls. At open ones the pressure is zero, half a cell from the centre. */
export function openWalls(): void {
  for (let side = 0; side < 6; side++) eachFace(side, Task.Open);
}

function fillSide(side: i32, field: i32, values: usize): void {
  const axis = side >> 1;
  const p = axis === 0 ? 1 : 0;
  const q = axis === 2 ? 1 : 2;
  const isUpper = (side & 1) === 1;
  const size = levels.size(0, axis);
  const out = isUpper ? step(0, axis) : -step(0, axis);
  const face = isUpper ? size : 0;
  const last = isUpper && field !== axis ? size - 1 : face;
  const inner = values + <usize>last * step(0, axis);
  const normal = carried(axis) + <usize>face * step(0, axis);
  const beside = field < 3 ? step(0, field) : 0;
  const wall = job.wall(0, side);
  const sticks = field < 3 && field !== axis && wall === Wall.stick;
  const admits = field !== axis && !sticks && wall !== Wall.slip;
  const twice: f32 = sticks ? 2 * job.wallVelocity(0, 3 * side + field) : 0;
  const inwards: f32 = isUpper ? -1 : 1;
  const stepP = step(0, p);
  const first = field === p ? 0 : -1;
  const count = <usize>(levels.size(0, p) + 1 - first);
  for (let k = field === q ? 0 : -1; k <= levels.size(0, q); k++) {
    const start = <usize>first * stepP + <usize>k * step(0, q);
    for (let at = start, stop = start + count * stepP; at !== stop; at += stepP) {
      const value = load<f32>(inner + at);
      const isFresh = admits && (load<f32>(normal + at) + load<f32>(normal + at - beside)) * inwards > 0;
      store<f32>(inner + at + out, sticks ? twice - value : select<f32>(0, value, isFresh));
    }
  }
}

/**
 * Fills the ghosts of `values`, which are of the kind of `field`, so that interpolation meets the walls' conditions.
 * What flows in is clean, cool and at rest.
 */
export function fillGhosts(field: i32, values: usize): void {
  for (let side = 0; side < 6; side++) fillSide(side, field, values);
}
