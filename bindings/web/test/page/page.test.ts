// The page, in Chromium, as a visitor uses it. Drawing in software is slow, so most worlds here are tiny.
//
// CUESTA_SCREENSHOTS names a folder in which to keep pictures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test, type TestContext } from "node:test";
import { crc32, deflateSync, inflateSync } from "node:zlib";
import { init, World } from "cuesta";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch, serve } from "./browser.js";

const TINY = `version = 2
terrain = { height = "hills", range = [-60, 60], sea_level = -8 }
region = { size = [65, 33], spacing = 8 }
lod = { range = 1500, cells = 8, spacing = 8 }
[layers.hills]
kind = "perlin"
wavelength = 300
octaves = 4
amplitude = 60
`;
const DESKTOP = { viewport: { width: 800, height: 500 }, permissions: ["clipboard-read", "clipboard-write"] };
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
/** Milliseconds. It is only to end a test that hangs. */
const PATIENCE = 300_000;

await init();
const [site, browser] = [await serve("site"), await launch()];
after(async () => {
  site.close();
  await browser.close();
});

const linkTo = (text: string) => `#view=0,0,100,0,-15&recipe=${deflateSync(text).toString("base64url")}`;

/** Opens the page. The test fails if the page logs an error, opens a dialog, or asks another host for anything. */
async function visit(t: TestContext, fragment: string, options: BrowserContextOptions = DESKTOP): Promise<Page> {
  const [context, faults] = [await browser.newContext(options), [] as string[]];
  context.setDefaultTimeout(PATIENCE);
  context.on("request", (request) => request.url().includes(site.origin) || faults.push(request.url()));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("dialog", (dialog) => faults.push(dialog.message()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(`${site.origin}/${fragment}`);
  return page;
}

const settle = (page: Page) => page.locator("#progress").waitFor({ state: "hidden" });
const nextFrame = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Shares the world, and gives the pose that is in the link. */
async function pose(page: Page): Promise<{ x: number; z: number; altitude: number; heading: number }> {
  await nextFrame(page);
  await page.evaluate(() => history.replaceState(null, "", "#"));
  await page.click("#share");
  await page.waitForURL(/view=/);
  const [x = NaN, z = NaN, altitude = NaN, heading = NaN] = /view=([^&]*)/.exec(page.url())![1]!.split(",").map(Number);
  return { x, z, altitude, heading };
}

/** The mean colour round each point of a screenshot. Points are shares of its width and height. */
async function colours(page: Page, name: string, ...points: [number, number][]): Promise<[number, number, number][]> {
  const folder = process.env.CUESTA_SCREENSHOTS;
  await page.locator("#view[aria-busy=false]").waitFor();
  const png = await page.screenshot(folder ? { path: `${folder}/${name}.png` } : {});
  return page.evaluate(
    async ([bytes, points]) => {
      const picture = await createImageBitmap(
        new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]),
      );
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d")!;
      pen.drawImage(picture, 0, 0);
      return points.map(([x, y]) => {
        const { data } = pen.getImageData(x * picture.width - 10, y * picture.height - 10, 20, 20);
        const mean = (part: number) => data.filter((_, at) => at % 4 === part).reduce((a, b) => a + b) / 400;
        return [mean(0), mean(1), mean(2)] as [number, number, number];
      });
    },
    [png.toString("base64"), points] as const,
  );
}

test("presets are drawn: a meadow under a blue sky, and then an asteroid in the dark", async (t) => {
  const page = await visit(t, "#preset=meadow&view=250,205,150,20,-7", PHONE);
  await settle(page);
  const [sky, grass] = await colours(page, "meadow", [0.5, 0.22], [0.5, 0.7]);
  assert(sky![2] > sky![0] && sky![2] > 150, `the sky is ${String(sky)}`);
  assert(grass![1] > grass![2] + 15, `the grass is ${String(grass)}`);
  await page.selectOption("#preset", "asteroid");
  await page.getByText(/\d km up$|\d{4} m up$/).waitFor();
  const [space, rock] = await colours(page, "asteroid", [0.9, 0.75], [0.5, 0.5]);
  assert(space![2] < 20 && rock![0] > 50, `space is ${String(space)}, and the rock ${String(rock)}`);
});

test("the keys and the mouse fly, but typing does not", async (t) => {
  const page = await visit(t, linkTo(TINY));
  await settle(page);
  const start = await pose(page);
  assert.deepEqual(start, { x: 0, z: 0, altitude: 100, heading: 0 });
  const hold = async (key: string) => {
    await page.keyboard.down(key);
    await nextFrame(page);
    await page.keyboard.up(key);
    return pose(page);
  };
  await page.focus("#seed");
  assert.deepEqual(await hold("ArrowRight"), start);
  const north = await hold("w");
  assert(north.z < 0 && north.x === 0);
  assert((await hold("e")).altitude > north.altitude);
  await page.mouse.move(600, 300);
  await page.mouse.wheel(0, -200);
  assert((await pose(page)).z < north.z - 10);
  await page.mouse.move(600, 300);
  await page.mouse.down();
  await page.mouse.move(500, 300);
  await page.mouse.up();
  assert((await pose(page)).heading > 5);
});

