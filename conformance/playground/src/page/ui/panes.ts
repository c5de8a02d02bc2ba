import { LETTERS } from "../model/address.js";
import type { Run } from "../model/run.js";
import { StageRun } from "../model/stage-run.js";
import type { Playground } from "../playground.js";
import { byId, element, tinted } from "./dom.js";

const USUAL_HELP = "Drag a body to throw it · Shift-click fires a ball · Drag the air to orbit";

const STAGE_HELP = "Drag the timeline to scrub · Edit sets how an object starts · Drag the air to orbit";

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

/** The solver and its effort, and whatever else has been chosen. */
function titleOf({ world, choices }: Run | StageRun): [string, string] {
  const { solver, substeps } = world.config;
  const rest = Object.entries(choices)
    .filter(([key]) => !["solver", "substeps", "solver.iterations"].includes(key))
    .map(([key, value]) => {
      const text = typeof value === "number" ? Number(value.toPrecision(4)) : value;
      return typeof value === "string" ? value : `${key.split(".").at(-1)} ${text}`;
    });
  const iterations = typeof solver.iterations === "number" ? [counted(solver.iterations, "iteration")] : [];
  return [solver.use, [counted(substeps, "substep"), ...iterations, ...rest].join(" · ")];
}

function troubleOf(run: Run | StageRun): string {
  if (run.fault !== undefined) return `Stopped: ${run.fault}`;
  const diverged = (run instanceof StageRun ? run.stage.objects : run.world.bodies).filter(
    (body) => body.diverged,
  ).length;
  return diverged > 0 ? `${counted(diverged, "body", "bodies")} diverged` : "";
}

function statusOf(run: Run | StageRun): string {
  if (run instanceof StageRun) {
    const { frame, frames, objects, simulations } = run.stage;
    return `Frame ${frame} of ${frames} · ${counted(objects.length, "object")} · ${counted(simulations.length, "simulation")}`;
  }
  const { bodies, awakeBodies, contacts } = run.world.stats;
  return `${counted(bodies, "body", "bodies")} · ${awakeBodies} awake · ${counted(contacts, "contact")}`;
}

/** The frames of the views, with their labels. The stage draws under them. */
export function mountPanes(playground: Playground): void {
  const panes = byId("panes");
  const write = (view: number, selector: string, text: string): void => {
    const target = panes.children[view].querySelector(selector) as HTMLElement;
    if (target.textContent !== text) target.textContent = text;
  };
  playground.on("session", () => {
    const { runs, source } = playground.session;
    const paneOf = (view: number): HTMLElement =>
      element(
        "div",
        { className: "pane" },
        element("h2", {}, element("i", {}, LETTERS[view]), element("b"), element("span")),
        element("p", { className: "status" }),
        element("p", { className: "trouble" }),
      );
    panes.dataset.count = String(runs.length);
    panes.replaceChildren(...runs.map((_, view) => tinted(paneOf(view), view)));
    byId("help").textContent = source.controls?.help ?? (runs[0] instanceof StageRun ? STAGE_HELP : USUAL_HELP);
  });
  playground.on("setup", () => {
    for (const [view, run] of playground.session.runs.entries()) {
      const [solver, rest] = titleOf(run);
      write(view, "b", solver);
      write(view, "span", rest);
      panes.children[view].classList.toggle("selected", view === playground.selected);
    }
  });
  playground.on("frame", () => {
    for (const [view, run] of playground.session.runs.entries()) {
      write(view, ".status", statusOf(run));
      write(view, ".trouble", troubleOf(run));
    }
  });
}
