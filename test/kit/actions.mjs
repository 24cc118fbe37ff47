// GitHub Actions for a LocalWorld: the API, and the real steps of the workflow on origin, run here with bash.
//
//   const actions = new Actions(w);
//   await w.ok("setup", "--runner", "actions");
//   w.publish();
//   await w.book(w.ids);
//   w.now = SLOTS[0];
//   await actions.tick();
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPO, REPO_URL } from "./fixtures.mjs";
import { quoted } from "./git.mjs";
import { PRELOADS } from "./launch.mjs";
import { Reply } from "./reply.mjs";
import { checkedWorkflow, expand, isDue } from "./workflow-language.mjs";
import { QUICK_GIT } from "./world.mjs";

export const WORKFLOW = ".github/workflows/afk.yml";

const FIRST_RUN = 9001;

/** What a job finds first on its PATH. Nothing is installed for real. */
const programs = (origin) => ({
  ...Object.fromEntries(["sudo", "npm"].map((name) => [`job-bin/${name}`, `#!/bin/sh\necho "(${name} $*)"\n`])),
  // Only afk follows the world's clock. Confined commands do not get its variable.
  "job-bin/node": `#!/bin/sh
[ -z "$STAND_IN_CLOCK" ] || set -- ${PRELOADS.map(quoted).join(" ")} "$@"
exec ${quoted(process.execPath)} "$@"
`,
  "job-bin/gh": `#!/bin/sh
case "$1 $2" in
  "api "*/git/matching-refs/*) git --git-dir ${quoted(origin)} for-each-ref "refs/\${2#*/matching-refs/}" | grep -c . || true ;;
  "workflow disable") exec ${quoted(process.execPath)} -e 'fetch(process.argv[1], { method: "PUT", headers: { authorization: "token " + process.env.GH_TOKEN } })' \\
    "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/$3/disable" ;;
  *) exit 1 ;;
esac
`,
});

/** A job has no git identity. Its https URL leads to the world's origin. */
const GIT_CONFIG = `[url "git@github.com:"]\ninsteadOf = https://github.com/\n${QUICK_GIT}`;

/** GitHub's actions that the workflow uses, as scripts. Their inputs are variables. */
const ACTIONS = {
  "actions/checkout": `test "$INPUT_PERSIST_CREDENTIALS" = false
git init -q "\${INPUT_PATH:-.}"; cd "\${INPUT_PATH:-.}"; git remote add origin ${REPO_URL}
git fetch -q $([ "$INPUT_FETCH_DEPTH" = 0 ] || echo --depth=1) origin "\${INPUT_REF:-HEAD}"
git checkout -q FETCH_HEAD`,
  "actions/upload-artifact": 'cp -R "$INPUT_PATH" "$STAND_IN_ARTIFACT"',
};

/** The permission that a job's token needs for a request that writes. */
const neededFor = (path) => ({ actions: "actions", issues: "issues" })[path.split("/")[1]] ?? "pull-requests";

const assignments = (file) =>
  Object.fromEntries([...readFileSync(file, "utf8").matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)));

const empty = (status) => new Reply(null, { status });
const refusal = (status, message) => Reply.json({ message }, { status });

export class Actions {
  isOn = true;
  mayOpenPulls = true;
  /** False for a user who is no admin, and so is not shown the secrets and the settings. */
  isAdmin = true;
  secrets = {};
  /** Whether a job starts the files that `afk apply` pushed, and not the same code through quick-start.cjs. */
  runsWhatItFetched = false;
  /** Each as { id, title, conclusion, jobs, done }. A job is { id, name, conclusion, steps, log }. */
  runs = [];
  /** Gets each piece of a job's output. */
  onOutput = undefined;
  /** By a job's token, its permissions. */
  #tokens = new Map();

