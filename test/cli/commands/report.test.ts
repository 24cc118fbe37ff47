import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import which from "which";
import { MORNING } from "../../kit/fixtures.mjs";
import { deliver, LOCAL, mixedNight, nightFiles, pastNights, QUESTION, SHOP, success } from "../../kit/morning.mjs";
import { World, withWorld } from "../../kit/world.mjs";

const schema = (name) => JSON.parse(readFileSync(`schemas/${name}.schema.json`, "utf8"));
const ajv = new Ajv({ schemas: [schema("common"), schema("status")] });
const isReport = ajv.compile(schema("report"));
const executablePath = ["chromium", "chromium-browser"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

const MARKUP = `"><img src=x onerror=alert(1)></script>${"x".repeat(200)}`;

describe("fifty nights", () => {
  let w: World;
  let browser: Browser | undefined;
  beforeAll(async () => {
    w = await World.create({ prds: SHOP, files: LOCAL, now: MORNING });
    const odd = {
      id: "099",
      title: MARKUP,
      outcome: "halt-3d",
      pr: "javascript:alert(1)//pull/7",
      rca: `|\n  ${MARKUP}\n  ${MARKUP}`,
    };
    const { "2027-01-14/099.md": entry } = nightFiles([odd]);
    w.writeLedger({ ...pastNights(w, 50), ...mixedNight(w), "2027-01-14/099.md": entry });
    browser = executablePath && (await chromium.launch({ executablePath, env: { HOME: w.root } }));
  });
  afterAll(async () => {
    await browser?.close();
    w.close();
  });

  test("are counted with PRs read by the page", async () => {
    const report = await w.json("report", "--since", "1y");
    expect(isReport(report), ajv.errorsText(isReport.errors)).toBe(true);
    expect(report.totals).toMatchObject({
      runs: 307,
      merged: 210,
      open: 5,
      closed: 30,
      halted: 32,
      missed: 31,
      dollars: 552.45,
    });
    expect(w.github.requests.filter((line) => /pulls(\/\d+)?$/.test(line)).length).toBeLessThan(20);
    expect((await w.ok("report", "--since", "1d")).stdout).toMatch(
      /7 runs in 1 night.*0 merged, 5 open.*the machine slept/s,
    );
  });

  test("the page replaces no other file", async () => {
    expect((await w.fails("report", "--html", "README.md")).stderr).toContain("not a page of afk report");
    expect(w.read("README.md")).toBe("# The shop\n");
  });

  test.for(["light", "dark"])("the page works on a phone, in %s", async (colorScheme, { skip }) => {
    skip(!executablePath, "Chromium is not installed");
    await w.ok("report", "--html", "../page.html");
    const page = await browser.newPage({ viewport: { width: 320, height: 667 }, colorScheme, offline: true });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(`file://${w.root}/page.html`);
    expect(await page.getByRole("article", { name: "017 VAT on invoices" }).innerText()).toContain(QUESTION);
    expect(await page.getByRole("article", { name: "099" }).innerText()).toContain(MARKUP);
    expect([requests.length, await page.locator("img, script").count()]).toEqual([1, 0]);
    const targets = await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    expect(targets.filter((href) => !/^(https:\/\/|#run-)/.test(href))).toEqual([]);

    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ControlOrMeta+A");
    const selected = (field) => field.value.slice(field.selectionStart, field.selectionEnd);
    expect(await page.locator(":focus").evaluate(selected)).toBe("gh pr merge 503");
    expect((await page.locator(".merges > li").nth(1).boundingBox()).y).toBeLessThan(400);
    await page.locator(".timeline [href]").last().press("Enter");
    expect(await page.locator("article:focus h3").innerText()).toMatch(/^028/);
    for (const summary of await page.locator("details:not([open]) > summary").elementHandles())
      await summary.press("Enter");
    expect(await page.locator(".nights li:visible").count()).toBe(181);
    expect(await page.getByRole("row").count()).toBe(31);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    const { background, weakest } = await page.evaluate(contrasts);
    expect([background < 0.1, weakest > 4.5]).toEqual([colorScheme === "dark", true]);
  });
});

test("the page has the list that status has, over several nights", () =>
  withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, async (w) => {
    const routes = (text) => ({ files: { "routes.txt": text } });
    const asks = { id: "017", outcome: "halt-3d", "slices-needs-info": "#01", rca: QUESTION };
    const unmet = { doubts: JSON.stringify([{ code: "unmet", message: "It sends two mails" }]), drafted: "yes" };
    w.writeLedger({
      ...nightFiles([asks], 40),
      ...nightFiles([{ id: "012", ...success(5), ...deliver(w, "012", 500, routes("a")) }], 5),
      ...nightFiles([
        { id: "021", ...success(2), ...deliver(w, "021", 501, routes("b")) },
        { id: "024", ...success(2), ...deliver(w, "024", 502, { base: "feature/012-work" }), after: "012" },
        { id: "015", ...success(3), ...deliver(w, "015", 503, { draft: true }), ...unmet },
      ]),
    });
    const { runs, mergeOrder } = await w.json("status");
    expect((await w.json("report", "--html", "../page.html")).toDo).toEqual({ runs, mergeOrder });
    const page = w.read("../page.html");
    const shown = [...page.matchAll(/id="run-(\d+)" data-standing="(\w+)"/g)].map(([, prd, is]) => `${prd} ${is}`);
    expect(shown).toEqual(["012 ready", "024 behind", "021 behind", "017 question", "015 doubtful"]);
    expect(page).toContain("It sends two mails");

    await w.ok("report", "--offline", "--html", "../page.html");
    expect(w.read("../page.html")).toContain("<dt>PRs merged</dt><dd>?");
  }));

/** Runs in the page: its background's luminance, and the lowest contrast of any text, as WCAG defines them. */
function contrasts() {
  const luminance = (colour) =>
    colour
      .match(/\d+/g)
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
      .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgb(") ? luminance(colour) : behind(element.parentElement);
  };
  const ratios = [...document.querySelectorAll("body :not(:empty)")].map((element) => {
    const pair = [luminance(getComputedStyle(element).color), behind(element)].map((value) => value + 0.05);
    return Math.max(...pair) / Math.min(...pair);
  });
  return { background: behind(document.body), weakest: Math.min(...ratios) };
}

test("/afk-worker's runs on GitHub count although the ledger has no result, and its log stays out", () =>
  withWorld({ tracker: "github", prds: 3 }, async (w) => {
    expect((await w.ok("report")).stdout).toContain("There are no runs");
    const [merged, halted, silent] = w.ids;
    await w.book(w.ids);
    expect((await w.json("report")).totals.runs).toBe(0);
    w.now = MORNING;
    w.worker.succeed(merged);
    w.worker.halt(halted);
    w.service.logs[w.worker.fire(silent)] = "A private line";
    await w.ok("reconcile", "-y");
    w.worker.merge(merged);
    expect((await w.ok("status", silent)).stdout).toContain("A private line");
    expect((await w.json("report", "--html", "page.html")).totals).toMatchObject({
      runs: 3,
      merged: 1,
      halted: 1,
      missed: 1,
    });
    expect(w.read("page.html")).not.toContain("A private line");
  }));
