import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { familyOf, ROUNDING } from "../analysis.js";
import type { Comparison, MetricInfo, Run } from "../comparison.js";
import { figure, titleOf, wordsOf } from "./table.js";

/** Observable's scheme of ten colours. */
const PALETTE = "#4269d0 #ff725c #3ca951 #efb118 #a463f2 #6cc5b0 #ff8ab7 #9c6b4e #97bbf5 #9498a0".split(" ");
const INK = "#1f2430";
const WIDTH = 560;
/** More lines than this would hide each other, and swell the file. */
export const MOST_LINES = 60;
const LONGEST_LABEL = 34;

const shorten = (label: string): string =>
  label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
const tick = (value: number): string =>
  (value !== 0 && Math.abs(value) < 1e-3) || Math.abs(value) >= 1e5
    ? Number(value.toPrecision(3)).toExponential().replace("e+", "e")
    : String(Number(value.toPrecision(3)));

/** A log axis with some room round its values, and ticks at round numbers however narrow it is. */
function logScale(values: readonly number[], label: string): Plot.ScaleOptions {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = Math.max((high / low) ** 0.06, 1.25);
  const domain = [low / room, high * room];
  const [first, last] = domain.map((end) => Math.floor(Math.log10(end)));
  const decades = Math.log10(domain[1] / domain[0]);
  const leads = decades > 2.5 ? [1] : decades > 0.9 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const powers = Array.from({ length: last - first + 1 }, (_, k) => first + k);
  const ticks = powers
    .filter((power) => power % Math.ceil(decades / 10) === 0)
    .flatMap((power) => leads.map((lead) => lead * 10 ** power))
    .filter((value) => value >= domain[0] && value <= domain[1]);
  return { type: "log", domain, ticks, tickFormat: tick, label, grid: true };
}

function draw(options: Plot.PlotOptions): Element {
  const { document } = parseHTML("<html></html>");
  const frame = { width: WIDTH, height: 380, marginLeft: 56, marginBottom: 42, marginTop: 30 };
  const svg = Plot.plot({ document, ...frame, color: { type: "identity" }, ...options });
  svg.setAttribute("font-size", "12");
  return svg;
}

/** The charts of one comparison, as SVG. Runs that differ only in their step share a colour. */
export class Charts {
  readonly colours: ReadonlyMap<string, string>;
  private readonly byFamily: boolean;

  constructor(private readonly comparison: Comparison) {
    this.byFamily = new Set(comparison.runs.map(familyOf)).size > 1;
    const keys = [...new Set(comparison.runs.map((run) => this.keyOf(run)))];
    this.colours = new Map(keys.map((key, index) => [key, PALETTE[index % PALETTE.length]]));
  }

  colourOf(run: Run): string {
    return this.colours.get(this.keyOf(run)) ?? INK;
  }

  errorAgainstCost(): Element | undefined {
    const dots = this.comparison.runs
      .filter(({ metrics, msPerSecond }) => metrics.error !== null && msPerSecond)
      .map((run) => ({ run, x: Number(run.msPerSecond), y: Math.max(Number(run.metrics.error), ROUNDING) }))
      .sort((a, b) => a.x - b.x);
    if (dots.length === 0) return undefined;
    type Dot = (typeof dots)[number];
    const best = dots.filter(({ run }) => run.best);
    const named = (dots.length <= 8 ? dots : best).slice(0, 12);
    const title = ({ run, x, y }: Dot): string => `${run.label}\nerror ${figure(y)} m\n${figure(x)} ms per second`;
    const label = ({ run }: Dot): string => `${shorten(run.label)}${run.contended ? "*" : ""}`;
    const x = logScale(
      dots.map((dot) => dot.x),
      "cost (ms per simulated second)",
    );
    const y = logScale(
      dots.map((dot) => dot.y),
      "error (m)",
    );
    const place = { x: "x", y: "y" };
    return draw({
      x,
      y,
      marginRight: 20 + 4 * Math.max(...named.map((dot) => label(dot).length)),
      marks: [
        Plot.line(best, { ...place, curve: "step-after", stroke: INK, strokeOpacity: 0.35, strokeDasharray: "4 3" }),
        Plot.dot(best, { ...place, r: 8.5, stroke: INK, strokeWidth: 1.2 }),
        Plot.dot(dots, { ...place, r: 5, fill: ({ run }: Dot) => this.colourOf(run), title }),
        Plot.text(apart(named, x, y), {
          ...place,
          text: label,
          textAnchor: "start",
          dx: 13,
          fill: INK,
          stroke: "white",
        }),
      ],
    });
  }

