import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TOKEN } from "../kit/github.mjs";
import { openTracker } from "../kit/github-tracker.mjs";

async function cached() {
  const root = mkdtempSync(join(tmpdir(), "afk-cache-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const cacheFolder = join(root, "github");
  const { github } = await openTracker();
  github.issue(1, "PRD", { labels: ["tracking"] });
  github.issue(2, "Slice", { labels: ["ready-for-agent"], parent: 1, comments: ["verify-after: ci"] });
  /** As a new command does it. `paid` is what counts against the rate limit. */
  async function read(env = {}) {
    Object.assign(github, { requests: [], notModified: 0 });
    const prds = await (await openTracker({ cacheFolder, env, fetch: github.fetch })).read();
    return { prds, paid: github.requests.length - github.notModified };
  }
  return { github, read, cacheFolder, files: () => readdirSync(cacheFolder).map((name) => join(cacheFolder, name)) };
}

test("a second read pays only for what has changed", async () => {
  const { github, read } = await cached();
  for (let number = 3; number <= 250; number++) github.issue(number, "Other");
  const first = await read();
  expect(first.paid).toBe(4);
  expect(await read()).toEqual({ prds: first.prds, paid: 0 });
  github.issue(251, "New", { labels: ["tracking"] });
  expect(await read()).toMatchObject({ prds: [{ id: "1" }, { id: "251" }], paid: 1 });
});

test("a page that is added after a full one is found", async () => {
  const { github, read } = await cached();
  for (let count = 1; count < 100; count++) github.comment(2, "Ok");
  await read();
  github.comment(2, "verify-after: staging");
  expect((await read()).prds[0].slices[0].verifyAfter).toBe("staging");
});

test("it is private, holds no token, and is not shared between tokens", async () => {
  const { github, read, cacheFolder, files } = await cached();
  await read();
  for (const path of [cacheFolder, ...files()]) expect(statSync(path).mode & 0o077).toBe(0);
  for (const path of files()) expect(readFileSync(path, "utf8")).not.toContain(TOKEN);
  github.token = undefined;
  expect((await read({ GH_TOKEN: "another" })).paid).toBe(2);
});

test("damaged files, or a folder that cannot be made, cost only requests", async () => {
  const { read, cacheFolder, files } = await cached();
  const first = await read();
  for (const path of files()) truncateSync(path, 70);
  expect(await read()).toEqual(first);
  rmSync(cacheFolder, { recursive: true });
  writeFileSync(cacheFolder, "");
  expect(await read()).toEqual(first);
});

test("what is old or too much is dropped", async () => {
  const { github, read, cacheFolder, files } = await cached();
  await read();
  const [old, huge] = ["old", "huge"].map((name) => join(cacheFolder, name));
  for (const path of [old, huge]) writeFileSync(path, "");
  utimesSync(old, 0, 0);
  truncateSync(huge, 60 * 2 ** 20);
  github.comment(2, "Ok");
  await read();
  expect(files()).toHaveLength(2);
});
