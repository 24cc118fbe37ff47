import { diagnosticsOf } from "../../core/diagnostics.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { LABELS_DOC, REMOTE_ENV_DOC, type Read, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { Labels } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import { WORKERS } from "../../runners/routines/workers/index.ts";
import { readLabels } from "../../trackers/label-table.ts";
import { readRemoteEnv } from "./remote-env.ts";
import { readTrackerDoc, type TrackerKind } from "./tracker-doc.ts";

export interface Config {
  tracker: TrackerKind | undefined;
  labels: Labels;
  worker: Worker;
  hasRemoteEnv: boolean;
  environment?: string;
  /** Why the tracker cannot be read. Pre-flight reports the rest. */
  trackerProblems: Diagnostic[];
}

/** What docs/agents says. It never throws, so that `doctor` can report on a repo in any state. */
export function readConfig(read: Read): Config {
  const unreadable: Diagnostic[] = [];
  const [trackerDoc, labelsDoc, remoteEnvDoc] = [TRACKER_DOC, LABELS_DOC, REMOTE_ENV_DOC].map((path) => {
    try {
      return read(path);
    } catch (error) {
      unreadable.push(...diagnosticsOf(error));
      return undefined;
    }
  });
  const { tracker, problems } = readTrackerDoc(trackerDoc);
  const { environment, worker = "afk-worker" } = readRemoteEnv(remoteEnvDoc);
  return {
    tracker,
    labels: readLabels(labelsDoc, tracker),
    worker: WORKERS[worker],
    hasRemoteEnv: remoteEnvDoc !== undefined,
    environment,
    trackerProblems: unreadable.length > 0 ? unreadable : problems,
  };
}
