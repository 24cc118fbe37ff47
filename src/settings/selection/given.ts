import schema from "../../../schemas/selection.schema.json" with { type: "json" };
import type { RunnerName } from "../../generated/schemas.ts";
import type { GivenSettings } from "../defaults.ts";
import type { YamlFile } from "../yaml/document.ts";
import { readNights, readTime, readWindow, readZone } from "./values.ts";

/** The settings that the selection file and afk.yaml share. */
export const givenIn = (file: YamlFile): GivenSettings => ({
  runner: file.oneOf("/runner", schema.properties.runner.enum as RunnerName[]),
  window: file.value("/window", readWindow) ?? {
    start: file.value("/window/start", readTime),
    end: file.value("/window/end", readTime),
  },
  nights: file.value("/nights", readNights),
  model: file.value("/model", String),
  connectors: file.oneOf("/connectors", ["none", "keep"]),
  claims: file.oneOf("/claims", ["tracker", "ledger"]),
  timezone: file.value("/timezone", readZone),
});
