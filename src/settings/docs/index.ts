import type { Read } from "../../git/agent-docs.ts";
import { type Config, configOf } from "../config.ts";

export type { Config };

/** What docs/agents says, without afk.yaml. */
export const readConfig = (read: Read): Config => configOf(read, undefined, false);
