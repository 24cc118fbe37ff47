import { diagnosticsOf } from "../../core/diagnostics.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { LABELS_DOC, REMOTE_ENV_DOC, type Read, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { TrackerKind } from "../../trackers/index.ts";
import { type CloudWorkerName, readRemoteEnv } from "./remote-env.ts";
import { readTrackerDoc } from "./tracker-doc.ts";

export interface AgentDocs {
  hasTrackerDoc: boolean;
  tracker?: TrackerKind;
  trackerProblems: Diagnostic[];
  labelsText?: string;
  hasRemoteEnv: boolean;
  worker: CloudWorkerName;
  environment?: string;
  /** Files that are there and cannot be opened. */
  unreadable: Diagnostic[];
}

/** What docs/agents says. It never throws. */
export function readAgentDocs(read: Read): AgentDocs {
  const unreadable: Diagnostic[] = [];
  const [trackerDoc, labelsText, remoteEnvDoc] = [TRACKER_DOC, LABELS_DOC, REMOTE_ENV_DOC].map((path) => {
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
    hasTrackerDoc: trackerDoc !== undefined,
    tracker,
    trackerProblems: problems,
    labelsText,
    hasRemoteEnv: remoteEnvDoc !== undefined,
    worker,
    environment,
    unreadable,
  };
}
