/** Some objects, and the box round their paths through the step: its least x, y, z, then its greatest. */
interface Batch {
  readonly rows: number[];
  readonly box: number[];
}

/** The box round some points as they go straight on for `dt`, and `margin` more. */
export function pathBox(positions: Float64Array, velocities: Float64Array, dt: number, margin: number): number[] {
  const box: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    let [least, greatest] = [Infinity, -Infinity];
    for (let i = axis; i < positions.length; i += 3) {
      least = Math.min(least, positions[i], positions[i] + dt * velocities[i]);
      greatest = Math.max(greatest, positions[i], positions[i] + dt * velocities[i]);
    }
    box[axis] = least - margin;
    box[3 + axis] = greatest + margin;
  }
  return box;
}

const meet = (a: number[], b: number[]): boolean => [0, 1, 2].every((k) => a[k] <= b[3 + k] && b[k] <= a[3 + k]);

/** Joins objects of one kind whose boxes meet. */
export function batchesOf(
  rows: readonly number[],
  kindOf: (row: number) => string,
  boxOf: (row: number) => number[],
): number[][] {
  const kinds = new Map<string, number[]>();
  for (const row of rows) {
    const kind = rows.length > 1 ? kindOf(row) : "";
    if (!kinds.has(kind)) kinds.set(kind, []);
    kinds.get(kind)?.push(row);
  }
  return [...kinds.values()].flatMap((alike) => (alike.length > 1 ? join(alike, boxOf) : [alike]));
}

function join(rows: readonly number[], boxOf: (row: number) => number[]): number[][] {
  const batches: Batch[] = [];
  for (const row of rows) {
    let batch: Batch = { rows: [row], box: boxOf(row) };
    for (let i = batches.length - 1; i >= 0; i--) {
      if (!meet(batches[i].box, batch.box)) continue;
      const [other] = batches.splice(i, 1);
      const box = batch.box.map((x, k) => (k < 3 ? Math.min : Math.max)(x, other.box[k]));
      batch = { rows: [...other.rows, ...batch.rows], box };
    }
    batches.push(batch);
  }
  return batches.map((batch) => batch.rows);
}
