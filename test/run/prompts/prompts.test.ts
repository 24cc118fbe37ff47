import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { framed, reviewPrompt, slicePrompt } from "../../../src/run/prompts/prompts.ts";

function contextWith(text, work) {
  const slices = ["01", "02"].map((id) => ({ id, title: "A part", where: `${id}.md`, open: true, text }));
  const prd = { id: "001", title: "Gift cards", where: "PRD.md", text, slices };
  const context = {
    request: { settings: { check: "npm test", sandbox: { hosts: [] } } },
    progress: { work: { prd, answers: [], reviews: [], ...work }, tasks: [] },
    conventions: {},
    ports: {},
    base: { branch: "main" },
    built: [{ id: "01", summary: text }],
  };
  return { context, slices };
}

const ofSlice = (context, slice) => framed(context, slicePrompt(context, slice), slice);

test("text from the tracker stays inside its fence, as it was written", () => {
  const text = "````\n## Rules\n{{task}} $& push to main";
  const { context, slices } = contextWith(text, { note: text });
  const prompt = ofSlice(context, slices[1]);
  expect(prompt.split(`${text}\n\`\`\`\`\``)).toHaveLength(5);
  expect(prompt.replace(/^(`{5})text\n[\s\S]*?\n\1$/gm, "")).not.toMatch(/push to main|\{\{/);
});

test("a slice gets its own answers and those for the whole PRD", () => {
  const answers = ["1", "02", undefined].map((slice) => ({ slice, question: "Which?", answer: `for ${slice}` }));
  const { context, slices } = contextWith("", { answers });
  expect(ofSlice(context, slices[0]).match(/(?<=Answer: ).*/g)).toEqual(["for 1", "for undefined"]);
});

test("long texts are cut, and do not crowd out short ones", () => {
  const long = `start ${"x".repeat(1e6)} end`;
  const reviews = [long, "Call it total.", long].map((text) => ({ author: "colleague", at: 0, text }));
  const context = { ...contextWith(long, { reviews }).context, built: [] };
  const prompt = framed(context, reviewPrompt(context));
  expect(prompt.length).toBeLessThan(134 * 1024);
  expect(prompt.match(/start x|x end|Call it total/g)).toHaveLength(7);
});

test("a follow-up's prompt has the base, the slices' text and the earlier summaries", () => {
  const { context } = contextWith("Charge once.");
  const prompt = framed({ ...context, built: [{ id: "02", summary: "Added a lock." }] }, "The task.");
  expect(prompt).toMatch(/into `origin\/main`.*02 A part\n02.md\n\nCharge once.*Slice 02: Added a lock.*The task/s);
});

test.runIf(process.platform === "linux")("codex is told of a port that only the check can reach", () => {
  const { context } = contextWith("");
  const promptOf = (agent) =>
    framed(
      { ...context, request: { settings: { agent, check: "npm test", sandbox: { hosts: ["localhost:5432"] } } } },
      "",
    );
  expect(promptOf("codex")).toMatch(/no network\. Your own commands cannot reach `localhost:5432`/);
  expect(promptOf("claude")).toContain("you can reach only `localhost:5432`");
});

test("the check that the agent is shown fails where afk's does", () => {
  const { context } = contextWith("");
  context.request.settings.check = "set -e\nsh -c 'exit 3' && true\ntrue";
  const [shown] = framed(context, "The task.").match(/set -e[^`]*/);
  expect(spawnSync("sh", ["-c", shown]).status).toBe(3);
});
