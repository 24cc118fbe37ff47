// The local demo's stand-in for a coding agent. afk starts it as it starts any command agent.
import { cpSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { ENCORE, SCRIPT } from "./script.mjs";

const OFF_SCRIPT = { result: "blocked", summary: "The demo's agent has no script for this. Can a real one take over?" };

const { AFK_PRD, AFK_TASK, AFK_RESULT } = process.env;
const prompt = await text(process.stdin);
const prd = [...SCRIPT, ENCORE].find(({ number }) => number === Number(AFK_PRD));
// On both of the demo's trackers, a slice's id ends in its position.
const slice = prd?.slices[Number(AFK_TASK.slice(-2)) - 1];
const {
  writes,
  result = "done",
  summary,
} = slice?.turns.findLast(({ cue = "" }) => prompt.includes(cue)) ?? OFF_SCRIPT;

if (writes) cpSync(new URL(`turns/${writes}`, import.meta.url), ".", { recursive: true });
writeFileSync(AFK_RESULT, JSON.stringify({ result, summary }));
