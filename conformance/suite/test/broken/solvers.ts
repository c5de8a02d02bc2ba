import { DYNAMICS, defineTable, f64, TABLES } from "trunnion/core";
import { impulses } from "trunnion/plugins";
import { altered, broken, eachManifold } from "./wrap.js";

/** `impulses`, which sees one column of the manifolds as `misread(value, manifolds, at)` gives it. */
const misreading = (column, misread) =>
  altered(impulses, (inner, state) => ({
    solve(dt, substeps) {
      const saved = [];
      eachManifold(state, (manifolds, at) => {
        saved.push(manifolds[column][at]);
        manifolds[column][at] = misread(manifolds[column][at], manifolds, at);
      });
      inner.solve(dt, substeps);
      eachManifold(state, (manifolds, at) => {
        manifolds[column][at] = saved.shift();
      });
    },
  }));

/** `impulses`, and then what `make(state, services, options)` gives. */
const andThen = (make, facts = {}) =>
  altered(
    impulses,
    (inner, ...context) => {
      const after = make(...context);
      return {
        solve(dt, substeps) {
          inner.solve(dt, substeps);
          after(dt);
        },
      };
    },
    facts,
  );

/** Scales the velocities of the constrained bodies, or of the free ones, after each step. */
const scaling = (which: "constrained" | "free", factor: number) =>
  andThen((state, services) => () => {
    const { constrained, moving } = services.resolve(DYNAMICS);
    const [from, to] = which === "free" ? [constrained, moving] : [0, constrained];
    for (let i = 6 * from; i < 6 * to; i++) state.movers.columns.velocity[i] *= factor;
  });

/** `impulses`, which solves no more than `most` of a list of constraints. */
const skipping = (list, most) =>
  altered(impulses, (inner, state) => ({
    solve(dt, substeps) {
      const { count } = state[list];
      state[list].count = Math.min(count, most);
      inner.solve(dt, substeps);
      state[list].count = count;
    },
  }));

const nudge = (state, by) => {
  state.movers.columns.velocity[0] += by;
};

const LOG = defineTable({ name: "log", role: "cache", columns: { dt: f64() } });
let lastSpeed = 0;

export const solvers = [
  broken(
    "plugin/threads",
    "drops its warm start when it anticipates",
    altered(impulses, (_, state) => ({
      anticipate: () => eachManifold(state, (manifolds, at) => manifolds.normalLoad.fill(0, at, at + 4)),
    })),
  ),
  broken("solver/free-flight", "damps free bodies by a millionth", scaling("free", 1 - 1e-6)),
  broken("solver/momentum", "calms bodies in contact", scaling("constrained", 0.95)),
  broken("solver/joint-energy", "gives jointed bodies 0.5% a step", scaling("constrained", 1.005)),
  broken(
    "solver/stillness",
    "jitters",
    andThen((state) => () => nudge(state, 0.02 * Math.sin(1000 * state.clock.columns.time[0]))),
  ),
  broken(
    "solver/open-gap",
    "takes an open gap for closed",
    misreading("separation", (gap) => Math.min(gap, 0)),
  ),
  broken(
    "solver/slope-slide",
    "has 15% too little friction",
    misreading("friction", (friction) => 0.85 * friction),
  ),
  broken(
    "solver/static-friction",
    "knows only dynamic friction",
    misreading("staticFriction", (_, { friction }, at) => friction[at]),
  ),
  broken(
    "solver/rolling-friction",
    "takes the diameter for the rolling arm",
    misreading("rollingArm", (arm) => 2 * arm),
  ),
  broken(
    "solver/conveyor",
    "has one sign of the surface velocity wrong",
    misreading("surfaceVelocity", (x) => -x),
  ),
  broken(
    "solver/restitution",
    "squares the restitution",
    misreading("restitution", (e) => e * e),
  ),
  broken(
    "solver/elastic-bounce",
    "bounces 1% too fast",
    misreading("restitution", (e) => 1.01 * e),
  ),
  broken(
    "solver/contact-force",
    "leaves friction out of the impulse",
    andThen((state) => () => eachManifold(state, ({ impulse }, at) => impulse.set([0], at))),
  ),
  broken(
    "solver/slope-hold",
    "creeps at 6 mm/s",
    andThen((state) => (dt) => {
      state.movers.columns.position[0] += 0.006 * dt;
    }),
  ),
  broken("solver/stack", "has room for three manifolds", skipping("contactConstraints", 3)),
  broken("solver/joint-gear", "has room for two joints", skipping("jointConstraints", 2)),
  broken(
    "solver/joint-force",
    "reports joints' impulses as forces",
    andThen((state) => (dt) => state.joints.columns.force.set(state.joints.columns.force.map((x) => x * dt))),
  ),
  broken("solver/mass-ratio", "claims a ratio of 10,000", { ...impulses, claims: { massRatio: 1e4 } }),
  broken("solver/cradle", "claims to pass impacts on", { ...impulses, claims: { propagatesImpacts: true } }),

  broken("plugin/definition", "misspells a claim", { ...impulses, claims: { massRation: 10 } }),
  broken(
    "plugin/options",
    "offers a choice that it does not have",
    andThen(
      (_state, _services, { order }) =>
        () =>
          ({ forward() {} })[order](),
      {
        options: {
          ...impulses.options,
          order: { default: "forward", choices: ["forward", "back"], description: "Sweep." },
        },
      },
    ),
  ),
  broken(
    "plugin/determinism",
    "breaks ties at random",
    andThen((state) => () => nudge(state, 1e-12 * Math.random())),
  ),
  broken(
    "plugin/snapshot",
    "counts steps outside a table",
    andThen((state) => {
      let steps = 0;
      return () => nudge(state, 1e-12 * ++steps);
    }),
  ),
  broken(
    "plugin/two-worlds",
    "remembers in a variable of its module",
    andThen((state) => () => {
      if (state.clock.columns.time[0] > 0) nudge(state, 1e-9 * lastSpeed);
      lastSpeed = state.movers.columns.velocity[1];
    }),
  ),
  broken(
    "plugin/memory-growth",
    "keeps a view of a table",
    andThen((state) => {
      const { time } = state.clock.columns;
      return () => nudge(state, time[0] > 0 ? 1e-9 : 0);
    }),
  ),
  broken(
    "plugin/leak",
    "adds a row in every step",
    andThen((_, services) => {
      const log = services.resolve(TABLES).create(LOG);
      return () => log.push();
    }),
  ),
];
