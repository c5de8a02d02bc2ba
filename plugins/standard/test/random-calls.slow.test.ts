import { test } from "vitest";
import { checkRandomCalls } from "./random-calls.js";

test("many more sequences of random calls break nothing", () => checkRandomCalls(60));
