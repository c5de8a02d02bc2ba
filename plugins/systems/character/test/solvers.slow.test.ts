import { listPlugins } from "trunnion";
import { describe } from "vitest";
import { testMovingThings } from "./moving-things.js";

const others = listPlugins().flatMap(({ slot, name }) => (slot === "solver" && name !== "soft-step" ? name : []));

describe.each(others)("among moving things under %s", testMovingThings);
