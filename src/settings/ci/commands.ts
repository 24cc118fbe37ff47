// What one command of CI is for, and whether a check on this machine can run it.
import { bodyOf, scriptOf } from "./bodies.ts";
import { foldersUpFrom, type Project, pathOf } from "./project.ts";
import { commandsIn, programAndArguments } from "./shell.ts";

/**
 * - `install` fetches the project's packages.
 * - `prepare`, such as copying an example `.env`, matters only where a check follows.
 * - `noise`, such as printing a version, is not worth naming.
 */
export type Purpose = "check" | "install" | "prepare" | "noise" | { why: string };

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
const startsWith = (words: string): RegExp => new RegExp(`^${anyOf(words)}(?: |$)`);
/** Also as a part of a script's name, as in `preview:upload`. */
const mentions = (words: string): RegExp => new RegExp(`(?:^|[ :/_-])${anyOf(words)}(?:[ :._-]|$)`, "i");

const MACHINE = { why: "sets up CI's machine" };
const NETWORK = { why: "needs the network" };
const CONTAINERS = { why: "needs containers" };
const PUBLISHES = { why: "deploys or publishes" };
const UNKNOWN = { why: "is not a step that afk knows" };
const SERVER = { why: "starts a server" };
const PACKAGES = { why: "changes the packages" };
export const BROWSER = { why: "needs a browser" };

/** Whether the rest of the step probably builds on a command that is left out for this. */
export const spoilsStep = (purpose: Purpose): boolean => [UNKNOWN, SERVER, PACKAGES].some((each) => each === purpose);

const NODE = "(?:npm|pnpm|yarn|bun)";

/** They come with the project's toolchain or its packages, so `PATH` need not have them yet. */
const OWN_PROGRAM = startsWith(`
  ${NODE} npx pnpx bunx node deno go gofmt cargo uv poetry pdm pipenv python[\\d.]* make bundle composer mvn dotnet mix
  bash sh test \\[ if diff \\S*/\\S+`);

export const PYTHON_PROGRAM = startsWith(`
  python[\\d.]* pip3? pytest py\\.test ruff mypy pyright flake8 pylint black isort coverage tox bandit codespell
  sphinx-build mkdocs alembic django-admin pycodestyle pydocstyle`);

/** Any other program may do anything, as `rsync` or `flyctl` may. */
const OTHER_CHECKER = startsWith(`
  cargo-\\S+ bunx? deno just task mise mage golangci-lint staticcheck gotestsum goimports gofumpt buf sqlc templ mdbook
  shellcheck actionlint typos yamllint taplo dprint biome cmake ctest bazel gradle swift rake dart flutter zig`);

const PIP = "(?:python[\\d.]* -I?m |uv )?pip3? install";
const INSTALLS = new RegExp(
  `^(?:${NODE}(?: -\\S+(?: [^-]\\S*)?)* (?:ci|install|i|clean-install)(?: -\\S+| --(?:filter|prefix) \\S+)*$|yarn(?: -\\S+)*$|` +
    "go (?:mod download|get(?: -\\S+)* \\.\\S*$)|cargo fetch|(?:uv|poetry|pdm|pipenv|bundle|composer|deno) (?:sync|install)|" +
    `make (?:install|deps|setup|bootstrap|init)\\S*$|(?:if .*then )?${PIP})`,
);

const PREPARES = startsWith("cp mv mkdir touch chmod ln");
const WRITES_FILE = /^(?:echo|printf) .*> *\.?\w[\w./-]*$/;
export const isPreparation = (command: string): boolean => PREPARES.test(command) || WRITES_FILE.test(command);

/** Each is tried on the whole command. */
const BY_COMMAND: [RegExp, Purpose][] = [
  [WRITES_FILE, "prepare"],
  [/ (?:--version|-V)$|^\S+ (?:version|-v|env|info|list|ls|freeze|show)(?: [-\w]+)*$/, "noise"],
  [
    startsWith("echo printf ls pwd cat set which true exit sleep date tree du df nproc uname corepack rustup rm"),
    "noise",
  ],
  [
    new RegExp(`^(?:${NODE}|poetry|git) (?:config|cache|store)\\b|^uv (?:python|venv|cache)|^python\\S* -I?m venv`),
    "noise",
  ],
  [
    new RegExp(
      `^${PIP}(?: -U| --upgrade| pip| setuptools| wheel)+$|^go (?:mod verify|tool cover|clean)|^python\\S* -c `,
    ),
    "noise",
  ],
  [/\|\| (?:true|:|echo\b[^;]*)$|--exit-zero/, { why: "may fail in CI too" }],
  [/[^&]&$|\bwait-on\b/, SERVER],
  [startsWith("docker docker-compose podman kubectl helm kind"), CONTAINERS],
  [startsWith("sudo apt apt-get apk brew curl wget conda"), MACHINE],
  [
    /^(?:npm|pnpm|yarn|bun) (?:.* )?(?:-g|(?:--)?global)\b|^(?:go|cargo|pipx|gem|uv tool) b?install|(?:playwright|cypress) install/,
    MACHINE,
  ],
  [INSTALLS, "install"],
  [/\bplaywright[ -]test|\bcypress run|\btest:browser/, BROWSER],
  [/\bpip3? uninstall|^(?:cp|mv|ln) .*node_modules/, PACKAGES],
  [
    new RegExp(`^(?:${NODE}|go|cargo|uv) (?:add|install|i|get|update|up|upgrade|remove|link|generate-lockfile)(?: |$)`),
    PACKAGES,
  ],
  [/^git |commitlint|lint-staged|\bchangeset status|\{\w*files\}/, { why: "looks at git's state" }],
  [
    /^(?:uvx|pipx run|uv tool run|nox|hatch) |(?:^| )(?:dlx|pre-commit run|go mod tidy|-m build(?!.*isolation))\b|^(?:go run|npx|bunx) .*\w@\w/,
    NETWORK,
  ],
  [/^cargo \+(?!stable)|^cargo .*-Z/, { why: "needs another toolchain" }],
  [/^cargo .*--target[ =](?!x86_64-unknown-linux-gnu)|^cross /, { why: "builds for another system" }],
  [PREPARES, "prepare"],
];

