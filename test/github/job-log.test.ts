import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { GitHub } from "../kit/github.mjs";
import { openTracker } from "../kit/github-tracker.mjs";

test("a log is fetched from where GitHub redirects to, without the token", async () => {
  const tokens = [];
  const storage = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    response.end("The basket is empty\n");
  });
  await new Promise((listening) => storage.listen(0, "127.0.0.1", listening));
  const github = await new GitHub().start();
  onTestFinished(() => {
    github.stop();
    storage.close().closeAllConnections();
  });
  github.pull(1, "Work", { checks: [{ name: "e2e", conclusion: "failure", log: "" }] });
  github.fail(/logs$/, { status: 302, headers: { location: `http://127.0.0.1:${storage.address().port}/log` } });

  const { pulls } = await openTracker({ fetch, env: { GITHUB_API_URL: github.url } });
  expect(await pulls.outputs((await pulls.get(1)).sha, ["e2e"])).toEqual([
    { name: "e2e", output: "The basket is empty" },
  ]);
  expect(tokens).toEqual([undefined]);
});
