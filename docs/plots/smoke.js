import { cavity, GHIA, vortex } from "./cases/smoke.js";
import { writePlot } from "./plot.js";

const { u, v } = cavity();
const places = Array.from({ length: 65 }, (_, index) => index / 64);
writePlot("smoke-cavity", {
  x: "y for u, and x for v (m)",
  y: "velocity (m/s)",
  series: [
    { label: "u on x = 0.5", points: places.map((y) => [y, u(y)]) },
    { label: "v on y = 0.5", points: places.map((x) => [x, v(x)]) },
    { label: "Ghia, Ghia and Shin 1982", points: [...GHIA.u, ...GHIA.v], style: "dots" },
  ],
});

const decay = vortex({ viscosity: 0.01 }, 300);
writePlot("smoke-vortex", {
  x: "time (s)",
  y: "share of the first speed",
  series: [
    { label: "viscosity 0.01 m²/s", points: decay },
    { label: "no viscosity", points: vortex({}, 300) },
    { label: "exp(−2π²νt)", points: decay.map(([t]) => [t, Math.exp(-0.02 * Math.PI ** 2 * t)]), style: "dashes" },
  ],
});
