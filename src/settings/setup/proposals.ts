// The `install`, `check` and `env` that a repo's CI suggests, or else its manifests and hooks.
import { distinctBy } from "../../core/group.ts";
import { shellWord } from "../../core/text.ts";
import { NOT_FOR_ENV } from "../afk-yaml/values.ts";
import { scriptOf } from "../ci/bodies.ts";
import { isTest } from "../ci/commands.ts";
import { fallbackCheck } from "../ci/fallback.ts";
import { installFor, needsVenv } from "../ci/installs.ts";
import { type CiLine, linesOfJob } from "../ci/lines.ts";
import type { Project } from "../ci/project.ts";
import { isSimple } from "../ci/shell.ts";
import { type CiService, type LeftOut, readWorkflows, type Variables, WHOLE } from "../ci/workflows.ts";

/** A line as it stands in afk.yaml. */
export interface Proposed extends CiLine {
  text: string;
}

export interface Proposal {
  install: Proposed[];
  check: Proposed[];
  env: Variables;
  leftOut: LeftOut[];
  /** Those of the jobs that the check comes from. */
  services: CiService[];
}

const VENV = { make: "python3 -m venv .venv", enter: ". .venv/bin/activate" };

/** These change what a tool does, so one job's value must not reach another job's commands. */
const STEERS_A_TOOL = /FLAGS$|^(NODE|C?GO|CARGO|UV|TOX|PYTHON)/;

/** `npm test` and `npm run test` are one command. */
const keyOf = ({ folder, command }: CiLine): string =>
  `${folder} ${scriptOf(command) ? command.replace(/^(npm|pnpm|yarn) run /, "$1 ") : command}`;

/** The variables that every command can have: all of CI's lines have them, or several do and none differs. */
function sharedVariables(check: CiLine[], install: CiLine[]): Variables {
  const all = [...check, ...install].filter(({ env }) => env);
  const pairs = check.flatMap(({ env = {} }) => Object.entries(env));
  return Object.fromEntries(
    pairs.filter(([name, value]) => {
      // With NODE_ENV=production, an install leaves out the packages that the tests need.
      if (NOT_FOR_ENV.test(name) || (name === "NODE_ENV" && value === "production")) return false;
      if (all.every(({ env }) => env?.[name] === value)) return true;
      const values = pairs.filter(([other]) => other === name).map(([, each]) => each);
      return !STEERS_A_TOOL.test(name) && values.length > 1 && values.every((each) => each === value);
    }),
  );
}

export function written(line: CiLine, shared: Variables): Proposed {
  const { folder, env = {} } = line;
  // flake8 would go through every package in the .venv.
  const command = line.command.replace(/^flake8(?= \.(?: |$)|$| -)/, "$& --extend-exclude=.venv");
  const own = Object.entries(env).flatMap(([name, value]) => (name in shared ? [] : `${name}=${shellWord(value)}`));
  const isPrefixed = own.length === 0 || isSimple(command);
  const before = [
    ...(folder === "." ? [] : [`cd ${shellWord(folder)}`]),
    ...(isPrefixed ? [] : [`export ${own.join(" ")}`]),
  ];
  const last = isPrefixed ? [...own, command].join(" ") : command;
  return { ...line, text: before.length > 0 ? `(${[...before, last].join(" && ")})` : last };
}

export const scriptFor = (lines: Proposed[]): string => lines.map(({ text }) => text).join("\n");

/** Whether its install is of no use to another check, which would not enter the .venv. */
export const needsOwnCheck = ({ install }: Proposal): boolean => install.some(needsVenv);

/** The commands of the check that come from CI. */
export function checkOfCi(project: Project) {
  const { jobs, leftOut } = readWorkflows(project);
  const read = jobs.map((job) => ({ from: job.from, ...linesOfJob(job, project) }));
  const testing = read.filter(({ from }) => read.some((job) => job.from === from && job.check.length > 0));
  const check = testing.flatMap((job) => job.check);
  const services = testing.flatMap((job) => job.services);
  return {
    check: distinctBy(check, keyOf),
    install: testing.flatMap((job) => job.install),
    services: distinctBy(services, ({ image, port }) => `${image} ${port}`),
    leftOut: [...read.flatMap((job) => job.leftOut), ...leftOut],
  };
}

export function propose(project: Project): Proposal {
  const ci = checkOfCi(project);
  const hasTests = ci.check.some(({ command }) => isTest(command));
  // Where CI only lints, or tests through an action, the manifests still tell how to run the tests.
  const isRuledOut = (line: CiLine) =>
    ci.leftOut.some(({ what, why }) => why === "needs a secret" && keyOf({ ...line, command: what }) === keyOf(line));
  const more = (hasTests ? [] : fallbackCheck(project)).filter(
    (line) => (ci.check.length === 0 || isTest(line.command)) && !isRuledOut(line),
  );
  const check = distinctBy([...ci.check, ...more], keyOf);
  const install = distinctBy(installFor(check, ci.install, project), keyOf);

  const inVenv = install.find(needsVenv);
  const venv = (...commands: string[]): CiLine[] =>
    inVenv ? commands.map((command) => ({ command, folder: ".", from: inVenv.from })) : [];
  const env = sharedVariables(check, install);
  const isKept = ({ what }: LeftOut) => check.some(({ command }) => command === what);
  return {
    install: [...venv(VENV.make, VENV.enter), ...install].map((line) => written(line, env)),
    check: [...(check.length > 0 ? venv(VENV.enter) : []), ...check].map((line) => written(line, env)),
    env,
    leftOut: distinctBy(ci.leftOut, ({ what, from }) => (what === WHOLE ? from : what)).filter((each) => !isKept(each)),
    services: ci.services,
  };
}