test("a phone's page fits, and touch flies", async (t) => {
  const page = await visit(t, linkTo(TINY), PHONE);
  await settle(page);
  for (const control of await page.locator("button:visible, select, input, .touch").all()) {
    const { x, width, height } = (await control.boundingBox())!;
    assert(x >= 0 && x + width <= 360 && height >= 40);
  }
  const session = await page.context().newCDPSession(page);
  const touch = async (...steps: { x: number; y: number }[][]) => {
    for (const [at, touchPoints] of steps.entries()) {
      await session.send("Input.dispatchTouchEvent", { type: at ? "touchMove" : "touchStart", touchPoints });
      await nextFrame(page);
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    return pose(page);
  };
  const topOf = async (id: string) =>
    page
      .locator(id)
      .boundingBox()
      .then((box) => ({ x: box!.x + box!.width / 2, y: box!.y + 12 }));
  const north = await touch([await topOf("#stick")]);
  assert(north.z < 0);
  assert((await touch([await topOf("#lift")])).altitude > north.altitude);
  assert(
    (
      await touch(
        [
          { x: 160, y: 300 },
          { x: 200, y: 300 },
        ],
        [
          { x: 130, y: 300 },
          { x: 230, y: 300 },
        ],
      )
    ).z <
      north.z - 10,
  );
  assert((await touch([{ x: 250, y: 300 }], [{ x: 100, y: 300 }])).heading > 5);
});

test("an error is shown at its line, and the last world stays", async (t) => {
  const page = await visit(t, linkTo(TINY));
  await settle(page);
  await page.click("#edit");
  await page.fill("#text", TINY.replace("octaves", "octavs"));
  await page.click("#error");
  assert.match(await page.innerText("#error"), /^Line 8, column 1: .*Did you mean `octaves`/);
  assert.equal(await page.textContent(".fault"), "octavs = 4");
  assert.equal(
    await page.$eval("textarea", (area) => area.value.slice(area.selectionStart, area.selectionEnd)),
    "octavs",
  );
  assert.match(await page.innerText("#status"), /100 m up/);
  await page.fill("#text", `seed = 77\n${TINY}`);
  await page.locator("#error").waitFor({ state: "hidden" });
  assert.equal(await page.inputValue("#seed"), "77");
  await page.fill("#seed", "18446744073709551616");
  await page.getByText(/2\^64|whole number/).waitFor();
});

test("a shared link gives the same recipe and seed, whose heightmap is the library's", async (t) => {
  const [text, seed] = [`# Cañón 🏔\n${TINY}`, 2n ** 64n - 1n];
  const first = await visit(t, linkTo(TINY));
  await settle(first);
  await first.click("#edit");
  await first.fill("#text", text);
  await first.fill("#seed", String(seed));
  await first.click("#share");
  await first.getByText("The link is copied.").waitFor();
  const page = await visit(t, new URL(await first.evaluate(() => navigator.clipboard.readText())).hash);
  await settle(page);
  assert.deepEqual([await page.inputValue("#text"), await page.inputValue("#seed")], [text, String(seed)]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const [low = NaN, high = NaN] = /_black(-?\d+)m_white(-?\d+)m\.png$/
    .exec(download.suggestedFilename())!
    .slice(1)
    .map(Number);
  const [png, chunks] = [readFileSync(await download.path()), new Map<string, Buffer>()];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    const body = png.subarray(at + 4, at + 8 + png.readUInt32BE(at));
    assert.equal(png.readUInt32BE(at + 4 + body.length), crc32(body));
    chunks.set(body.toString("latin1", 0, 4), body.subarray(4));
  }
  assert.equal(chunks.get("IHDR")?.toString("hex"), "00000041000000211000000000");
  const [rows, world] = [inflateSync(chunks.get("IDAT")!), new World({ text, seed })];
  world.heights(world.describe().region).forEach((metres, at) => {
    const level = rows.readUInt16BE(131 * Math.floor(at / 65) + 1 + 2 * (at % 65));
    assert(Math.abs(low + ((high - low) * level) / 65535 - metres) <= (high - low) / 65535);
  });
});

test("what a link holds stays text, and a damaged one is refused", async (t) => {
  const markup = "</textarea><img src=icon.svg onload=alert(1)><script>alert(1)</script>";
  const page = await visit(
    t,
    `${linkTo(markup)}&preset=${encodeURIComponent(markup)}&seed=${encodeURIComponent(markup)}`,
  );
  await page.getByText(/^Line 1, .*<\/textarea><img/).waitFor();
  assert.equal(await page.inputValue("#text"), markup);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [1, 1]);

  for (const fragment of [linkTo(TINY).slice(0, -20), linkTo("#".repeat(2 ** 20 + 1))]) {
    await page.goto("about:blank");
    await page.goto(`${site.origin}/${fragment}&preset=asteroid`);
    await page.getByText("cut short, damaged or too long").waitFor();
  }
});
