import { breakDam, MARTIN_MOYCE, SLOSHING_PERIOD, slosh } from "../../plugins/systems/liquid/test/experiments.js";
import { writePlot } from "./plot.js";

writePlot("liquid-dam-break", {
  x: "time, t √(2g/a)",
  y: "front, x / a",
  series: [
    { label: "spacing 2.5 cm", points: breakDam(0.025) },
    { label: "spacing 5 cm", points: breakDam(0.05) },
    { label: "Martin and Moyce 1952", points: MARTIN_MOYCE, style: "dots" },
  ],
});

// Tilting gravity by 0.05 moves the centre of mass at rest by 0.05 L² / 12 H, nearly all of it in the first mode.
const [TILTED, OFFSET] = [0.5, 0.05 / 6];
const phase = (time) => Math.cos((2 * Math.PI * time) / SLOSHING_PERIOD);
const swing = slosh(0.025, 3.6);
writePlot("liquid-sloshing", {
  x: "time (s)",
  y: "centre of mass (mm)",
  series: [
    { label: "spacing 2.5 cm", points: swing.map(([time, x]) => [time, 1000 * x]) },
    {
      label: "Lamb 1932, no viscosity",
      points: swing.map(([time]) => [time, 1000 * OFFSET * (phase(time - TILTED) - phase(time))]),
      style: "dashes",
    },
  ],
});
