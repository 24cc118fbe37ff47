import { RUNNER_NAMES } from "../../runners/index.ts";
import type { Given } from "../defaults.ts";
import type { YamlFile } from "../yaml/document.ts";
import { readNights, readTime, readWindow, readZone } from "./values.ts";

/** The settings that the selection file and afk.yaml share, but for the timezone, which is slow to check. */
export const givenBesideZone = (file: YamlFile): Given => ({
  runner: file.oneOf("/runner", RUNNER_NAMES),
  window: file.value("/window", readWindow) ?? {
    start: file.value("/window/start", readTime),
    end: file.value("/window/end", readTime),
  },
  nights: file.value("/nights", readNights),
  model: file.value("/model", String),
  connectors: file.oneOf("/connectors", ["none", "keep"]),
  claims: file.oneOf("/claims", ["tracker", "ledger"]),
});

export const givenIn = (file: YamlFile): Given => ({
  ...givenBesideZone(file),
  timezone: file.value("/timezone", readZone),
});
