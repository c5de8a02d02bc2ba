import { improvedEuler, midpoint, rk4 } from "@trunnion/runge-kutta";
import { testIntegrator } from "../../euler/test/support.js";

testIntegrator(improvedEuler, { x: -0.83095442, lead: 0, orbits: 10, end: 6.4e-4 });
testIntegrator(midpoint, { x: -0.83095442, lead: 0, orbits: 10, end: 2.7e-4 });
testIntegrator(rk4, { x: -0.83907546, lead: 0, orbits: 10, end: -3e-8 });
