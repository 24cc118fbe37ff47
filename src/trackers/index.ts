// The registry of trackers. Outside a tracker's own folder, nothing compares its name.

import { specModule } from "./files/checklist/module.ts";
import { KIRO } from "./files/kiro/index.ts";
import { markdown } from "./files/markdown/module.ts";
import { OPENSPEC } from "./files/openspec/index.ts";
import { SPEC_KIT } from "./files/spec-kit/index.ts";
import { github } from "./github/module.ts";
import type { TrackerModule } from "./tracker.ts";

export const TRACKERS = {
  markdown,
  github,
  "spec-kit": specModule(SPEC_KIT),
  openspec: specModule(OPENSPEC),
  kiro: specModule(KIRO),
} satisfies Record<string, TrackerModule>;

export type TrackerKind = keyof typeof TRACKERS;

export const TRACKER_KINDS = Object.keys(TRACKERS) as TrackerKind[];

/** A repo with this tracker's files and an afk.yaml that names none uses this one. */
export const DEFAULT_TRACKER: TrackerKind = "markdown";

/** The trackers that the repo's files show. */
export async function detectTrackers(repo: Parameters<TrackerModule["detect"]>[0]): Promise<TrackerKind[]> {
  const found = await Promise.all(TRACKER_KINDS.map((kind) => TRACKERS[kind].detect(repo)));
  return TRACKER_KINDS.filter((_, index) => found[index]);
}
