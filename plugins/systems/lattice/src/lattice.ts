import type { Drawing, ObjectEntry, Services, SystemPlugin } from "@trunnion/core";
import { defineSystem, fields, parse, TABLES } from "@trunnion/core";
import { applySkin, type PointSurface, PointSystem, pointFieldKit } from "@trunnion/points";
import { type BeamBreak, type Lattice, type LatticeDescription, type LatticeFields, schema } from "./description.js";
import { Frames } from "./frames.js";
import { BeamFlag } from "./layout.js";
import { type LatticePlan, planLattice } from "./plan.js";
import { samples } from "./samples.js";
import { type Cut, Shell } from "./shell.js";
import { LatticeSolver } from "./solver.js";

const LEAST_SUBSTEPS = 10;
const MOST_SUBSTEPS = 200;

class Lattices extends PointSystem<Lattice, LatticeFields, LatticePlan> {
  private readonly frames = new Frames((layout) => this.ranges(layout));
  private readonly solver: LatticeSolver;
  /** By row. They are made when a mesh is first read. */
  private shells: (Shell | undefined)[] = [];

  constructor(services: Services) {
    super("lattice", services, { tuning: ["dragArea", "substeps"], tabled: ["nodes", "beams"] });
    this.solver = new LatticeSolver(services.resolve(TABLES), this.bench, this.points, this.frames);
  }

  override change(row: number, lattice: Lattice, field: string): void {
    const rest = this.frames.rests.view(row, "position");
    const { nodes } = lattice;
    const keepsShape =
      3 * nodes.length === rest.length &&
      nodes.every(({ position }, node) => position.every((x, axis) => x === rest[3 * node + axis]));
    super.change(row, keepsShape ? lattice : { ...lattice, positions: undefined, velocities: undefined }, field);
  }

  override remove(row: number): void {
    super.remove(row);
    this.shells[row] = undefined;
  }

  override restored(): void {
    super.restored();
    this.shells = [];
  }

  override draw(row: number): Drawing {
    const positions = this.points.view(row, "position");
    const cut = this.cutOf(row);
    if (cut) return { kind: "triangles", vertices: applySkin(cut, positions), indices: cut.indices.slice() };
    const { beams } = this.frames;
    const { a, b, force, yieldForce, strength } = beams.columns;
    const whole = this.frames.flagged(row, BeamFlag.broken, false);
    const [vertices, values] = [new Float64Array(6 * whole.length), new Float64Array(2 * whole.length)];
    let most = Number.MIN_VALUE;
    for (const [line, beam] of whole.entries()) {
      const at = beams.start(row) + beam;
      for (let axis = 0; axis < 3; axis++) {
        vertices[6 * line + axis] = positions[3 * a[at] + axis];
        vertices[6 * line + 3 + axis] = positions[3 * b[at] + axis];
      }
      values[2 * line] = values[2 * line + 1] = force[at];
      const limit = Math.min(yieldForce[at], strength[at]);
      most = Math.max(most, limit < Infinity ? limit : Math.abs(force[at]));
    }
    return { kind: "lines", vertices, values, range: [-most, most], radius: this.settings(row).radius };
  }

  protected plan(lattice: Lattice, path: string): LatticePlan {
    return planLattice(lattice, path);
  }

  protected override build(row: number, plan: LatticePlan): void {
    this.frames.write(row, plan, this.inertias(row));
    this.shells[row] = undefined;
  }

  protected surface(row: number): PointSurface {
    const { radius, dragArea } = this.settings(row);
    // A probe's contacts must reach over all of its part of the beam.
    return { radius, area: dragArea, sense: this.frames.probes.count(row) > 0 ? 3 * radius : radius };
  }

