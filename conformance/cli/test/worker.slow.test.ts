import { createServer } from "node:net";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { trunnion } = userFolder();

test("a server that never answers is an error, which keeps the password to itself", async () => {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { status, stderr } = trunnion("worker", "--queue", `redis://:secret@127.0.0.1:${server.address().port}`);
  server.close();
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: queue: cannot reach Redis at 127.0.0.1:\d+: no answer/),
  ]);
  expect(stderr).not.toContain("secret");
});
