import {
  collapse,
  drainBin,
  lubeRunOut,
  pourHeap,
  profileOf,
  reposeOf,
} from "../../plugins/systems/sand/test/experiments.js";
import { writePlot } from "./plot.js";

const law = (aspects) => aspects.map((aspect) => [aspect, lubeRunOut(aspect)]);
const runOuts = [0.5, 1, 1.5, 2, 3, 4].map((aspect) => [aspect, collapse(aspect).runOut]);
writePlot("sand-collapse", {
  x: "height / length",
  y: "run-out / length",
  series: [
    { label: "spacing 2 cm", points: runOuts },
    { label: "Lube et al. 2005, their fits", points: law([0.5, 1, 1.5, 1.75, 3, 3.5, 4]), style: "dots" },
  ],
});

const { grains } = pourHeap(0.56);
const profile = profileOf(grains);
const [radius, depth] = profile.find(([, y], ring) => ring > 1 && y < 0.5);
const slope = Math.tan(0.56);
const [axis, toe] = [
  [0, depth + slope * radius],
  [radius + depth / slope, 0],
];
writePlot("sand-heap", {
  x: "distance from the axis (m)",
  y: "depth (m)",
  series: [
    { label: `poured heap, ${reposeOf(grains).toFixed(0)}°`, points: profile },
    { label: "friction angle, 32°", points: [axis, toe], style: "dashes" },
  ],
});

const left = drainBin(6);
const [[start, full], [later, less]] = [left[30], left[150]];
const rate = (full - less) / (later - start);
const beside = (label, count, color) => ({
  label,
  style: "dashes",
  color,
  points: left.slice(30).map(([t]) => [t, count(t - start)]),
});
writePlot("sand-hourglass", {
  x: "time (s)",
  y: "grains left",
  series: [
    { label: "a bin with a hole", points: left },
    beside("a steady rate", (t) => full - rate * t),
    beside("a liquid (Torricelli)", (t) => full * (1 - (rate * t) / (2 * full)) ** 2, 1),
  ],
});
