import { refuseIfAny } from "../../core/diagnostics.ts";
import type { Read } from "../../git/agent-docs.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import { type Value, withValues } from "../afk-yaml/edit.ts";
import { parseSettingsFile } from "../afk-yaml/read.ts";

export type Edit = (text: string | undefined) => string;

/** A comment for a new file, since a slice that needs a package would otherwise find this out at night. */
const packagesHint = ({ install }: Record<string, Value>): string =>
  install && install !== "none"
    ? "# To let the agent add packages, name your registry's host:\n# sandbox: { hosts: [HOST] }\n"
    : "";

/** Refuses a result that afk could not read, so that nothing is written then. */
export const settingsEdit =
  (values: Record<string, Value>): Edit =>
  (text = "") => {
    // The old text is parsed first, so that a syntax error names its line in the file as the person has it.
    parseSettingsFile(text.replace(/^\uFEFF/, ""));
    const edited = withValues(text, values) + (text === "" ? packagesHint(values) : "");
    refuseIfAny(parseSettingsFile(edited.replace(/^\uFEFF/, "")).problems);
    return edited;
  };

/**
 * The files that the edits would change. `read` may decode leniently, so such a file is read again with
 * `readExactly`, which keeps every byte or refuses.
 */
export function setupChanges(edits: Record<string, Edit>, read: Read, readExactly: Read): FileChange[] {
  return Object.entries(edits).flatMap(([path, edit]) => {
    const text = read(path);
    if (edit(text) === text) return [];
    const before = readExactly(path);
    return [{ path, before, after: edit(before) }];
  });
}
