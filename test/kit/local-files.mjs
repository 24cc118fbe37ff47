// The files of a repo that runs its nights locally, with a shell script in place of a coding agent.

/**
 * It saves its prompt as `calls/<prd>-<task>.<call>` in the clone, so a test can read it on the branch. Then it runs
 * `agent/<prd>-<task>.sh` where the repo has one, and otherwise `implement`. A step can use:
 *
 *   $call               1 for the first call on this task, then 2 and so on
 *   implement           writes src/<prd>-<task>.txt
 *   fail_check TEXT     makes the check fail with this output, until `mend_check`
 *   answer JSON         gives the verdict
 *   pause               waits until the test calls `resumeAgent`
 */
export const AGENT_SCRIPT = `task="$AFK_PRD-$AFK_TASK"
mkdir -p calls src
call=$(($(ls calls | grep -c "^$task[.]") + 1))
cat >"calls/$task.$call"

implement() { printf 'Work on %s\\n' "$task" >"src/$task.txt"; }
fail_check() { printf '%s\\n' "$1" >FAILING; }
mend_check() { rm -f FAILING; }
answer() { printf '%s\\n' "$1" >"$AFK_RESULT"; }
pause() { touch PAUSED; until [ ! -f PAUSED ]; do sleep 0.05; done; }

if [ -f "agent/$task.sh" ]; then . "./agent/$task.sh"; else implement; fi
`;

/** It fails while the repo has a file named FAILING, and prints that. */
export const CHECK_SCRIPT = `test ! -f FAILING || { cat FAILING; exit 1; }\necho "All tests pass"\n`;

/** An afk.yaml. A setting that is undefined is left out, so `{ sandbox: undefined }` switches the sandbox on. */
export function settingsFile(settings = {}) {
  const all = {
    version: 1,
    runner: "local",
    agent: ["sh", "agent/main.sh"],
    check: "sh test.sh",
    claims: "ledger",
    sandbox: "off",
    ...settings,
  };
  return Object.entries(all)
    .map(([key, value]) => (value === undefined ? "" : `${key}: ${JSON.stringify(value)}\n`))
    .join("");
}
