import type { Body, State, SystemHost } from "@trunnion/core";
import { defineTable, f32, i32, quat, rotateInto, u32, vec3 } from "@trunnion/core";
import type { POINTS, Ranges } from "@trunnion/points";

/** One row for each particle. */
export const GLUE = defineTable({
  name: "glue",
  role: "state",
  columns: {
    /** The id of the body that it has stuck to, or zero. */
    id: u32(),
    body: i32(),
    /** In the body's frame. */
    anchor: f32(3),
  },
});

/** Holds particles to the bodies that they have stuck to. They have no inverse mass, and so meet nothing else. */
export class Glue {
  private readonly arm = new Float64Array(3);

  constructor(
    private readonly glue: Ranges<typeof GLUE.columns>,
    private readonly points: Ranges<typeof POINTS.columns>,
    private readonly state: State,
    private readonly host: SystemHost,
  ) {}

  /** Sticks a particle where it is. */
  stick(row: number, point: number, body: number): void {
    const { id, position, rotation } = this.state.bodies.columns;
    const [at, own] = [this.glue.start(row) + point, this.points.start(row) + point];
    const offset = vec3.sub(vec3.read(this.points.columns.position, 3 * own), vec3.read(position, 3 * body));
    this.glue.columns.id[at] = id[body];
    this.glue.columns.body[at] = body;
    this.glue.columns.anchor.set(quat.unrotate(quat.read(rotation, 4 * body), offset), 3 * at);
    this.points.columns.inverseMass[own] = 0;
  }

  /** Moves the stuck particles with their bodies, and frees those of a body that has gone. */
  follow(row: number): void {
    const { arm } = this;
    const real = this.state.bodies.columns;
    const { id, body: bodies, anchor } = this.glue.columns;
    const { position, velocity, mass, inverseMass } = this.points.columns;
    for (let at = this.glue.start(row), end = this.glue.end(row), own = this.points.start(row); at < end; at++, own++) {
      if (id[at] === 0) continue;
      const body = bodies[at];
      if (real.id[body] !== id[at]) {
        this.glue.table.clear(at);
        inverseMass[own] = 1 / mass[own];
        continue;
      }
      rotateInto(real.rotation, 4 * body, anchor[3 * at], anchor[3 * at + 1], anchor[3 * at + 2], arm, 0);
      for (let axis = 0; axis < 3; axis++) {
        position[3 * own + axis] = real.position[3 * body + axis] + arm[axis];
        arm[axis] = position[3 * own + axis] - real.center[3 * body + axis];
      }
      for (let axis = 0, spin = 6 * body + 3; axis < 3; axis++) {
        const next = (axis + 1) % 3;
        const last = (axis + 2) % 3;
        const swing = real.velocity[spin + next] * arm[last] - real.velocity[spin + last] * arm[next];
        velocity[3 * own + axis] = real.velocity[6 * body + axis] + swing;
      }
    }
  }

  describe(row: number): { body: Body; points: Float64Array }[] {
    const [id, body] = [this.glue.view(row, "id"), this.glue.view(row, "body")];
    const groups = new Map<number, number[]>();
    for (let point = 0; point < id.length; point++) {
      if (id[point] === 0 || this.state.bodies.columns.id[body[point]] !== id[point]) continue;
      if (!groups.has(body[point])) groups.set(body[point], []);
      groups.get(body[point])?.push(point);
    }
    return [...groups].map(([key, points]) => ({
      body: this.host.body(key) as Body,
      points: Float64Array.from(points),
    }));
  }
}
