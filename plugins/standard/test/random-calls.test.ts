import { test } from "vitest";
import { checkRandomCalls } from "./random-calls.js";

test("random calls, valid or not and within listeners too, break nothing and replay alike", () => checkRandomCalls(15));
