import { cos } from "@trunnion/core";
import { box, type Example } from "./parts.js";

const MASS = 1;
/** rad/s. A step of 1/60 s is then a sixth of a period. */
const OMEGA = 60;
const TOP = 4;
const LENGTH = 2;
const AMPLITUDE = 0.5;

const heightAt = (time: number): number => TOP - LENGTH - 9.81 / (OMEGA * OMEGA) - AMPLITUDE * cos(OMEGA * time);

export const stiffSpring: Example = {
  name: "stiff-spring",
  description: "A weight bounces ten times a second. Explicit Euler blows it up, and implicit Euler stills it.",
  scene: () => ({
    version: 1,
    bodies: [{ name: "weight", position: [0, heightAt(0), 0], mass: MASS, colliders: [box([0.2, 0.2, 0.2])] }],
    objects: [{ type: "spring", b: "weight", anchorA: [0, TOP, 0], stiffness: MASS * OMEGA * OMEGA, length: LENGTH }],
  }),
  camera: { position: [2, 3, 6], target: [0, 2.4, 0] },
  exact: (time) => ({ weight: { position: [0, heightAt(time), 0] } }),
};