  constructor(w) {
    this.w = w;
    w.writeOutside(programs(w.origin));
    const others = w.github.fetch;
    w.github.fetch = async (url, init) => (await this.#answer(new URL(url), init)) ?? others(url, init);
  }

  /** The schedule fires. Resolves to the run once that is over, or to nothing where the workflow is off. */
  async tick() {
    return this.isOn ? (await this.#start("schedule", {})).done : undefined;
  }

  idle = () => Promise.all(this.runs.map(({ done }) => done));

  logOf = ({ jobs }) => jobs.map(({ log }) => log).join("");

  /** The machines of all runs go away, with no warning. */
  async crash() {
    this.w.killAll();
    await this.idle();
  }

  artifactOf = ({ id }) => readdirSync(join(this.w.root, `artifact-${id}`));

  #workflowText() {
    const { w } = this;
    return w.originGit("ls-tree", w.branch, WORKFLOW) ? w.originGit("show", `${w.branch}:${WORKFLOW}`) : undefined;
  }

  async #answer(url, { method, headers, body }) {
    const path = url.pathname.replace(`/repos/${REPO}`, "");
    const permissions = this.#tokens.get(new Headers(headers).get("authorization")?.split(" ").at(-1));
    const input = JSON.parse(body ?? "{}");
    const writes = method !== "GET" && !input.query?.startsWith("query");
    // A comment on a PR goes through the issues' routes.
    const isOnPull = this.w.github.get(path.match(/^\/issues\/(\d+)/)?.[1])?.isPull;
    if (
      permissions &&
      (path === "/user" || (writes && permissions[isOnPull ? "pull-requests" : neededFor(path)] !== "write"))
    )
      return refusal(403, "Resource not accessible by integration");

    for (const [pattern, handler] of Object.entries(this.#routes(input))) {
      const match = `${method} ${path}`.match(`^${pattern.replace(" ", " /actions/")}$`);
      if (match) return handler(match[1]);
    }
  }

  #routes(input) {
    const forAdmin = (value) => () => (this.isAdmin ? Reply.json(value) : refusal(403, "Must have admin rights"));
    const secrets = Object.keys(this.secrets).map((name) => ({ name }));
    const known = (reply) => () => (this.#workflowText() ? reply() : refusal(404, "Not Found"));
    const ofRun = (reply) => (id) => this.runs[id - FIRST_RUN] && reply(this.runs[id - FIRST_RUN]);
    const described = ({ id, title, conclusion = null }) => ({
      ...{ id, conclusion, display_title: title },
      status: conclusion ? "completed" : "in_progress",
    });
    const switching = (isOn) =>
      known(() => {
        if (!isOn && !this.isOn) return refusal(403, "Unable to disable a workflow that is not active");
        this.isOn = isOn;
        return empty(204);
      });
    return {
      "GET secrets": forAdmin({ total_count: secrets.length, secrets }),
      "GET organization-secrets": forAdmin({ total_count: 0, secrets: [] }),
      "GET permissions": forAdmin({ enabled: true, allowed_actions: "all" }),
      "GET permissions/workflow": forAdmin({ can_approve_pull_request_reviews: this.mayOpenPulls }),
      "GET workflows/afk.yml": known(() => Reply.json({ state: this.isOn ? "active" : "disabled_manually" })),
      "PUT workflows/afk.yml/enable": switching(true),
      "PUT workflows/afk.yml/disable": switching(false),
      "GET workflows/afk.yml/runs": known(() => Reply.json({ workflow_runs: this.runs.map(described).reverse() })),
      "POST workflows/afk.yml/dispatches": known(async () => {
        if (!this.isOn || input.ref !== this.w.branch) return refusal(422, "The workflow cannot be dispatched");
        return Reply.json({ workflow_run_id: (await this.#start("workflow_dispatch", input.inputs)).id });
      }),
      "GET runs/(\\d+)": ofRun((run) => Reply.json(described(run))),
      "GET runs/(\\d+)/jobs": ofRun(({ jobs }) => Reply.json({ jobs })),
      "POST runs/(\\d+)/cancel": ofRun((run) => {
        if (run.conclusion) return refusal(409, "Cannot cancel a workflow run that is completed.");
        run.isCancelled = true;
        run.step?.kill("SIGINT");
        return Reply.json({}, { status: 202 });
      }),
      "GET jobs/(\\d+)/logs": (id) => {
        const job = this.runs.flatMap(({ jobs }) => jobs).find((each) => each.id === Number(id) && each.conclusion);
        return job && new Reply(job.log.replace(/^/gm, "2027-01-15T01:07:00.0000000Z "));
      },
    };
  }

  async #start(event, inputs) {
    const workflow = await checkedWorkflow(this.#workflowText());
    const run = { id: FIRST_RUN + this.runs.length, jobs: [] };
    const contexts = { github: { event_name: event, run_attempt: 1 }, inputs, secrets: this.secrets, needs: {} };
    run.title = expand(workflow["run-name"], contexts);
    this.runs.push(run);
    run.done = this.#play(run, workflow, { ...contexts, env: expand(workflow.env, contexts) });
    return run;
  }

  async #play(run, workflow, contexts) {
    let hasFailed = false;
    for (const [name, described] of Object.entries(workflow.jobs)) {
      const job = { id: run.id * 10 + run.jobs.length, name, steps: [], log: "" };
      run.jobs.push(job);
      if (isDue(described.if, contexts, hasFailed || run.isCancelled))
        contexts.needs[name] = { outputs: await this.#job(run, job, described, contexts) };
      job.conclusion ??= "skipped";
      hasFailed ||= job.conclusion === "failure";
    }
    return Object.assign(run, { conclusion: run.isCancelled ? "cancelled" : hasFailed ? "failure" : "success" });
  }

  /** Its folders lie in the world's state folder, where `agentPaused` and `resumeAgent` look. */
  #machine(run, job) {
    const { w } = this;
    const [workspace, temp, state] = ["workspace", "temp", "state"].map((name) => w.statePath(`job-${job.id}`, name));
    for (const folder of [workspace, temp]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(temp, "gitconfig"), GIT_CONFIG);
    const { GH_TOKEN: _usersToken, ...shared } = w.environment();
    return {
      ...{ ...shared, PATH: `${join(w.root, "job-bin")}:${shared.PATH}`, TZ: "UTC", RUNNER_TEMP: temp },
      ...{ GIT_CONFIG_GLOBAL: join(temp, "gitconfig"), XDG_STATE_HOME: state, XDG_CACHE_HOME: join(temp, "cache") },
      ...{ GITHUB_REPOSITORY: REPO, GITHUB_SERVER_URL: "https://github.com", GITHUB_RUN_ID: `${run.id}` },
      ...{ GITHUB_WORKSPACE: workspace, GITHUB_OUTPUT: join(temp, "output"), GITHUB_ENV: join(temp, "env") },
      ...(this.runsWhatItFetched && { STAND_IN_BUNDLE: "" }),
      STAND_IN_ARTIFACT: join(w.root, `artifact-${run.id}`),
    };
  }

  /** Resolves to its outputs. */
  async #job(run, job, { steps, permissions, env = {}, outputs = {} }, outer) {
    const machine = this.#machine(run, job);
    const token = `ghs_tokenOfJob${job.id}`;
    this.#tokens.set(token, permissions);
    const contexts = { ...outer, github: { ...outer.github, token }, runner: { temp: machine.RUNNER_TEMP }, steps: {} };
    contexts.env = { ...outer.env, ...expand(env, contexts) };
    const print = (text) => {
      job.log += text;
      this.onOutput?.(`${text}`, run, job);
    };

    let hasFailed = false;
    for (const step of steps) {
      if (!isDue(step.if, contexts, hasFailed || run.isCancelled)) continue;
      for (const file of [machine.GITHUB_OUTPUT, machine.GITHUB_ENV]) writeFileSync(file, "");
      const inputs = Object.entries(expand(step.with ?? {}, contexts));
      const variables = inputs.map(([name, value]) => [`INPUT_${name.toUpperCase().replaceAll("-", "_")}`, value]);
      const script = step.uses ? (ACTIONS[step.uses.split("@")[0]] ?? "") : expand(step.run, contexts);
      job.log += `##[group]${step.name}\n`;
      run.step = spawn("bash", ["-ec", script], {
        cwd: machine.GITHUB_WORKSPACE,
        env: { ...machine, ...contexts.env, ...expand(step.env ?? {}, contexts), ...Object.fromEntries(variables) },
        stdio: ["ignore", "pipe", "pipe"],
      });
      for (const output of [run.step.stdout, run.step.stderr]) output.on("data", print);
      const [code] = await once(run.step, "close");
      const outcome = code === 0 ? "success" : "failure";
      if (code !== 0) job.log += `##[error]Process completed with exit code ${code}.\n`;
      hasFailed ||= code !== 0 && !step["continue-on-error"];
      job.steps.push({ name: step.name, conclusion: step["continue-on-error"] ? "success" : outcome });
      // No step follows one whose machine has gone.
      if (code === null && !run.isCancelled) break;
      if (step.id) contexts.steps[step.id] = { outcome, outputs: assignments(machine.GITHUB_OUTPUT) };
      Object.assign(contexts.env, assignments(machine.GITHUB_ENV));
    }
    job.conclusion = hasFailed ? "failure" : "success";
    return expand(outputs, contexts);
  }
}
