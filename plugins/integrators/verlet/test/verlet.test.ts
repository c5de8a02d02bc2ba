import { leapfrog, velocityVerlet, verlet } from "@trunnion/verlet";
import { testIntegrator } from "../../euler/test/support.js";

testIntegrator(verlet, { x: -0.83679493, lead: 0, orbits: 10, peak: 2.7e-4 });
testIntegrator(velocityVerlet, { x: -0.83679493, lead: 0, orbits: 10, peak: 2.7e-4 });
testIntegrator(leapfrog, { x: -0.83679493, lead: 0, orbits: 10, peak: 6.4e-5 });
