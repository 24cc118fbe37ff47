// The prompt of `afk ask`. It has what a run's agent would be told, and what that agent could do.
import type { LocalSettings } from "../../generated/schemas.ts";
import type { Work } from "../../model/job.ts";
import type { Slice } from "../../model/prd.ts";
import { lockedNames } from "../clone/locked.ts";
import { code } from "../words.ts";
import ask from "./ask.md?raw";
import { blocks, filled, guidance, prdPart, SIZES, sliceText } from "./fill.ts";

function network({ sandbox }: LocalSettings): string {
  if (sandbox === "off") return "It can add packages.";
  const hosts = sandbox.hosts.map(code).join(", ");
  return hosts ? `Of the network it reaches only ${hosts}.` : "It reaches no registry, so it cannot add a package.";
}

export function askPrompt(work: Work, slices: Slice[], settings: LocalSettings, unlock: string[] = []): string {
  const { prd, after } = work;
  const locked = lockedNames([...(settings.unlock ?? []), ...unlock]).map(code);
  const builtOn = after
    ? `It builds on PRD ${code(after.prd)}`
    : work.pull && "Earlier slices are in an open pull request";
  return filled(ask, {
    prd: prdPart(prd),
    slices: blocks(slices.map(sliceText), SIZES.slices),
    after: builtOn ? `${builtOn}, whose code is not in this folder. Ask nothing about its absence.` : "",
    guidance: guidance(work),
    network: network(settings),
    locked: locked.length > 0 ? `Its edits to ${locked.join(", ")} are not committed.` : "",
  });
}