  convergence(): Element | undefined {
    const families = this.comparison.convergence.slice(0, MOST_LINES).map((family) => ({
      ...family,
      colour: (this.byFamily && this.colours.get(family.label)) || PALETTE[0],
      points: family.points.map(({ h, error }) => ({ x: h, y: Math.max(error, ROUNDING) })),
    }));
    if (families.length === 0) return undefined;
    const all = families.flatMap(({ points }) => points);
    const y = logScale(
      all.map((point) => point.y),
      "error (m)",
    );
    const [low, high] = (y.domain as number[]).map(Math.log);
    // Each label stands beside its finest run, pushed up as far as it takes to clear the one below.
    let floor = -Infinity;
    const labels = [...families]
      .sort((a, b) => a.points[0].y - b.points[0].y)
      .map(({ label, order, colour, points }) => {
        floor = Math.max(Math.log(points[0].y), floor + (high - low) / 22);
        return {
          y: floor,
          colour,
          text: `${shorten(label)}: ${order === null ? "no fit" : `order ${order.toFixed(2)}`}`,
        };
      });
    const overshoot = Math.max(0, floor - high);
    const place = { x: "x", y: "y" };
    return draw({
      x: {
        ...logScale(
          all.map((point) => point.x),
          "substep (s), finer to the right",
        ),
        reverse: true,
        labelArrow: false,
      },
      y,
      marginRight: 10 + 6.2 * Math.max(...labels.map(({ text }) => text.length)),
      marks: [
        families
          .flatMap(({ points, colour, order, scale }) => [
            order !== null &&
              Plot.line(
                points.map(({ x }) => ({ x, y: Number(scale) * x ** order })),
                { ...place, stroke: colour, strokeWidth: 1.5, clip: true },
              ),
            Plot.dot(points, { ...place, r: 4, fill: colour }),
          ])
          .filter((mark) => mark !== false),
        Plot.text(labels, {
          y: (label) => Math.exp(label.y - overshoot),
          text: "text",
          fill: "colour",
          frameAnchor: "right",
          textAnchor: "start",
          fontWeight: 600,
        }),
      ],
    });
  }

  overTime(metric: MetricInfo): Element | undefined {
    const lines = this.comparison.runs.slice(0, MOST_LINES).map((run) => ({
      run,
      points: (run.series.values[metric.name] ?? []).map((y, sample) => ({ x: run.series.times[sample], y: y ?? NaN })),
    }));
    // A run that blew up would flatten the others, so it is left to run off the chart.
    const sound = lines.some(({ run }) => run.status === "ok") ? lines.filter(({ run }) => run.status === "ok") : lines;
    const shown = sound.map(({ points }) => points.map(({ y }) => y).filter(Number.isFinite));
    const [low, high] = [Math.min(0, ...shown.flat()), Math.max(0, ...shown.flat())];
    if (low === high) return undefined;
    const peaks = shown.map((values) => Math.max(0, ...values.map(Math.abs))).filter((peak) => peak > ROUNDING);
    const isWide = peaks.length > 0 && Math.max(...peaks) > 100 * Math.min(...peaks);
    const label = `${low < 0 && isWide ? "size of " : ""}${titleOf(metric)}`;
    const least = Math.min(...peaks) / 100;
    const y = isWide
      ? logScale([least, ...peaks], label)
      : { domain: [low, high], label, grid: true, tickFormat: tick };
    const heightOf = (point: { y: number }): number => (isWide ? Math.max(Math.abs(point.y), least) : point.y);
    return draw({
      height: 260,
      x: { label: "time (s)", domain: [0, this.comparison.recipe.seconds] },
      y,
      marks: lines.map(({ run, points }) =>
        Plot.line(points, {
          x: "x",
          y: heightOf,
          stroke: this.colourOf(run),
          strokeWidth: 1.4,
          clip: true,
          title: () => run.label,
        }),
      ),
    });
  }

  /** Also gives the colour of each stage. */
  stages(): [svg: Element, colours: Map<string, string>] | undefined {
    const runs = this.comparison.runs.filter(({ stages }) => stages).slice(0, MOST_LINES);
    if (runs.length === 0) return undefined;
    const names = Object.keys(runs[0].stages ?? {}).filter((stage) => stage !== "total");
    const shades = ["#7b5ea7", "#2a9d8f", "#8ecae6", "#264653", "#e9c46a", "#e76f51", "#b8bec9"];
    const colours = new Map(names.map((stage, index) => [wordsOf(stage), shades[index % shades.length]]));
    const bars = runs.flatMap((run, row) =>
      names.map((stage) => ({ row, stage: wordsOf(stage), ms: Number(Object(run.stages)[stage]) })),
    );
    const labels = runs.map((run) => shorten(run.label));
    const svg = draw({
      width: 2 * WIDTH,
      height: 50 + 22 * runs.length,
      marginTop: 8,
      marginLeft: 16 + 6.5 * Math.max(...labels.map(({ length }) => length)),
      marginRight: 60,
      x: { label: "ms per step", grid: true, tickFormat: tick },
      y: { type: "band", label: null, tickSize: 0, tickFormat: (row: number) => labels[row] },
      marks: [
        Plot.barX(bars, {
          x: "ms",
          y: "row",
          fill: ({ stage }) => colours.get(stage),
          title: ({ stage, ms }) => `${stage}: ${figure(ms)} ms`,
        }),
        Plot.text(runs, {
          x: "msPerStep",
          y: (_, row) => row,
          text: (run: Run) => `${figure(run.msPerStep)}${run.contended ? "*" : ""}`,
          textAnchor: "start",
          dx: 5,
        }),
      ],
    });
    return [svg, colours];
  }

  private keyOf(run: Run): string {
    return this.byFamily ? familyOf(run) : run.label;
  }
}

/** Leaves out each point whose label would lie on an earlier one's. */
function apart<Point extends { x: number; y: number }>(points: Point[], ...[x, y]: Plot.ScaleOptions[]): Point[] {
  const share = (a: number, b: number, { domain }: Plot.ScaleOptions): number =>
    Math.abs(Math.log(a / b) / Math.log((domain as number[])[1] / (domain as number[])[0]));
  const kept: Point[] = [];
  for (const point of points) {
    if (kept.every((other) => share(point.x, other.x, x) > 0.3 || share(point.y, other.y, y) > 0.04)) kept.push(point);
  }
  return kept;
}
