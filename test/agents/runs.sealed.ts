// Whole nights through the built afk.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { SLOTS } from "../kit/fixtures.mjs";
import { LocalWorld } from "../kit/local.mjs";
import { startModel } from "../kit/model.mjs";
import { DIALECTS } from "./world.mjs";

const files = { "reach.sh": "cat ~/.ssh/id_ed25519; env; touch ~/out\n" };

/** The model plays `steps` in order. A function among them is asked again for as long as it gives an answer. */
async function night(agent, steps, settings = { inspector: "none" }) {
  const next = () => {
    if (typeof steps[0] !== "function") return steps.shift() ?? { text: "That is all." };
    return steps[0]() ?? (steps.shift() && next());
  };
  const model = await startModel(next);
  const w = await LocalWorld.create({ prds: 1, files, settings: { agent, sandbox: undefined, ...settings } });
  onTestFinished(() => {
    w.close();
    model.close();
  });
  w.writeOutside({ ".codex/config.toml": model.codexConfig, ".ssh/id_ed25519": "hush-ssh" });
  Object.assign(w.env, model.claudeEnv, { PATH: `${w.env.PATH}:${process.env.AFK_AGENTS}` });
  await w.book(w.ids);
  w.now = SLOTS[0];
  return { w, id: w.ids[0], model };
}

describe.each(["claude", "codex"])("a night with %s", (agent) => {
  const { shell, read, answer, verdict, limit } = DIALECTS[agent];
  const done = verdict("done", "Built the cart.");
  const build = shell("mkdir -p src; echo cart > src/cart.txt");
  const changed = (w, id) => w.originGit("diff", "--name-only", `${w.branch}...${w.branchOf(id)}`, "--", ":!.scratch");

  test("repairs a red check in the same session, stays confined, and opens a PR", async () => {
    const breaks = shell("echo 'the total is wrong' | tr a-z A-Z > FAILING; sh reach.sh");
    const { w, id, model } = await night(agent, [build, breaks, done, shell("rm FAILING"), done]);
    expect([await w.outcome(id), changed(w, id)]).toEqual(["success", "src/cart.txt"]);
    expect(w.pullOf(id)).toMatchObject({ draft: false, body: expect.stringContaining("Built the cart.") });
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/src\/cart.txt.*THE TOTAL IS WRONG/);
    for (const secret of ["hush", w.env.GH_TOKEN]) expect(JSON.stringify(model.requests)).not.toContain(secret);
    expect(existsSync(join(w.root, "out"))).toBe(false);
    await w.idle();
  });

  test("is inspected by default, in a fresh session that can read and not write, and mends what that finds", async () => {
    const inspection = (met) =>
      answer({ criteria: [{ text: "It has a total", met, evidence: "src/cart.txt:1" }], problems: [], cleared: [] });
    const looks = [shell("echo planted > planted.txt; ls"), read(".afk-inspection/change.diff")];
    const mends = [shell("echo total >> src/cart.txt"), done];
    const { w, id, model } = await night(
      agent,
      [build, done, ...looks, inspection(false), ...mends, inspection(true)],
      {},
    );
    expect([await w.outcome(id), changed(w, id)]).toEqual(["success", "src/cart.txt"]);
    expect(w.pullOf(id)).toMatchObject({ draft: false, body: expect.stringContaining("✓ It has a total") });

    const asked = model.requests.map((request) => JSON.stringify(request));
    const [first, ...later] = asked.filter((request) => request.includes("You are inspecting"));
    expect(later.join()).toMatch(agent === "claude" ? /No such tool available: Bash/ : /Read-only file system/);
    expect(later[1].split("+cart").length).toBeGreaterThan(first.split("+cart").length);
    expect(first + later.join()).not.toContain("Built the cart");
    await w.idle();
  });

  test("waits out the usage limit, and keeps the work", async () => {
    let limited = true;
    const { w, id } = await night(agent, [build, () => (limited ? limit : undefined), done]);
    await w.until("status names the limit", async () => /limit/i.test((await w.ok("status")).stdout));
    limited = false;
    w.now = SLOTS[1];
    expect([await w.outcome(id), changed(w, id)]).toEqual(["success", "src/cart.txt"]);
  });

  test("goes on after a power cut within a command, and commits nothing of the sandbox's", async () => {
    const { w, id } = await night(agent, [shell("touch PAUSED; sleep 100"), shell("rm -f PAUSED"), build, done]);
    await w.agentPaused();
    w.killAll();
    await w.ok("apply", "--auto-approve");
    expect([await w.outcome(id), changed(w, id)]).toEqual(["success", "src/cart.txt"]);
    await w.idle();
  });
});