  /** Each node is also a line of no length, so that one without beams can be picked. */
  protected override outline(row: number): Omit<Drawing, "vertices"> {
    const { a, b } = this.frames.springs(row);
    const lines = this.frames.flagged(row, BeamFlag.broken, false).flatMap((beam) => [a[beam], b[beam]]);
    const dots = Array.from({ length: 2 * this.points.count(row) }, (_, i) => i >> 1);
    return { kind: "lines", indices: Uint32Array.from(lines.concat(dots)) };
  }

  protected override progress(row: number): Partial<Lattice> {
    return this.frames.read(row, this.points.view(row, "mass"));
  }

  protected override members(entry: ObjectEntry): Partial<LatticeFields> {
    const system = this;
    const { frames } = this;
    return {
      get forces(): Float64Array {
        return frames.beams.view(entry.row, "force").slice();
      },
      get brokenBeams(): number[] {
        return frames.flagged(entry.row, BeamFlag.broken);
      },
      get pieces(): Int32Array {
        return frames.pieces(entry.row);
      },
      get substepsNeeded(): number {
        return frames.substepsNeeded(entry.row, system.state.settings.dt);
      },
      get meshPositions(): Float64Array | undefined {
        const cut = system.cutOf(entry.row);
        return cut && applySkin(cut, system.points.view(entry.row, "position"));
      },
      get meshIndices(): Uint32Array | undefined {
        return system.cutOf(entry.row)?.indices.slice();
      },
      get meshSources(): Uint32Array | undefined {
        return system.cutOf(entry.row)?.sources.slice();
      },
      cut(beam: number): void {
        const row = entry.edit();
        const at = frames.beams.start(row) + parse(fields.integer(0, frames.beams.count(row) - 1), beam, "beam");
        frames.beams.columns.flags[at] |= BeamFlag.broken;
        frames.beams.columns.force[at] = 0;
      },
    };
  }

  protected step(dt: number): void {
    for (const row of this.rows) {
      const needed = this.frames.substepsNeeded(row, dt);
      const { substeps = Math.max(LEAST_SUBSTEPS, Math.min(MOST_SUBSTEPS, needed)) } = this.settings(row);
      this.frames.fit(row, dt / substeps, () => this.inertias(row));
      if (this.solver.step(row, substeps)) this.report(row);
    }
  }

  private report(row: number): void {
    const object = this.host.object(this.idOf(row)) as BeamBreak["object"];
    const [flags, force] = [this.frames.beams.view(row, "flags"), this.frames.beams.view(row, "force")];
    for (const beam of this.frames.flagged(row, BeamFlag.snapped)) {
      this.host.emit("beamBreak", { object, beam, force: force[beam] } satisfies BeamBreak);
      flags[beam] &= ~BeamFlag.snapped;
      force[beam] = 0;
    }
  }

  /** The nodes' masses, infinite where they are pinned. A tie overrides a pin. */
  private inertias(row: number): Float64Array {
    const [masses, inverseMass] = [this.points.view(row, "mass"), this.points.view(row, "inverseMass")];
    const inertias = masses.map((mass, node) => (inverseMass[node] > 0 ? mass : Infinity));
    for (const { points } of this.settings(row).ties) for (const node of points) inertias[node] = masses[node];
    return inertias;
  }

  private cutOf(row: number): Cut | undefined {
    const { mesh } = this.settings(row);
    if (!mesh) return undefined;
    const { a, b } = this.frames.springs(row);
    this.shells[row] ??= new Shell(this.frames.rests.view(row, "position").slice(), a, b, mesh);
    return this.shells[row].over(this.frames.pieces(row));
  }
}

/** The system for objects of the type `lattice`. */
export const lattice: SystemPlugin<LatticeDescription, unknown, LatticeFields> = defineSystem<
  LatticeDescription,
  Lattice,
  LatticeFields
>({
  name: "lattice",
  description: "Nodes and beams that spring, dent and break, as in bridges and crashing cars.",
  schema,
  events: ["beamBreak"],
  kits: [pointFieldKit],
  useFactory: (services) => new Lattices(services),
  samples,
});
