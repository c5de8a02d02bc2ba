import type { POINTS, Ranges, Workbench } from "@trunnion/points";
import type { SoftBody } from "./description.js";
import type { Candidate, Group } from "./groups.js";
import type { Machine } from "./machine.js";
import { moduliOf, viscositiesOf } from "./material.js";

/** Contact needs this many, however soft the body. */
const LEAST_SUBSTEPS = 4;
/** The substep is this much shorter than the stable one, so that a growing strain seldom weakens an element. */
const SAFETY = 1.1;
/** Strain and speed raise the number of substeps by no more than this factor. */
const MOST_STRAINED = 4;
/** The share of a past strain's stiffness that is still allowed for a step later. */
const MEMORY = 0.9;
/** Pairs are listed within this share of a cell, and again when the bodies have moved that far. */
const MARGIN = 0.25;
/** Speed alone asks for no more than this many substeps in a second. */
const MOST_MOVING_RATE = 6000;
/** Two units in the last place of a 32-bit number. */
const ROUNDING = 2.4e-7;

/** One over the longest stable substep: the root of h² ω² + 2 h γ = 4. */
const rateOf = (stiffest: number, thickest: number): number =>
  (thickest + Math.sqrt(thickest * thickest + 4 * stiffest)) / 4;

/** Takes groups of soft bodies through a step, by semi-implicit Euler in as many substeps as stability needs. */
export class Stepper {
  constructor(
    private readonly machine: Machine,
    private readonly bench: Workbench,
    private readonly points: Ranges<typeof POINTS.columns>,
    private readonly settings: (row: number) => SoftBody,
  ) {}

  step(group: Group, dt: number): void {
    const { bench, points } = this;
    const { module } = this.machine;
    const rows = group.members.map(({ row }) => row);
    const speed = group.members.reduce((most, member) => Math.max(most, member.speed), 0);
    const substeps = rows.reduce((most, row) => Math.max(most, this.substepsFor(row, speed, dt)), 1);
    const cell = rows.reduce((least, row) => Math.min(least, this.cellOf(row)), Infinity);
    const margin = MARGIN * cell;
    const plastic = rows.map((row) => this.settings(row).yieldStress !== undefined);
    const stressed = rows.map(() => false);
    bench.open(rows, substeps);
    bench.listTips(cell / 2);
    this.load(group.members);
    const { h } = bench;
    for (let substep = 0; substep < substeps; substep++) {
      for (let member = 0; member < rows.length; member++) {
        if (plastic[member]) module.calls.flow(member);
        stressed[member] = module.calls.addForces(member, h);
      }
      bench.predict();
      for (let member = 0; member < rows.length; member++) {
        const first = bench.base(rows[member]);
        const end = first + points.count(rows[member]);
        // A body without stress feels no force at all, and so keeps perfectly still.
        if (!stressed[member]) this.machine.extras.columns.force.fill(0, 4 * first, 4 * end);
        module.calls.applyForces(first, end, h);
      }
      if (group.meetings.length > 0 || bench.tips.count > 0) {
        bench.placeTips();
        if (substep === 0 || module.calls.drift() > margin) this.listPairs(group, margin);
        module.calls.solvePairs(h);
        bench.solveTips();
      }
      bench.collide();
      bench.finish();
    }
    bench.close();
    for (const [member, row] of rows.entries()) this.store(member, row, substeps);
  }

  cellOf(row: number): number {
    const { facts } = this.machine;
    return facts.columns.cell[facts.start(row)];
  }

  /** `speed` is that of the fastest thing that may strike it. */
  private substepsFor(row: number, speed: number, dt: number): number {
    const body = this.settings(row);
    const { facts } = this.machine;
    const { rest, recent } = facts.columns;
    const at = 2 * facts.start(row);
    const atRest = rateOf(rest[at], rest[at + 1]);
    // A blow strains it by about its speed over that of sound.
    const struck = atRest * (1 + speed / Math.sqrt(body.youngsModulus / body.density));
    const rate = Math.min(MOST_STRAINED * atRest, Math.max(struck, rateOf(recent[at], recent[at + 1])));
    const moving = speed / (MARGIN * this.cellOf(row));
    return Math.min(
      body.maxSubsteps,
      Math.max(LEAST_SUBSTEPS, Math.ceil(dt * Math.max(SAFETY * rate, Math.min(moving, MOST_MOVING_RATE)))),
    );
  }

  private load(candidates: readonly Candidate[]): void {
    const { bench } = this;
    const { members, extras, boxes, elements, faces, nodes, probes, facts } = this.machine;
    members.count = extras.count = 0;
    members.resize(candidates.length);
    extras.resize(bench.work.count);
    const own = members.columns;
    let boxCount = 0;
    for (const [member, { row, box }] of candidates.entries()) {
      const body = this.settings(row);
      const { mu, lambda } = moduliOf(body);
      const [stiffest] = facts.view(row, "rest");
      const viscosities = viscositiesOf(body, stiffest);
      const at = members.layout.stride.base * member;
      own.base[at] = bench.base(row);
      own.firstElement[at] = elements.start(row);
      own.endElement[at] = elements.end(row);
      own.firstFace[at] = faces.start(row);
      own.firstNode[at] = nodes.start(row);
      own.firstProbe[at] = probes.start(row);
      own.endProbe[at] = probes.end(row);
      own.firstBox[at] = boxCount;
      own.friction[at] = body.friction;
      own.group[at] = body.group;
      own.mask[at] = body.mask;
      own.density[at] = body.density;
      own.mu[at] = mu;
      own.lambda[at] = lambda;
      own.shearViscosity[at] = viscosities.shear;
      own.bulkViscosity[at] = viscosities.bulk;
      own.yieldStrain[at] = (body.yieldStress ?? Infinity) / (mu * body.density);
      own.rounding[at] = ROUNDING * box.reduce((most, x, k) => Math.max(most, Math.abs(x - bench.origin[k % 3])), 0);
      boxCount += nodes.count(row);
    }
    boxes.resize(boxCount);
  }

  private listPairs({ members, meetings }: Group, margin: number): void {
    const { module, pairs } = this.machine;
    for (const [member, { row }] of members.entries()) {
      module.calls.refit(member, this.bench.base(row) + this.points.count(row));
    }
    const fits = (): boolean => {
      pairs.count = 0;
      return (
        meetings.every(([a, b]) => module.calls.listPairs(a, b, margin) && module.calls.listPairs(b, a, margin)) &&
        members.every((_, member) => module.calls.listTipPairs(member, margin))
      );
    };
    while (!fits()) pairs.reserve(2 * pairs.capacity + 1);
  }

  private store(member: number, row: number, substeps: number): void {
    const { members, facts, extras } = this.machine;
    const { recent, rest } = facts.columns;
    const from = members.layout.stride.base * member;
    const at = facts.start(row);
    for (const [k, met] of [members.columns.stiffest[from], members.columns.thickest[from]].entries()) {
      const allowed = Math.min(met || 0, MOST_STRAINED * MOST_STRAINED * rest[2 * at + k]);
      recent[2 * at + k] = Math.max(allowed, MEMORY * recent[2 * at + k]);
    }
    facts.columns.substeps[at] = substeps;
    const position = this.points.view(row, "position");
    const { carry } = extras.columns;
    for (let i = 0, held = 4 * this.bench.base(row); i < position.length; i += 3, held += 4) {
      for (let axis = 0; axis < 3; axis++) position[i + axis] += carry[held + axis] || 0;
    }
  }
}
