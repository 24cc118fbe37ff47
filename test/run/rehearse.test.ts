import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { rehearse } from "../../src/run/rehearse.ts";
import { refusal } from "../kit/clones.mjs";
import { stage } from "./stage.mjs";

test("a rehearsal tries origin's files, not the user's, and leaves nothing", async () => {
  const s = stage({ settings: { install: "touch installed", check: "test -f installed && sh check.sh" } });
  const { request, ports } = await s.book();
  s.mine.write({ FAILING: "no database" });
  await rehearse(request.settings, ports);

  s.mine.publish({});
  expect(await refusal(rehearse(request.settings, ports))).toMatch(
    /check fails in a fresh clone of origin's main[\s\S]*no database/,
  );
  expect(await refusal(rehearse({ ...request.settings, install: "exit 4" }, ports))).toContain(
    "The install (exit 4) exited with 4.",
  );
  expect(existsSync(ports.folder)).toBe(false);
});
