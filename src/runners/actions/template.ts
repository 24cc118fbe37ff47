// The workflow as afk writes it for a repo that has none. Texts reach its scripts only as variables.
import type { LocalSettings } from "../../generated/schemas.ts";
import { canBeSecret, hostedAgents, letIn } from "./agents.ts";
import { BUILD_REFS, KEPT_FOLDER, OWN_TOKEN, runTitle, WORKFLOW_FILE } from "./names.ts";

const CHECKOUT = "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2";
const UPLOAD = "actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0";

export interface WorkflowTerms {
  /** The id of afk's build. */
  build: string;
  settings: LocalSettings;
  /** Whether runs label and comment on issues. */
  writesIssues: boolean;
}

/** One of GitHub's expressions. */
const value = (expression: string): string => `\${{ ${expression} }}`;

export function template({ build, settings, writesIssues }: WorkflowTerms): string {
  const agents = hostedAgents(settings);
  const secrets = new Set([...agents.flatMap(({ keys }) => keys), ...letIn(settings).filter(canBeSecret)]);
  const installAgents = `
      - id: afk-agents
        name: Install ${agents.map(({ name }) => name).join(" and ")}
        run: npm install --global ${agents.map(({ npm }) => npm).join(" ")}`;

  return `# afk's runs. \`afk setup\` renews this file. It keeps your own steps, services,
# variables and jobs, the schedule, and \`runs-on\`. Steps whose id starts with
# afk- are afk's. Put yours, such as a toolchain, above the step afk-run.
name: afk
run-name: ${runTitle(value("inputs.booking || 'tick'"))}

# afk switches the workflow on when it books, and off when nothing is booked.
on:
  schedule:
    - cron: "7,37 * * * *"
  workflow_dispatch:
    inputs:
      booking:
        description: The id of a booking. Leave it empty for a tick.
        type: string

permissions: {}

env:
  # The commit with afk's own code, which \`afk apply\` pushes to this repo.
  AFK_BUILD: "${build}"

jobs:
  # Claims the booking that is due, if any. It has no secret and installs nothing.
  tick:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write # to switch this workflow off
      contents: write # to claim on the ledger branch
    outputs:
      booking: ${value("steps.afk-tick.outputs.booking")}
    steps:
      - id: afk-fetch
        name: Fetch afk
        continue-on-error: true
        uses: ${CHECKOUT}
        with:
          ref: ${value("env.AFK_BUILD")}
          persist-credentials: false
      - id: afk-unbooked
        name: Switch off where this afk has never booked
        if: steps.afk-fetch.outcome != 'success'
        env:
          GH_TOKEN: ${value("github.token")}
        run: |
          found=$(gh api "repos/$GITHUB_REPOSITORY/git/matching-refs/${BUILD_REFS}/$AFK_BUILD" --jq length)
          test "$found" = 0
          gh workflow disable ${WORKFLOW_FILE} --repo "$GITHUB_REPOSITORY"
      - id: afk-tick
        name: Claim what is due
        if: steps.afk-fetch.outcome == 'success'
        env:
          GH_TOKEN: ${value("github.token")}
          AFK_BOOKING: ${value("inputs.booking")}
        run: node afk.js job actions tick

  run:
    needs: tick
    if: needs.tick.outputs.booking != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    permissions:
      contents: write
      pull-requests: write
      issues: ${writesIssues ? "write" : "read"}
      actions: read # these three to read what CI says of a PR
      checks: read
      statuses: read
    steps:
      - id: afk-fetch
        name: Fetch afk
        uses: ${CHECKOUT}
        with:
          ref: ${value("env.AFK_BUILD")}
          path: afk-build
          persist-credentials: false
      - id: afk-prepare
        name: Install the sandbox
        run: |
          mv afk-build "$RUNNER_TEMP/afk"
          echo "AFK_NODE=$(command -v node)" >> "$GITHUB_ENV"
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap socat ripgrep
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0${agents.length > 0 ? installAgents : ""}
      - id: afk-checkout
        name: Check out the repo
        uses: ${CHECKOUT}
        with:${settings.base ? `\n          ref: ${JSON.stringify(settings.base)}` : ""}
          fetch-depth: 0
          persist-credentials: false
      - id: afk-run
        name: Run afk
        env:
          AFK_BOOKING: ${value("needs.tick.outputs.booking")}
          AFK_STARTS_CI: ${value(`secrets.${OWN_TOKEN} != ''`)}
          GH_TOKEN: ${value(`secrets.${OWN_TOKEN} || github.token`)}${[...secrets]
            .filter((name) => name !== "GH_TOKEN")
            .map((name) => `\n          ${name}: ${value(`secrets.${name}`)}`)
            .join("")}
        run: exec "$AFK_NODE" "$RUNNER_TEMP/afk/afk.js" job actions run
      - id: afk-keep
        name: Keep failed attempts, in a private repo
        if: always() && steps.afk-run.outputs.kept == 'true'
        uses: ${UPLOAD}
        with:
          name: afk-patches-${value("github.run_attempt")}
          path: ${value("runner.temp")}/${KEPT_FOLDER}
          retention-days: 14
`;
}
