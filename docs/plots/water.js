import { channel, dam, hump, ritter, SPEED } from "./cases/water.js";
import { writePlot } from "./plot.js";

const profile = (value) => Array.from({ length: 201 }, (_, index) => [index / 10, value(index / 10)]);

function after(seconds, fields) {
  const { world, water } = channel(fields);
  for (let step = 0; step < 60 * seconds; step++) world.step();
  return water;
}

const [smooth, sharp] = [{}, { smoothing: 0 }].map((fields) => after(3, { heights: hump, ...fields }));
writePlot("water-hump", {
  x: "x (m)",
  y: "height after 3 s (mm)",
  series: [
    { label: "default smoothing", points: profile((x) => 1000 * smooth.heightAt(x, 0)) },
    { label: "no smoothing", points: profile((x) => 1000 * sharp.heightAt(x, 0)) },
    {
      label: "halves at ±√(gH)",
      points: profile((x) => 500 * (hump(x - 3 * SPEED) + hump(x + 3 * SPEED))),
      style: "dashes",
    },
  ],
});

const flood = after(2, dam);
writePlot("water-dam", {
  x: "x (m)",
  y: "depth after 2 s (m)",
  series: [
    { label: "256 cells", points: profile((x) => flood.depthAt(x, 0)) },
    { label: "Ritter's solution", points: profile((x) => ritter(x, 2)), style: "dashes" },
  ],
});
