import { existsSync } from "node:fs";
import { join } from "node:path";
import { nearest } from "../core/nearest.ts";
import { quoted } from "../core/text.ts";
import type { Diagnostic } from "../generated/schemas.ts";
import { isLocked, lockedNames } from "../run/clone/locked.ts";

/**
 * The paths of `unlock` that are probably mistyped. It is no error, since a path that is not locked is still spared the
 * scan for secrets, and a run may be about to create it.
 */
export const unlockWarnings = (root: string, unlock: string[]): Diagnostic[] =>
  [...new Set(unlock)]
    .filter((path) => !isLocked(path, []) && !existsSync(join(root, path)))
    .map((path) => {
      const meant = nearest(path, lockedNames([]));
      return {
        summary: `unlock has ${quoted(path)}, which is neither locked nor in your checkout`,
        fix: meant ? `Did you mean ${meant}?` : "Unless a run is to create it, correct the path or remove it.",
      };
    });
