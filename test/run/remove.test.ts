import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removeAll, removeWithin } from "../../src/run/remove.ts";

test("a removal goes through read-only folders, and through no link", () => {
  const top = mkdtempSync(join(tmpdir(), "afk-remove-"));
  const clone = join(top, "clone");
  for (const folder of ["outside/lib", "clone/cache/module"]) mkdirSync(join(top, folder), { recursive: true });
  for (const name of ["vendor", "link"]) symlinkSync("../outside", join(clone, name));
  chmodSync(join(clone, "cache"), 0o500);

  for (const path of ["vendor/lib", "link/", "cache/"]) removeWithin(clone, path);
  expect([readdirSync(clone), existsSync(join(top, "outside/lib"))]).toEqual([[], true]);
  removeAll(top);
});
