// From CI's jobs to the commands that a check on this machine can run, and those that it cannot.
import { choosesNightly, commandFor } from "./actions.ts";
import { BROWSER, isTest, type Purpose, purposeOf, spoilsStep, withOwnPackages } from "./commands.ts";
import { isUnknown } from "./expressions.ts";
import { type Project, pathOf } from "./project.ts";
import { assignmentIn, commandsIn, subshellOf, variablesIn, wordsOf } from "./shell.ts";
import type { CiJob, CiService, CiStep, LeftOut, Variables } from "./workflows.ts";

/** One command of `install` or `check`. */
export interface CiLine {
  command: string;
  folder: string;
  /** Where it was found, such as "ci.yml: test" or "package.json". */
  from: string;
  env?: Variables;
}

interface LinesOfJob {
  install: CiLine[];
  check: CiLine[];
  leftOut: LeftOut[];
  services: CiService[];
}

/** Tokens for caches and reports, without which a command still does its work. */
const OPTIONAL_SECRET = /^(GITHUB|GH|NPM|NODE_AUTH)_TOKEN$|^(TURBO|NX|CODECOV|COVERALLS|SENTRY|SONAR|DD)_/;
/** They are about CI's own machine or the look of its log. */
const OF_CI_ONLY =
  /^(CI|PATH|HOME|TMPDIR|TERM|AFK_.*|GITHUB_.*|ACTIONS_.*|FORCE_JAVASCRIPT.*|UV_SYSTEM_PYTHON|UV_PYTHON|RUSTC_WRAPPER)$|COLOR|CACHE/;
const ALWAYS_SET = ["HOME", "PWD", "PATH", "TMPDIR", "CI"];
const NEEDS_BROWSER = /e2e|playwright|cypress|browser|storybook/i;

