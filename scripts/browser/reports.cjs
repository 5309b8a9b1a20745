// Drives the controls of real reports in Chromium, and compares what they draw with the command line's answers.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const desk = fs.mkdtempSync(path.join(os.tmpdir(), "nimstrata-reports-"));
let browser;
before(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});
after(async () => {
  await browser?.close();
  fs.rmSync(desk, { recursive: true });
});

function nimstrata(codes, ...words) {
  const done = spawnSync(process.env.NIMSTRATA, words, { cwd: desk, encoding: "utf8" });
  assert.ok(codes.includes(done.status), `${words.join(" ")} gave ${done.status}:\n${done.stderr}`);
  return done.stdout;
}

/** Runs `check` on the report of `run`, which must raise no error or dialog and ask for no other file. */
async function inReport(run, check) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 } });
  const url = pathToFileURL(path.join(desk, run, "reports", "report.html")).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  await page.goto(url);
  assert.deepEqual(faults, []);
  await check(page);
  assert.deepEqual(faults, []);
  for (const colorScheme of process.env.SCREENSHOTS ? ["light", "dark"] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${run.replace(/\W/g, "")}-${colorScheme}.png`), fullPage: true });
  }
  await page.close();
}

const column = (page, number) => page.locator(`#map-rows td:nth-child(${number})`).allTextContents();

/** The squares of the slice as they are drawn, each with the values on the axes that the pointer shows there. */
const drawnCells = (page) => page.evaluate(() => {
  const plot = document.getElementById("slice-plot");
  const centres = (kind) => [...plot.querySelector(kind).getAttribute("d").matchAll(/M([^m]*)/g)].map((match) => match[1]);
  const missed = new Set(centres(".miss"));
  return ["p", "n"].flatMap((kind) => centres(`.${kind}`).map((centre) => {
    const { x, y } = new DOMPoint(...centre.split(",").map(Number)).matrixTransform(plot.getScreenCTM());
    plot.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
    const counts = [...document.getElementById("slice-pointer").textContent.matchAll(/(\w+) = (-?\d+)/g)];
    return { outcome: kind.toUpperCase(), missed: missed.has(centre), counts: Object.fromEntries(counts.map((match) => [match[1], Number(match[2])])) };
  }));
});

test("the map sorts and filters, and a slice shows true outcomes with its boundaries", async () => {
  nimstrata([0], "discover", "beans", "--family", "1.2.11.12", "--no-prove", "--out", "beans");
  await inReport("beans", async (page) => {
    assert.match(await page.textContent("header"), /misère.*Found:.*Proved: nothing.*Needs attention: nothing/s);
    assert.equal(await page.locator("#map-tiles i").count(), 16);
    const atoms = async () => (await column(page, 3)).map(Number);
    const rising = (await atoms()).sort((a, b) => a - b);
    assert.ok(rising[0] < rising.at(-1));
    await page.click("th[data-column=atoms] button");
    assert.deepEqual(await atoms(), rising);
    await page.click("th[data-column=atoms] button");
    assert.deepEqual(await atoms(), rising.toReversed());
    await page.fill("#map-search", "1*1");
    assert.deepEqual((await column(page, 1)).sort(), ["1010", "1011", "1110", "1111"]);
    await page.fill("#map-search", "n12");
    const descriptions = await column(page, 4);
    assert.ok(descriptions.length > 0 && descriptions.length < 16 && descriptions.every((text) => text.includes("n12")));

    await page.fill("#map-search", "");
    await page.click("#map-rows button:text-is('1010')");
    assert.equal(await page.textContent("#slice-description code"), "1010");
    await page.selectOption("#slice-across", { label: "n2" });
    await page.selectOption("#slice-up", { label: "n12" });
    await page.fill("#slice-counts [name=n1]", "1");
    await page.fill("#slice-counts [name=n11]", "1");
    assert.ok((await page.locator("#slice-plot .boundary").count()) > 0);
    assert.match(await page.textContent("#slice-lines"), /n2 − n12/);
    for (const axis of ["across", "up"]) await page.selectOption(`#slice-${axis}-residue`, "");

    const cells = await drawnCells(page);
    assert.ok(cells.length > 100 && !cells.some((cell) => cell.missed));
    assert.ok(cells.every(({ counts }) => counts.n1 === 1 && counts.n11 === 1));
    const small = cells.filter(({ counts }) => (counts.n2 ?? 0) < 8 && (counts.n12 ?? 0) < 6);
    const positions = small.map(({ counts }) => Object.entries(counts).map(([name, count]) => `${name.slice(1)}^${count}`).join("."));
    const answers = nimstrata([0], "outcome", "beans", ...positions).trim().split("\n");
    assert.equal(small.length, 48);
    assert.deepEqual(small.map((cell) => cell.outcome), answers.map((line) => line[0]));

    await page.fill("#slice-counts [name=n11]", "9999");
    assert.match(await page.textContent("#slice-tally"), /no data/);
  });
});

test("a wrong description shows its misses and a command that runs, in light and dark", async () => {
  const run = "it's $(wrong)";
  nimstrata([0], "discover", "beans", "--family", "1.2", "--no-prove", "--out", run);
  const file = path.join(desk, run, "regions", fs.readdirSync(path.join(desk, run, "regions")).find((name) => name.startsWith("00")));
  const text = fs.readFileSync(file, "utf8");
  fs.writeFileSync(file, text.replace(/n2 >= \d+\s*$/, "n2 >= 4\n"));
  assert.notEqual(fs.readFileSync(file, "utf8"), text);
  nimstrata([1], "check", run);
  nimstrata([0], "report", run);
  await inReport(run, async (page) => {
    assert.match(await page.textContent("#attention"), /00 failed.*n2 ≥ 4.*smallest misses/s);
    await page.selectOption("#map-status", "failed");
    assert.deepEqual(await column(page, 1), ["00"]);
    // The squares are the data, in which 2^2 is P, whatever the description says.
    for (const { counts, outcome, missed } of await drawnCells(page)) {
      assert.deepEqual([outcome, missed], [counts.n2 >= 2 ? "P" : "N", counts.n2 === 2]);
    }
    assert.match(await page.textContent("#slice-tally"), /, [1-9]\d* missed/);

    const brightness = (selector, property) => page.$eval(selector, (node, name) =>
      getComputedStyle(node)[name].match(/\d+/g).slice(0, 3).reduce((sum, part, at) => sum + part * [0.21, 0.72, 0.07][at], 0), property);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      assert.equal((await brightness("body", "backgroundColor")) > 128, colorScheme === "light");
      assert.ok(Math.abs((await brightness("#slice-plot .p", "fill")) - (await brightness("#slice-plot .n", "fill"))) > 80);
    }

    const command = await page.locator("#attention .command pre").last().textContent();
    const words = spawnSync("sh", ["-c", `nimstrata() { printf '%s\\n' "$@"; }; ${command}`], { encoding: "utf8" }).stdout;
    assert.equal(words, `rerun\n${run}\n--parity\n00\n`);
  });
});