const RELEASING = mentions(`
  publish deploy release upload push codecov coveralls goreleaser vercel netlify wrangler chromatic twine pkg-pr-new`);

/** Each is tried on the words that are no options, so that `cargo build --release` releases nothing. */
const BY_NAME: [RegExp, Purpose][] = [
  [/\bprisma (?:migrate|db)\b/, "check"],
  [RELEASING, PUBLISHES],
  [startsWith("gh aws gcloud az terraform"), NETWORK],
  [mentions("audit govulncheck deny snyk safety lychee"), NETWORK],
  [mentions("bench benchmarks? fuzz codspeed"), { why: "only measures" }],
  [mentions("docker"), CONTAINERS],
  [mentions("download"), MACHINE],
];

const CARGO_OWN = startsWith("build b check c test t clippy fmt doc run r xtask package tree metadata rustc fetch");

export const isTest = (command: string): boolean =>
  mentions(
    "tests? pytest unittest vitest jest mocha nextest gotestsum tox spec rspec e2e coverage cov cover ci verify",
  ).test(command.replace(/^test .*|^if .*| -\S+/g, ""));

const listsPackage = (name: string, folder: string, { read }: Project): boolean =>
  foldersUpFrom(folder).some((each) => read(pathOf(each, "package.json"))?.includes(name));

/** CI may install a program such as `turbo` for the whole machine, although the project has it among its packages. */
export function withOwnPackages(command: string, folder: string, project: Project): string {
  const [program = ""] = command.split(" ");
  return !OWN_PROGRAM.test(program) && listsPackage(`"${program}":`, folder, project) ? `npx ${command}` : command;
}

/** The program that a command needs beyond the project's own toolchain and packages. */
function toolOf([program = "", ...rest]: string[], folder: string, { has }: Project): string | undefined {
  const subcommand = rest.find((word) => !/^[-+]/.test(word)) ?? "";
  if (program === "cargo") return CARGO_OWN.test(subcommand) ? undefined : `cargo-${subcommand}`;
  const isInUse = (...files: string[]) =>
    foldersUpFrom(folder).some((each) => files.some((name) => has(pathOf(each, name))));
  // A library for Node is often tested on Bun and Deno too. They are its own toolchain only where it has their files.
  if (/^bunx?$/.test(program)) return isInUse("bun.lock", "bun.lockb") ? undefined : program;
  if (program === "deno") return isInUse("deno.json", "deno.jsonc") ? undefined : program;
  return OWN_PROGRAM.test(program) || PYTHON_PROGRAM.test(program) ? undefined : program;
}

const matching = (rules: [RegExp, Purpose][], text: string): Purpose | undefined =>
  rules.find(([pattern]) => pattern.test(text))?.[1];

/** What keeps the script or make target that a command runs out of a check. */
function obstacleInScript(command: string, folder: string, project: Project): Purpose | undefined {
  // A long test script may well use curl on a server of its own.
  const script = isTest(command) && !scriptOf(command) ? "" : bodyOf(command, folder, project).replace(/^\s*#.*/gm, "");
  if (/(?:^| )(?:publish|deploy|semantic-release)(?: |$)/m.test(script.replace(/prisma \w+ \w+/g, "")))
    return PUBLISHES;
  const purposes = commandsIn(script).map((each) => matching(BY_COMMAND, each));
  return [MACHINE, NETWORK, CONTAINERS, BROWSER].find((obstacle) => purposes.includes(obstacle));
}

/** `stepName` tells what a bare `make` or a script of the repo is for. */
export function purposeOf(command: string, folder: string, project: Project, stepName = ""): Purpose {
  const words = programAndArguments(command);
  const [program = "", ...rest] = words;
  if (!program) return "noise";
  if (command.includes("\n") || /\[\[|<\(|^(?:for|while|case|\(|\{)/.test(command))
    return { why: "is a script of its own" };
  // A path among the arguments, such as tests/upload.py, says nothing of the command.
  const names = words.filter((word, index) => !word.startsWith("-") && (index < 2 || !/[/.]/.test(word)));
  const purpose =
    matching(BY_COMMAND, words.join(" ")) ??
    matching(BY_NAME, /^(py\.?test|tox)$/.test(program) ? "" : names.join(" ")) ??
    obstacleInScript(command, folder, project);
  if (purpose && purpose !== "install") return purpose;

  const packaged = rest.find((word) => !word.startsWith("-"))?.replace(/^tsc$/, "typescript") ?? "";
  if (/^(npx|bunx|pnpx)$/.test(program) && !listsPackage(packaged, folder, project)) return NETWORK;
  const tool = toolOf(words, folder, project);
  if (tool && !OTHER_CHECKER.test(tool)) return UNKNOWN;
  if (tool && !project.isInstalled(tool)) return { why: `needs ${tool} on your PATH` };
  const isScript = /^(make|just|task|bash|sh)$|\//.test(program) && !isTest(command);
  return purpose ?? (isScript && /^\W*(install|bootstrap)\b/i.test(stepName) ? "install" : "check");
}
