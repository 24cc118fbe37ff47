import { stringify } from "yaml";

/** A project in memory. A file's content may be an object, which is written as JSON or YAML by its name. */
export function projectWith(files, installed = []) {
  const textOf = (path, content) =>
    typeof content === "object" ? (path.endsWith(".json") ? JSON.stringify(content) : stringify(content)) : content;
  const paths = Object.keys(files).sort();
  return {
    files: paths,
    read: (path) => textOf(path, files[path]),
    has: (path) => path === "." || paths.some((each) => each === path || each.startsWith(`${path}/`)),
    isInstalled: (program) => installed.includes(program),
  };
}

export const scripts = (...names) => ({ scripts: Object.fromEntries(names.map((name) => [name, "true"])) });

/** A step may be just its command. */
export const job = (steps, more = {}) => ({
  "runs-on": "ubuntu-latest",
  ...more,
  steps: steps.map((step) => (typeof step === "string" ? { run: step } : step)),
});

export const ci = (jobs, more = {}) => ({ ".github/workflows/ci.yml": { on: ["pull_request"], ...more, jobs } });

/** `${{ text }}`, which a linter takes for a mistaken template. */
export const expression = (text) => `$\{{ ${text} }}`;