test("a report on 4,096 subfamilies makes its rows a page at a time", async () => {
  nimstrata([0], "discover", "beans", "--normal", "--family", "1..12", "--out", "large");
  await inReport("large", async (page) => {
    assert.equal(await page.textContent("#map-count"), "4096 of 4096");
    const first = await page.locator("#map-rows tr").count();
    assert.ok(first <= 256);
    await page.click("#map-more");
    assert.ok((await page.locator("#map-rows tr").count()) > first);
    await page.fill("#map-search", "true");
    assert.equal(await page.textContent("#map-count"), "1024 of 4096");
    await page.locator("#map-tiles i").last().click();
    assert.equal(await page.textContent("#slice-description code"), "111111111111");
  });
});

test("a graph is drawn with a line of play", async () => {
  nimstrata([0], "discover", "graph:C4", "--out", "graph");
  await inReport("graph", async (page) => {
    assert.deepEqual(await page.locator("#graph figure").first().locator(".weight").allTextContents(), ["w1", "w2", "w3", "w4"]);
    const boards = await page.locator("#play figure").count();
    assert.ok(boards >= 2 && boards % 2 === 0);
    assert.equal(await page.locator("#play .token").count(), boards);
    assert.equal(await page.locator("#play .played").count(), boards - 1);
  });
});

test("a user's table is drawn, and its name stays text", async () => {
  const name = "<img src=x onerror=alert(1)><!--<script>.csv";
  const range = Array.from({ length: 41 }, (_, index) => index - 10);
  const rows = range.flatMap((a) => range.map((b) => `${a},${b},${3 * a - 5 * b >= 7 ? "P" : "N"}`));
  fs.writeFileSync(path.join(desk, name), ["a,b,label", ...rows].join("\n"));
  nimstrata([0], "fit", name, "--out", "own");
  nimstrata([0], "report", "own");
  await inReport("own", async (page) => {
    assert.equal(await page.textContent("h1"), name);
    assert.equal(await page.locator("img").count(), 0);
    const cells = await drawnCells(page);
    assert.equal(cells.length, rows.length);
    for (const { counts: { a = 0, b = 0 }, outcome } of cells) assert.equal(outcome, 3 * a - 5 * b >= 7 ? "P" : "N");
    assert.match(await page.textContent("#slice-lines li"), /3\sa − 5\sb ≥ 7$/);
  });
});
