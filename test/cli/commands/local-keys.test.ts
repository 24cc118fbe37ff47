// A signing key that locks itself, and a token that expires.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { SLOTS } from "../../kit/fixtures.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";

const SIGNATURE = "-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n";

/** Makes git sign with a program that fails while the returned file exists. */
function signWithKey(w) {
  const [program, locked] = [join(w.root, "signer"), join(w.root, "locked")];
  const script = `#!/bin/sh\ncat >/dev/null\n[ ! -e '${locked}' ] || exit 2\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '${SIGNATURE}'\n`;
  writeFileSync(program, script, { mode: 0o755 });
  w.git("config", "gpg.program", program);
  w.git("config", "commit.gpgsign", "true");
  return locked;
}

const one = { tracker: "markdown", prds: 1 };

localScenario(
  "status names a locked key, before a run and during it",
  { ...one, steps: { "001-01": "pause; implement" } },
  async (w) => {
    const locked = signWithKey(w);
    w.github.tokenExpires = "2027-01-15 03:00:00 UTC";
    w.select(w.ids);
    expect((await w.ok("apply", "--auto-approve")).stdout).toMatch(/sign: false[\s\S]*token expires Thu 14 Jan 22:00/);
    async function expectTrouble(words) {
      await w.until("the trouble", () => w.bookings()[0].trouble);
      expect((await w.run("status")).stdout.replace(/\s+/g, " ")).toContain(
        `${words}, and afk keeps trying. git could not sign`,
      );
      rmSync(locked);
    }

    writeFileSync(locked, "");
    w.now = SLOTS[0];
    await expectTrouble("It cannot start yet");
    await w.agentPaused();
    writeFileSync(locked, "");
    w.resumeAgent();
    await expectTrouble("It cannot go on");
    await w.outcome("001");
  },
);

localScenario("with sign: false no key is asked, and no branch that is checked out matters", one, async (w) => {
  w.configure({ sign: false });
  writeFileSync(signWithKey(w), "");
  await w.book(w.ids);
  w.git("switch", "--orphan", "other");
  w.write({
    "docs/agents/triage-labels.md": "| Role | Label |\n|---|---|\n| `ready-for-agent` | `go` |\n",
    "afk.yaml": "[",
  });
  w.now = SLOTS[0];
  expect(await w.outcome("001")).toBe("success");
});
