// A duel in Firefox, from its start to a verified log. test_firefox.py runs this, and says where the service is.
// Playwright drives only its own build of Firefox; Puppeteer drives the one that people have.

import assert from "node:assert/strict";
import { createRequire } from "node:module";

const puppeteer = createRequire(new URL("../../../clients/", import.meta.url))("puppeteer-core");
const { FIREFOX, GM_LINK, PLAYER_LINK } = process.env;
const MAX_PHASES = 200;

const browser = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX, timeout: 120_000 });
const faults = [];

async function visit(link, width, height) {
  const page = await (await browser.createBrowserContext()).newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.setViewport({ width, height });
  await page.goto(link);
  return page;
}

const named = (tag, name) => `::-p-xpath(//${tag}[normalize-space()="${name}" or @aria-label="${name}"])`;
async function press(page, name, tag = "button") {
  await page.bringToFront(); // a window in the background draws nothing
  await page.locator(named(tag, name)).click();
}
const momentOn = (page) => page.locator(".standing h2").map((it) => it.textContent).wait();
const momentLeaves = (page, was) =>
  page.waitForFunction((was) => document.querySelector(".standing h2").textContent !== was, { polling: 50 }, was);

try {
  const [gm, player] = [await visit(GM_LINK, 1280, 800), await visit(PLAYER_LINK, 390, 720)];
  const before = await momentOn(player);
  await press(gm, "Start the fight");
  await momentLeaves(player, before);

  await player.locator('form[aria-label="Roll dice"] input').fill("2d6 # climbing");
  await press(player, "Roll");
  await gm.waitForSelector(".story ::-p-text(climbing)");

  for (let phase = 0, moment; (moment = await momentOn(player)).startsWith("Round"); phase++) {
    assert.ok(phase < MAX_PHASES);
    await player.waitForSelector(named("form", "Declare for Astrid"));
    if (await player.$(named("button", "Attack"))) {
      await press(player, "Attack");
      await press(player, "Declare");
    } else await press(player, "Declare nothing");
    await momentLeaves(player, moment);
  }

  await gm.waitForSelector(named("section", "After the fight"));
  await press(gm, "Close the fight");
  await press(gm, "Close for good");
  await press(player, "Review", "a");
  await player.waitForSelector(".contest");
  await press(player, "Charts", "a");
  await player.waitForSelector('svg[role="img"]');
  await press(player, "Verify", "a");
  await player.waitForSelector(named("*[self::h2 or self::h3]", "Sound"));
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
