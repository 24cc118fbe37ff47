import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AfkError, gather, Outage } from "../../src/core/diagnostics.ts";
import { findToken } from "../../src/github/token.ts";
import { TOKEN } from "../kit/github.mjs";
import { failureOf, openTracker } from "../kit/github-tracker.mjs";

describe("the token", () => {
  test("comes from GH_TOKEN, then GITHUB_TOKEN, then gh", async () => {
    const PATH = mkdtempSync(join(tmpdir(), "afk-gh-"));
    onTestFinished(() => rmSync(PATH, { recursive: true }));
    expect(await findToken({ PATH })).toBeUndefined();
    writeFileSync(join(PATH, "gh"), "#!/bin/sh\necho c\n", { mode: 0o755 });
    expect((await findToken({ PATH, GH_TOKEN: "a\n", GITHUB_TOKEN: "b" })).value).toBe("a");
    expect((await findToken({ PATH, GH_TOKEN: "", GITHUB_TOKEN: "b" })).value).toBe("b");
    expect(await findToken({ PATH })).toEqual({ value: "c", source: "gh auth token" });
  });

  test("is not needed to read a public repo, but is to write", async () => {
    const { github, pulls, tracker } = await openTracker({ env: { GH_TOKEN: "" } });
    github.isPrivate = false;
    expect(await pulls.open()).toEqual([]);
    await expect(tracker.preparations()).rejects.toThrow("No GitHub token");
  });

  test.each([
    ["", "No GitHub token"],
    ["expired", "GitHub rejected the token"],
  ])("%j on a private repo: %s", async (GH_TOKEN, summary) => {
    const error = await failureOf((await openTracker({ env: { GH_TOKEN } })).read());
    expect(error).toBeInstanceOf(Outage);
    expect(error.diagnostics[0]).toMatchObject({ summary, fix: expect.stringContaining("GH_TOKEN") });
  });

  test("is in no error, even where the server echoes it or it is malformed", async () => {
    const { github, read } = await openTracker();
    github.fail(/GET/, { status: 400, message: `Bad header: token ${TOKEN}` });
    expect(inspect(await failureOf(read()), { depth: 9 })).not.toContain(TOKEN);
    const malformed = await failureOf(openTracker({ env: { GH_TOKEN: `${TOKEN}\nmore` } }));
    expect(malformed.message).toBe("The GitHub token is malformed");
    expect(inspect(malformed, { depth: 9 })).not.toContain(TOKEN);
  });
});

test("a GITHUB_API_URL that is no URL is refused", async () => {
  await expect(openTracker({ env: { GITHUB_API_URL: "not a url" } })).rejects.toThrow("GITHUB_API_URL");
});

describe("a rate limit", () => {
  const reset = String(Date.parse("2027-01-14T23:02:00Z") / 1000);
  test.each([
    [{ status: 403, headers: { "retry-after": "7" } }, 7],
    [{ status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset } }, 121],
    [{ status: 403, message: "You have exceeded a secondary rate limit" }, 60],
    [{ status: 429 }, 60],
  ])("%j is waited out for %i s", async (fault, seconds) => {
    const { github, read, clock, notices } = await openTracker();
    github.fail(/GET/, fault);
    await read();
    expect(clock.slept).toEqual([seconds * 1000]);
    expect(notices).toEqual([expect.stringContaining(`${seconds} s`)]);
  });

  test.each([
    [{ headers: { "retry-after": "3600" } }, 0],
    [{ times: Infinity }, 5],
  ])("%j is given up after %i minutes", async (fault, minutes) => {
    const { github, read, clock } = await openTracker();
    github.fail(/GET/, { status: 429, ...fault });
    expect(await failureOf(read())).toBeInstanceOf(Outage);
    expect(clock.slept).toEqual(Array(minutes).fill(60_000));
  });
});

test.each([
  [{ status: 502 }, "GitHub is failing"],
  [{ drop: true }, "Cannot reach GitHub"],
  [{ status: 200, text: "<html>Sign in to the hotel network</html>" }, "Cannot reach GitHub"],
  [{ status: 200, text: '[{"number": 1', headers: { "content-type": "application/json" } }, "Cannot reach GitHub"],
])("%j is retried, and never read as empty", async (fault, summary) => {
  const { github, pulls, clock } = await openTracker();
  github.pull(1, "Work");
  github.fail(/GET/, { ...fault, times: 3 });
  expect(await pulls.open()).toHaveLength(1);
  expect(clock.slept).toEqual([500, 1000, 2000]);
  github.fail(/GET/, { ...fault, times: 4 });
  const error = await failureOf(pulls.open());
  expect(error).toBeInstanceOf(AfkError);
  expect(error.message).toBe(summary);
});

test.each([
  { status: 502 },
  { drop: true },
  { status: 403 },
  { status: 200, text: "[null]", headers: { "content-type": "application/json" } },
])("%j is told once, however many requests meet it", async (fault) => {
  const { github, read, pulls } = await openTracker();
  github.fail(/GET/, { ...fault, times: Infinity });
  expect((await failureOf(gather([read(), pulls.open()]))).diagnostics).toHaveLength(1);
});

test("a request that hangs times out", async () => {
  const timeout = vi
    .spyOn(AbortSignal, "timeout")
    .mockReturnValue(AbortSignal.abort(new DOMException("", "TimeoutError")));
  onTestFinished(() => timeout.mockRestore());
  const { github, read } = await openTracker();
  github.fail(/GET/, { hang: true });
  await expect(read()).rejects.toThrow("GitHub timed out");
  expect(timeout).toHaveBeenCalledExactlyOnceWith(20_000);
});

test.each(['{"message": "ok"}', "[null]", '[{"number": 1}]', '[{"number": "one", "title": 1, "labels": 2}]'])(
  "the reply %s gets a clear error",
  async (text) => {
    const { github, read, pulls } = await openTracker();
    github.fail(/GET/, { status: 200, text, headers: { "content-type": "application/json" }, times: Infinity });
    await expect(read()).rejects.toThrow("GitHub's reply is not what afk expects");
    await expect(pulls.open()).rejects.toThrow("GitHub's reply is not what afk expects");
  },
);
