// Each other script in this folder simulates a known case and redraws a plot of the manual: `node docs/plots/NAME.js`.
import { writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

const COLORS = ["#e8590c", "#1971c2", "#2f9e44", "#9c36b5"];
const INK = "#212529";

/**
 * Writes `docs/images/NAME.svg`. `x` and `y` label the axes. Each of `series` is `{label, points: [[x, y], ...], style}`,
 * where `style` is "line" (simulated; the default), "dots" (measured) or "dashes" (a closed form). `color` picks one of
 * four colours by number; without it lines take them in turn and the rest are black.
 */
export function writePlot(name, { x, y, series }) {
  let lines = 0;
  const marks = series.flatMap(({ label, points, style = "line", color = style === "line" ? lines++ : -1 }, place) => {
    const ink = COLORS[color] ?? INK;
    const mark = {
      line: () => Plot.line(points, { stroke: ink, strokeWidth: 2 }),
      dashes: () => Plot.line(points, { stroke: ink, strokeWidth: 1.2, strokeDasharray: "5 4" }),
      dots: () => Plot.dot(points, { stroke: ink, fill: "white", r: 3.5 }),
    }[style]();
    const key = { line: "━━", dashes: "╍╍", dots: " ○ " }[style];
    const corner = { frameAnchor: "top-right", textAnchor: "start", dx: 12, dy: 18 * place, fill: ink };
    return [mark, Plot.text([`${key}  ${label}`], corner)];
  });
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 720,
    height: 320,
    marginLeft: 52,
    marginRight: 220,
    marginTop: 28,
    marginBottom: 40,
    grid: true,
    x: { label: x, nice: true },
    y: { label: y, nice: true },
    marks,
  });
  svg.setAttribute("style", `background: white; color: ${INK}; font-size: 12px`);
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.prepend(Object.assign(svg.ownerDocument.createElement("title"), { textContent: `${y} against ${x}` }));
  writeFileSync(new URL(`../images/${name}.svg`, import.meta.url), `${svg.outerHTML}\n`);
}
