import type { Drawing, ObjectEntry, Services, SystemPlugin } from "@trunnion/core";
import { defineSystem, TABLES, vec3 } from "@trunnion/core";
import { type PointSurface, PointSystem, pointFieldKit } from "@trunnion/points";
import { type SoftBody, type SoftBodyDescription, type SoftBodyFields, schema } from "./description.js";
import { buildElements, metricOf } from "./elements.js";
import { groupsOf, reachOf } from "./groups.js";
import { Machine } from "./machine.js";
import { planOf, type SoftPlan } from "./plan.js";
import { strainOf } from "./plastic-strain.js";
import { samples } from "./samples.js";
import { Stepper } from "./stepper.js";
import { buildSurface } from "./surface.js";

/** Lifting points out of a collider strains the body, which then leaves at about this speed (m/s). */
const LIFT_SPEED = 0.1;

class SoftBodies extends PointSystem<SoftBody, SoftBodyFields, SoftPlan> {
  private readonly machine: Machine;
  private readonly stepper: Stepper;

  constructor(services: Services) {
    super("soft-body", services, { reshaping: ["vertices"], tuning: ["radius", "dragCoefficient", "maxSubsteps"] });
    this.machine = new Machine(services.resolve(TABLES), this.bench, (layout) => this.ranges(layout));
    this.stepper = new Stepper(this.machine, this.bench, this.points, (row) => this.settings(row));
  }

  override change(row: number, body: SoftBody, field: string): void {
    const isReshaped = field === "vertices" || field === "tetrahedra";
    super.change(row, isReshaped ? { ...body, plasticStrain: undefined } : body, field);
  }

  protected plan(body: SoftBody, path: string): SoftPlan {
    return planOf(body, path);
  }

  protected override build(row: number, plan: SoftPlan): void {
    const { machine } = this;
    const body = this.settings(row);
    const bounds = buildElements(machine, row, body, plan);
    const { area, cell } = buildSurface(machine, row, body, plan);
    machine.facts.reset(row, 1);
    machine.facts.view(row, "rest").set(bounds);
    machine.facts.view(row, "cell")[0] = cell;
    // A convex body turns a quarter of its area to the wind, on average (Cauchy).
    machine.facts.view(row, "areaPerMass")[0] = area / 4 / plan.masses.reduce((sum, mass) => sum + mass);
  }

  protected surface(row: number): PointSurface {
    const { radius, dragCoefficient } = this.settings(row);
    return {
      radius,
      liftSpeed: LIFT_SPEED,
      areaPerMass: dragCoefficient * this.machine.facts.view(row, "areaPerMass")[0],
    };
  }

  protected override outline(row: number): Omit<Drawing, "vertices"> {
    return { kind: "triangles", indices: Uint32Array.from(this.machine.faces.view(row, "points")), flat: true };
  }

  protected override progress(row: number): Partial<SoftBody> {
    const body = this.settings(row);
    if (body.yieldStress === undefined) return {};
    return { plasticStrain: strainOf(body, (index) => metricOf(this.machine, row, index)) };
  }

  protected override members(entry: ObjectEntry): Partial<SoftBodyFields> {
    const { machine, points } = this;
    return {
      get volume(): number {
        return enclosed(points.view(entry.row, "position"), machine.faces.view(entry.row, "points"));
      },
      get substeps(): number {
        return machine.facts.view(entry.row, "substeps")[0];
      },
    };
  }

  protected step(dt: number): void {
    const { points, stepper } = this;
    const fall = vec3.length(this.state.settings.gravity) * dt * dt;
    const candidates = this.rows.map((row) => {
      const { group, mask } = this.settings(row);
      const margin = stepper.cellOf(row) / 2 + fall;
      return { row, group, mask, ...reachOf(points.view(row, "position"), points.view(row, "velocity"), dt, margin) };
    });
    for (const group of groupsOf(candidates)) stepper.step(group, dt);
  }
}

function enclosed(positions: Float64Array, faces: Int32Array): number {
  const apex = vec3.read(positions, 3 * faces[0]);
  let sum = 0;
  for (let at = 0; at < faces.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => vec3.sub(vec3.read(positions, 3 * faces[at + k]), apex));
    sum += vec3.dot(a, vec3.cross(b, c));
  }
  return sum / 6;
}

/** The system for objects of the type `soft-body`. */
export const softBody: SystemPlugin<SoftBodyDescription, unknown, SoftBodyFields> = defineSystem<
  SoftBodyDescription,
  SoftBody,
  SoftBodyFields
>({
  name: "soft-body",
  description: "An elastic or plastic solid of tetrahedra, by co-rotational finite elements.",
  schema,
  kits: [pointFieldKit],
  useFactory: (services) => new SoftBodies(services),
  samples,
});
