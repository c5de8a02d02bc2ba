import { truncateSync } from "node:fs";
import { FILE_LIMITS } from "@trunnion/scenes";
import { expect, test } from "vitest";
import { readSceneFile } from "../src/input/scene-file.js";
import { userFolder } from "./command.js";

const { write } = userFolder();
const read = (content) => readSceneFile(write("scene.json", content));

const scene = { version: 1, bodies: [{ name: "Würfel", position: [0, 1, 0] }] };
const clean = JSON.stringify(scene, null, 2);

test.each([
  ["a byte-order mark", `\ufeff${clean}`],
  ["UTF-16, as PowerShell writes it", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["Windows line ends", clean.replaceAll("\n", "\r\n")],
  ["comments", `// it's a scene\n${clean.replace("[", `/* ${"[".repeat(200)} */ [`)}`],
  ["trailing commas", clean.replace(/\n\s*([\]}])/g, ",$1")],
])("a file with %s is the same scene", async (_, content) => {
  expect(await read(content)).toEqual(scene);
});

test.each([
  ["a missing comma", '{\r\n  "version": 1\r\n  "dt": 1\r\n}', "line 3, column 3: invalid character"],
  ["its end cut off", '{"version": 1', "line 1, column 14: invalid end of input"],
  ["a list at the top", "[]", "expected a scene"],
  ["Latin-1 text", Buffer.from(clean, "latin1"), "save it as UTF-8"],
  ["endless nesting", "[".repeat(10_000_000), "nested deeper than the limit of 100"],
])("a file with %s is refused", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("brackets in a string are no nesting", async () => {
  const name = `"${"[".repeat(200)}`;
  expect(await read({ name })).toEqual({ name });
});

test("a file that is too large or missing is refused unread", async () => {
  const path = write("huge.json", "");
  truncateSync(path, FILE_LIMITS.bytes + 1);
  await expect(readSceneFile(path)).rejects.toMatchObject({ code: "limit" });
  await expect(readSceneFile(`${path}.missing`)).rejects.toThrow("no such file");
});
