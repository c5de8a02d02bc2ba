// Plays the production build of the manual's game, in the folder given, in the Chromium that `.ci/engines` installs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

const [folder, screenshot] = process.argv.slice(2);
const server = createServer(sirv(folder)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: QUIET });
try {
  const page = await browser.newPage({ viewport: { width: 480, height: 300 } });
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  const shows = (text) => page.locator("#score", { hasText: text }).waitFor();
  async function holdUntil(key, text) {
    await page.keyboard.down(key);
    await shows(text);
    await page.keyboard.up(key);
  }

  await page.goto(`http://127.0.0.1:${server.address().port}`);
  await shows("0 of 5 coins, on foot, wall whole");
  await page.keyboard.press("KeyE");
  await holdUntil("ArrowUp", "driving, wall broken");
  if (screenshot) await page.screenshot({ path: screenshot });
  await holdUntil("KeyR", "wall whole");
  await page.reload();
  await shows("on foot");
  await holdUntil("ArrowUp", "1 of 5 coins, on foot");
  await holdUntil("KeyR", "0 of 5 coins");
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
  server.close();
}
