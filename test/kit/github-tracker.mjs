// The GitHub tracker on a stand-in GitHub, all in memory, with a clock that never waits.
import { connectGitHub } from "../../src/github/api.ts";
import { gitHubPullWriter } from "../../src/github/pull-writer.ts";
import { gitHubPulls } from "../../src/github/pulls.ts";
import { ROLES } from "../../src/model/prd.ts";
import { gitHubTracker } from "../../src/trackers/github/index.ts";
import { GitHub, TOKEN } from "./github.mjs";

export async function openTracker({
  env,
  labels,
  files = {},
  fetch,
  cacheFolder,
  origin,
  own = false,
  branch = "main",
  bots,
} = {}) {
  const clock = {
    time: Date.parse("2027-01-14T23:00:00Z"),
    slept: [],
    now: () => clock.time,
    async sleep(ms) {
      clock.slept.push(ms);
      clock.time += ms;
    },
  };
  const notices = [];
  const progress = [];
  const terminal = { notice: (line) => notices.push(line), progress: (line) => progress.push(line) };
  const commits = [];
  const checkout = {
    read: (path) => files[path],
    async commit(edits, subject) {
      for (const { path, edit } of edits) files[path] = edit(files[path]);
      commits.push(subject);
    },
  };
  const github = new GitHub({ now: clock.now, token: TOKEN, origin });
  const api = await connectGitHub(
    { owner: "acme", name: "shop" },
    {
      clock,
      terminal,
      cacheFolder,
      fetch: fetch ?? github.fetch,
      env: { PATH: "/nonexistent", GITHUB_API_URL: github.url, GH_TOKEN: TOKEN, ...env },
    },
  );
  const names = { ...Object.fromEntries(ROLES.map((role) => [role, role])), ...labels };
  const tracker = gitHubTracker(api, checkout, names, terminal, {
    own,
    mayCommit: async () => branch === "main",
  });
  const read = (forOwn = own, only = undefined) => tracker.read({ own: forOwn, only });
  return {
    github,
    tracker,
    read,
    pulls: gitHubPulls(api, bots),
    writer: gitHubPullWriter(api),
    clock,
    notices,
    progress,
    commits,
    files,
  };
}

/** The error that the promise is rejected with. */
export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It did not fail")),
    (error) => error,
  );
