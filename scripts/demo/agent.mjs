// The local demo's stand-in for a coding agent. afk starts it as it starts any command agent.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { ENCORE, SCRIPT } from "./script.mjs";

const OFF_SCRIPT = { result: "blocked", summary: "The demo's agent has no script for this. Can a real one take over?" };

const { AFK_PRD, AFK_TASK, AFK_RESULT } = process.env;
const prompt = await text(process.stdin);
const prd = [...SCRIPT, ENCORE].find(({ number }) => number === Number(AFK_PRD));

function build() {
  // On both of the demo's trackers, a slice's id ends in its position.
  const task = prd?.[AFK_TASK] ?? prd?.slices[Number(AFK_TASK.slice(-2)) - 1];
  const {
    writes,
    result = "done",
    summary,
  } = task?.turns.findLast(({ cue = "" }) => prompt.includes(cue)) ?? OFF_SCRIPT;
  if (writes) cpSync(new URL(`turns/${writes}`, import.meta.url), ".", { recursive: true });
  return { result, summary };
}

function inspect() {
  const { file = prompt.match(/^[AM] (src\/.*)/m)?.[1], wants = "export", lacks } = prd?.inspected ?? {};
  const line =
    readFileSync(file, "utf8")
      .split("\n")
      .findIndex((code) => code.includes(wants)) + 1;
  const evidence = line > 0 ? `${file}:${line} does it, and has a test` : `${file} ${lacks}`;
  return { criteria: [{ text: prd.criterion.slice(0, -1), met: line > 0, evidence }], problems: [], cleared: [] };
}

writeFileSync(AFK_RESULT, JSON.stringify(AFK_TASK === "inspect" ? inspect() : build()));
