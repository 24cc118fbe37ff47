// What afk knows of other repos' actions.
import type { CiStep, Variables } from "./workflows.ts";

/** They fetch code or tools, keep files or report results, and test nothing. */
const TESTS_NOTHING =
  /^actions\/|setup|install|cache|toolchain|checkout|codecov|coveralls|upload|paths-filter|changed-files|harden-runner|alls-green|mise-action|report|comment|label|cancel/i;

const AS_COMMAND: Record<string, (inputs: Variables) => (string | undefined)[]> = {
  "golangci/golangci-lint-action": ({ args }) => ["golangci-lint run", args],
  "dominikh/staticcheck-action": () => ["staticcheck ./..."],
  "actions-rs/cargo": ({ command, args }) => ["cargo", command, args],
  "actions-rs/clippy-check": ({ args }) => ["cargo clippy", args],
};

/** The command that does what the action does: "" where it tests nothing, and undefined where afk does not know it. */
export function commandFor({ uses = "", with: inputs }: CiStep): string | undefined {
  const name = uses.replace(/@.*/, "").toLowerCase();
  if (Object.hasOwn(AS_COMMAND, name)) return AS_COMMAND[name]?.(inputs).filter(Boolean).join(" ");
  return TESTS_NOTHING.test(name) ? "" : undefined;
}

/** Whether the job's later `cargo` commands run on a Rust that is not released. */
export const choosesNightly = ({ uses = "", run = "", with: inputs }: CiStep): boolean =>
  /nightly|beta|miri/.test(
    `${uses.match(/toolchain@.*/)} ${inputs.toolchain} ${run.match(/rustup (default|override).*/)}`,
  );
