import type { State, SystemHost } from "@trunnion/core";
import { pathTo, quat, TrunnionError, vec3, WORLD_BODY } from "@trunnion/core";
import { bindSkin } from "./mesh/skin.js";
import type { PointPlan } from "./plan.js";
import { checkIndices, checkLength, type PointSettings } from "./schema.js";
import type { Store } from "./storage/store.js";

/** Checks and stores what all objects of points have: the points themselves, pins, ties and a visible mesh. */
export class Attachments {
  constructor(
    private readonly store: Store,
    private readonly state: State,
    private readonly host: SystemHost,
  ) {}

  /** Refuses what does not fit the plan. Gives the description with a handle and anchors in each tie. */
  check<D extends PointSettings>(description: D, plan: PointPlan, path: string): D {
    const { positions = plan.positions, velocities, pinned = [], ties, mesh } = description;
    const count = plan.masses.length;
    checkLength(positions, 3 * count, pathTo(path, "positions"));
    checkLength(velocities, 3 * count, pathTo(path, "velocities"));
    checkIndices(pinned, count, pathTo(path, "pinned"));
    if (mesh) checkIndices(mesh.indices, mesh.vertices.length / 3, pathTo(path, "mesh.indices"));
    if (mesh && !plan.skin && !plan.cells?.indices.length) {
      throw new TrunnionError("invalid-value", pathTo(path, "mesh"), "has nothing to hang on");
    }
    if (!ties) return description;
    const resolved = ties.map(({ body, points, anchors }, index) => {
      const here = pathTo(pathTo(path, "ties"), index);
      const row = this.host.bodyRow(body, pathTo(here, "body"));
      checkIndices(points, count, pathTo(here, "points"));
      checkLength(anchors, 3 * points.length, pathTo(here, "anchors"));
      return { body: this.host.body(row), points, anchors: anchors ?? this.inFrame(row, points, positions) };
    });
    return { ...description, ties: resolved };
  }

  /** Stores a description that has been checked. May move tables. */
  write(row: number, description: PointSettings, plan: PointPlan): void {
    const { points, skin } = this.store;
    const { positions = plan.positions, velocities = [], mesh } = description;
    const leaderOf = (point: number): number => plan.leaders?.[point] ?? point;
    points.reset(row, plan.masses.length);
    points.view(row, "position").set(positions);
    points.view(row, "velocity").set(velocities);
    points.view(row, "mass").set(plan.masses);
    const inverseMass = points.view(row, "inverseMass");
    for (const [point, mass] of plan.masses.entries()) inverseMass[point] = mass > 0 ? 1 / mass : 0;
    for (const point of [...(description.pinned ?? []), ...(plan.pinned ?? [])]) inverseMass[leaderOf(point)] = 0;
    this.writeFollowers(row, plan.leaders ?? new Int32Array());
    this.writeTies(row, description, leaderOf);
    const binding = mesh && (plan.skin ?? (plan.cells && bindSkin(plan.positions, plan.cells, mesh.vertices)));
    skin.reset(row, binding ? binding.points.length / 4 : 0);
    if (!binding) return;
    skin.view(row, "points").set(binding.points);
    skin.view(row, "weights").set(binding.weights);
  }

  private inFrame(body: number, points: Float64Array, positions: Float64Array): Float64Array {
    const { position, rotation } = this.state.bodies.columns;
    const [origin, turn] = [vec3.read(position, 3 * body), quat.read(rotation, 4 * body)];
    return Float64Array.from(
      [...points].flatMap((point) => quat.unrotate(turn, vec3.sub(vec3.read(positions, 3 * point), origin))),
    );
  }

  private writeFollowers(row: number, leaders: Int32Array): void {
    const { followers } = this.store;
    const points = [...leaders.keys()].filter((point) => leaders[point] !== point);
    followers.reset(row, points.length);
    followers.view(row, "point").set(points);
    followers.view(row, "leader").set(points.map((point) => leaders[point]));
    this.store.follow(row);
  }

  /** Of two ties of one point, the later holds. */
  private writeTies(row: number, { ties = [] }: PointSettings, leaderOf: (point: number) => number): void {
    const id = this.store.objects.columns.id[row];
    const held = new Map<number, { body: number; anchor: number[] }>();
    this.host.unlink(id);
    for (const { body: handle, points, anchors = [] } of ties) {
      const body = this.host.bodyRow(handle, "");
      this.host.link(WORLD_BODY, body, id);
      for (const [i, point] of points.entries()) held.set(leaderOf(point), { body, anchor: vec3.read(anchors, 3 * i) });
    }
    let tie = this.store.ties.reset(row, held.size);
    const { columns } = this.store.ties;
    for (const [point, { body, anchor }] of held) {
      columns.point[tie] = point;
      columns.body[tie] = body;
      columns.anchor.set(anchor, 3 * tie++);
    }
  }
}
