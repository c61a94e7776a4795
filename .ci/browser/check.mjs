// Takes the path of Chromium, and an empty folder.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const JAR = "examples/target/arrowflux.jar";
const ARROW_JS = `${process.env.JS_PACKAGES}/node_modules/apache-arrow/Arrow.es2015.min.js`;

/** @type {import("node:child_process").ChildProcess} */
let server;

/** @param {string} port @returns {Promise<URL>} the page's address */
async function start(port) {
  server = spawn("java", ["-cp", JAR, "io.arrowflux.examples.LiveChart", port, folder], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  assert.ok(line instanceof Buffer, "the server has ended");
  return new URL(line.toString().trim().split(" ")[1]);
}

async function kill() {
  server.kill("SIGKILL");
  await once(server, "exit");
}

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
try {
  const address = await start("0");
  const page = await browser.newPage({ viewport: { width: 800, height: 350 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (fault) => faults.push(fault));
  await page.route("**/Arrow.es2015.min.js", (route) => route.fulfill({ path: ARROW_JS }));
  // Notes the time of each row that arrow-js gives the page.
  await page.addInitScript(() =>
    addEventListener("DOMContentLoaded", () => {
      const read = Arrow.tableFromIPC;
      window.times = [];
      window.Arrow = { tableFromIPC: (bytes) => {
        const table = read(bytes);
        times.push(...table.getChild("at"));
        return table;
      } };
    }));
  const rowsReach = (count) => page.waitForFunction((least) => Number(document.getElementById("rows").textContent) >= least, count);
  const stop = async () => {
    await kill();
    await page.getByText("Reconnecting").waitFor();
    return Number(await page.textContent("#rows"));
  };

  await page.goto(address.href);
  await rowsReach(500);
  const before = await stop();
  await start(address.port);
  await rowsReach(before + 400);
  assert.equal(await page.textContent("#resumed"), "1");
  if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });
  const shown = await stop();

  const recorded = execFileSync("java", ["-jar", JAR, "cat", folder], { encoding: "utf8" }).trim().split("\n");
  const expected = recorded.slice(0, shown).map((line) => Date.parse(JSON.parse(line).at));
  const times = await page.evaluate(() => window.times);
  assert.equal(times.length, shown);
  assert.equal(expected.length, shown);
  assert.deepEqual(times.filter((time, row) => !(Math.abs(time - expected[row]) <= 1)), []);
  const painted = await page.locator("canvas").evaluate((canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter((value) => value > 0).length);
  assert.ok(painted > 10_000, `only ${painted} values are painted`);
  assert.deepEqual(faults, []);
  console.log(`passed: the page has each of ${shown} rows once, ${before} of them from before the restart`);
} finally {
  server?.kill("SIGKILL");
  await browser.close();
}
