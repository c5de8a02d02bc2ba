import UPlot from "uplot";
import { Session } from "../model/session.js";
import type { Sample } from "../model/timeline.js";
import type { Playground } from "../playground.js";
import { byId, element, tinted, VIEW_COLORS } from "./dom.js";

/** While the worlds run, plots are drawn this often (ms). */
const INTERVAL = 100;
const AXIS = {
  stroke: "#8a96ab",
  font: "11px Inter, system-ui, sans-serif",
  grid: { stroke: "#ffffff10", width: 1 },
  ticks: { show: false },
  gap: 4,
};

const short = (digits: number): Intl.NumberFormat =>
  new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: digits });
const [TICK, READING] = [short(6), short(4)];

type Quantity = keyof Pick<Sample, "energy" | "stepTime">;

function optionsOf(quantity: Quantity, now: () => number): UPlot.Options {
  const markNow = (plot: UPlot): void => {
    plot.ctx.fillStyle = "#ffffff70";
    plot.ctx.fillRect(plot.valToPos(now(), "x", true), plot.bbox.top, 1, plot.bbox.height);
  };
  // The first steps include compiling, and would flatten all the rest.
  const usualTimes = ({ data }: UPlot): UPlot.Range.MinMax => {
    const times = data.slice(1).flatMap((series) => [...series].filter((time) => typeof time === "number"));
    return [0, 1.5 * times.sort((a, b) => a - b)[Math.floor(0.95 * times.length)] || 1];
  };
  return {
    width: 0,
    height: 0,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: (_, __, end) => [0, Math.max(end ?? 0, 1)] },
      y: quantity === "stepTime" ? { range: usualTimes } : {},
    },
    axes: [
      { ...AXIS, size: 22, values: (_, ticks) => ticks.map((tick) => `${TICK.format(tick)} s`) },
      { ...AXIS, size: 58, space: 22, values: (_, ticks) => ticks.map(TICK.format) },
    ],
    series: [{}, ...VIEW_COLORS.map((stroke) => ({ stroke, width: 1.5, spanGaps: true, points: { show: false } }))],
    hooks: { draw: [markNow] },
  };
}

function mountPlot(playground: Playground, quantity: Quantity): void {
  const [area, readings] = [".area", ".readings"].map((part) => byId(quantity).querySelector(part) as HTMLElement);
  const plot = new UPlot(
    optionsOf(quantity, () => playground.session.time),
    [[], ...VIEW_COLORS.map(() => [])],
    area,
  );
  new ResizeObserver(() => plot.setSize({ width: area.clientWidth, height: area.clientHeight })).observe(area);
  let drawn = -Infinity;
  playground.on("frame", () => {
    if (!(playground.session instanceof Session)) return;
    if (!playground.paused && performance.now() < drawn + INTERVAL) return;
    drawn = performance.now();
    const { timeline, time } = playground.session;
    const { moments } = timeline;
    const read = (sample?: Sample): number | null =>
      Number.isFinite(sample?.[quantity]) ? (sample?.[quantity] as number) : null;
    const series = VIEW_COLORS.map((_, view) => moments.map(({ samples }) => read(samples[view])));
    plot.setData([moments.map((moment) => moment.time), ...series]);
    const present = moments[timeline.nearest(time)].samples.map(read);
    readings.replaceChildren(
      ...present.map((value, view) => tinted(element("span", {}, value === null ? "–" : READING.format(value)), view)),
    );
  });
}

/** Energy and the time of a step, for every view, over the whole run. */
export function mountPlots(playground: Playground): void {
  mountPlot(playground, "energy");
  mountPlot(playground, "stepTime");
}