/** What has to differ on this machine. */
const REWRITES: [RegExp, string][] = [
  // `| tee` would hide the command's failure, and a report for GitHub has no reader here.
  [/(?: 2>&1)? *\| *tee\b[^|]*$| *>> *"?\$\{?GITHUB_STEP_SUMMARY\}?"?$/, ""],
  // Without -e, the tests would go on importing the code as it was before the agent changed it.
  [/(pip3? install(?! .*(?:-e|--editable) ).*?) (?=['"]?\.(?:\[|['" ]|$))/, "$1 -e "],
  [/(pip3? install.*) --(?:system|user)\b/, "$1"],
  [/^(uv \w+.*?) (?:--python|-p)[ =][\d.]+/, "$1"],
];

const hasSecret = (text: string): boolean => /\$\{\{[^}]*\bsecrets\b/.test(text);
const needsSecret = (env: Variables): boolean =>
  Object.entries(env).some(([name, value]) => hasSecret(value) && !OPTIONAL_SECRET.test(name));

function plainVariables(env: Variables, command: string): Variables {
  // A workflow's NODE_VERSION is for its setup action.
  const isUsed = (name: string) =>
    variablesIn(command).includes(name) || !/^(NODE|PNPM|PYTHON|GO|RUST|UV)_VERSION$/i.test(name);
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) =>
        /^[A-Za-z_]\w*$/.test(name) && !OF_CI_ONLY.test(name) && isUsed(name) && /^[^$\n]+$/.test(value),
    ),
  );
}

/** What the steps so far have done to a job. */
interface JobState {
  /** Written to `$GITHUB_ENV`. */
  env: Variables;
  isNightly: boolean;
  hasBrowser: boolean;
}

/** Why a command that looks like a check cannot run here after all. */
function obstacleTo({ command, folder, env = {} }: CiLine, step: CiStep, state: JobState): string | undefined {
  // A secret of the whole job is there for its tests, and hardly for its linter.
  if (hasSecret(command) || needsSecret(step.env) || (isTest(command) && needsSecret(step.jobEnv)))
    return "needs a secret";
  const isSet = (name: string) => name in env || ALWAYS_SET.includes(name);
  if (isUnknown(command + folder) || !variablesIn(command).every(isSet)) return "needs a value that only CI has";
  if (state.isNightly && /^cargo\b/.test(command)) return "needs another toolchain";
  return state.hasBrowser && NEEDS_BROWSER.test(command) ? BROWSER.why : undefined;
}

/** Follows `cd` and `export` through the step's script. */
function linesOfStep(script: string, step: CiStep, state: JobState): CiLine[] {
  let folder = pathOf(step.folder, step.uses ? (step.with["working-directory"] ?? "") : "");
  const env = { ...step.jobEnv, ...state.env, ...step.env };
  return commandsIn(script).flatMap((written) => {
    const inner = subshellOf(written);
    if (inner !== undefined) return linesOfStep(inner, { ...step, folder, with: {} }, state);
    const [first = "", second = "", ...rest] = wordsOf(written);
    const exported = assignmentIn(first === "export" ? second : second === "" ? first : "");
    const kept = first === "echo" && /^>> ?\$\{?GITHUB_ENV\}?$/.test(rest.join(" ")) && assignmentIn(second);
    if (first === "cd" || first === "pushd") folder = pathOf(folder, second);
    else if (first === "popd") folder = step.folder;
    else if (exported) env[exported[0]] = exported[1];
    else if (kept) state.env[kept[0]] = kept[1];
    else if (!/^(source|\.) \S*activate$/.test(written)) {
      const command = REWRITES.reduce((text, [pattern, by]) => text.replace(pattern, by), written);
      return { command, folder, from: step.from, env: plainVariables(env, command) };
    }
    return [];
  });
}

export function linesOfJob({ steps, services }: Omit<CiJob, "from">, project: Project): LinesOfJob {
  const lines: LinesOfJob = { install: [], check: [], leftOut: [], services: [...services] };
  const state: JobState = { env: {}, isNightly: false, hasBrowser: false };
  const isPinnedToNightly = /nightly/.test(`${project.read("rust-toolchain.toml")} ${project.read("rust-toolchain")}`);
  let prepared: CiLine[] = [];

  function purposeIn(line: CiLine, step: CiStep): Purpose {
    const purpose = purposeOf(line.command, line.folder, project, step.name);
    if (purpose === "noise" || typeof purpose === "object") return purpose;
    // An install's secret is for a registry, which the user's own settings cover.
    const obstacle = obstacleTo(line, purpose === "install" ? { ...step, env: {}, jobEnv: {} } : step, state);
    if (obstacle) return { why: obstacle };
    return project.has(line.folder) ? purpose : { why: "runs in a folder that CI makes" };
  }

  for (const step of steps) {
    const { from, uses, run = "" } = step;
    state.isNightly ||= choosesNightly(step) && !isPinnedToNightly;
    state.hasBrowser ||= /(playwright|cypress|e2e)[ :-]install|install[ :-](playwright|browsers)/.test(run);
    if (/docker[ -]compose.* up\b|docker run.* (-d|--detach)\b/.test(run)) lines.services.push({ image: "containers" });
    const script = uses ? commandFor(step) : run;
    if (script === undefined) lines.leftOut.push({ what: `${uses?.replace(/@.*/, "")}`, from, why: "is an action" });
    let isSpoiled = false;
    for (const written of linesOfStep(script ?? "", step, state)) {
      const line = { ...written, command: withOwnPackages(written.command, written.folder, project) };
      const own = purposeIn(line, step);
      const purpose = isSpoiled && own === "check" ? { why: "follows a command that is left out" } : own;
      isSpoiled ||= spoilsStep(own);
      if (typeof purpose === "object") lines.leftOut.push({ what: line.command, from, ...purpose });
      else if (purpose === "install") lines.install.push(line);
      else if (purpose === "prepare") prepared.push(line);
      else if (purpose === "check") [lines.check, prepared] = [[...lines.check, ...prepared, line], []];
    }
  }
  return lines;
}
