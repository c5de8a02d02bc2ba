import { writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Lap } from "./lap.js";
import { figure } from "./print.js";

/** Longer bars are cut, so that one slow engine does not flatten the rest. */
const LONGEST = 8;
const ROW_HEIGHT = 13;

/** Writes an SVG of each engine's time on each scene, as a multiple of the fastest valid one's. */
export function writeChart(path: string, races: readonly (readonly Lap[])[]): void {
  const bars = races.flatMap((laps) => {
    const fastest = Math.min(...laps.filter(({ status }) => status === "ok").map(({ ms }) => ms));
    return laps.map(({ scene, engine, status, ms }) => ({
      scene,
      engine,
      length: status === "ok" ? Math.min(ms / fastest, LONGEST) : 0,
      label:
        status === "ok" ? `${figure(ms)} ms${ms / fastest > LONGEST ? ` (${figure(ms / fastest)}×)` : ""}` : status,
      colour: engine === "trunnion" ? "#e8590c" : "#a5b1c2",
    }));
  });
  const place = { x: "length", y: "engine", fy: "scene" };
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 820,
    height: 60 + ROW_HEIGHT * (bars.length + races.length),
    marginLeft: 190,
    marginRight: 100,
    marginTop: 40,
    x: { domain: [0, LONGEST], axis: "top", grid: true, label: "time per step ÷ the fastest (shorter is better)" },
    y: { domain: races[0].map(({ engine }) => engine), label: null, tickSize: 0 },
    fy: { domain: races.map(([{ scene }]) => scene) },
    color: { type: "identity" },
    marks: [
      Plot.axisFy({ anchor: "left", label: null, dx: -72, fontWeight: "bold", fontSize: 12 }),
      Plot.barX(bars, { ...place, fill: "colour" }),
      Plot.text(bars, { ...place, text: "label", textAnchor: "start", dx: 4 }),
    ],
  });
  svg.setAttribute("style", "background: white; color: #212529; font-size: 11px");
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  writeFileSync(path, `${svg.outerHTML}\n`);
}
