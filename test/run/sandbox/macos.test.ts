// The library writes its Seatbelt profile on any system, so these tests read the profiles that a Mac would get.
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeSettings } from "../../../src/run/agents/claude/settings.ts";
import { codexSettings } from "../../../src/run/agents/codex/settings.ts";
import { isWithin } from "../../../src/run/sandbox/paths.ts";
import { confined } from "../../../src/run/sandbox/runtime.ts";
import { sandboxWorld } from "./world.mjs";

// It would look for processes with the options of a Mac's ps.
vi.mock("../../../src/run/process/tree.ts", async (real) => ({ ...(await real()), endTree: async () => {} }));

const NETSTAT = `#!/bin/sh
echo 'tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN'
echo 'tcp46      0      0  *.6379                 *.*                    LISTEN'
echo 'tcp4       0      0  127.0.0.1.50001        127.0.0.1.6379         ESTABLISHED'
`;

async function onMac(settings = {}) {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  const files = { "bin/netstat": NETSTAT, ".nvm/versions/v22/bin/tool": "", "it's/a": "" };
  return sandboxWorld({ read: ["~/it's"], ...settings }, { files, path: ["bin", ".nvm/versions/v22/bin"] });
}

/** As the shell hands it to sandbox-exec. */
async function profileOf({ policy, clone, own }, network) {
  let words = [];
  await confined("true", { policy, network, asked() {}, tree: clone, own }, async (line) => {
    words = execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" }).split("\0");
    return { ok: true, tail: "" };
  });
  return words[words.indexOf("-p") + 1];
}

test("home is hidden and looks empty, except for the toolchains and the way to the clone", async () => {
  const { sandbox, home, clone } = await onMac();
  const profile = await profileOf(sandbox, []);
  const inOrder = [
    `(deny file-read* (with errno ENOENT)\n  (subpath "${home}")`,
    `\n  (subpath "${home}/.nvm")`,
    `(deny file-test-existence (with errno ENOENT) (subpath "${home}"))`,
    `(allow file-test-existence (subpath "${home}/it's"))`,
    `(allow file-read-metadata file-test-existence (literal "${dirname(clone)}")`,
    "; File write",
  ].map((text) => profile.indexOf(text));
  expect(inOrder).toEqual(inOrder.filter((at) => at >= 0).sort((a, b) => a - b));
  const code = profile.replace(/"(\\.|[^"\\])*"|^;.*/gm, "");
  expect(code.split("(").length).toBe(code.split(")").length);
});

test("a trusted install has the network and TLS, and no socket of the machine's", async () => {
  const { sandbox } = await onMac();
  const profile = await profileOf(sandbox, "open");
  for (const wanted of ['(remote ip "*:*")', "mDNSResponder", "trustd.agent", "SystemConfiguration.configd"])
    expect(profile).toContain(wanted);
  expect(profile).not.toContain("(allow network*)");
  const sockets = [...profile.matchAll(/remote unix-socket \(\S+ "(.*?)"/g)].map(([, path]) => path);
  expect(sockets).toEqual(sandbox.policy.writable);
});

test("other commands reach no port that is taken, unless it is listed", async () => {
  const { sandbox } = await onMac({ hosts: ["localhost:5432"] });
  const profile = await profileOf(sandbox, sandbox.policy.hosts);
  expect(profile.split('(allow network-outbound (remote ip "localhost:*"))')[1].match(/\(deny network.*/g)).toEqual([
    '(deny network-outbound (remote ip "localhost:6379"))',
  ]);
  expect(profile).not.toContain('remote ip "*:*"');
});

test("with no host to reach, the service that fetches certificates is closed too", async () => {
  expect(await profileOf((await onMac()).sandbox, [])).not.toContain("trustd");
});

test("the temp folder leaves room for a socket's name, and mktemp uses it", async () => {
  const { sandbox } = await onMac();
  expect(sandbox.temp.replace(realpathSync("/tmp"), "/private/tmp").length + 32).toBeLessThan(103);
  const script = `TMPDIR='${sandbox.temp}'; mktemp; mktemp -d; mktemp -dt cart; mktemp -q -t cart; mktemp "$TMPDIR/own.XXX"`;
  const made = execFileSync("sh", ["-c", script], { env: sandbox.env, encoding: "utf8" });
  expect(made.replaceAll(`${sandbox.temp}/`, "")).toMatch(/^(tmp\.\w{8}\n){2}(cart\.\w{8}\n){2}own\.\w{3}\n$/);
});

test("codex hides nothing above the clone, but all beside the way to it, and has sockets of its own", async () => {
  const { sandbox, home, clone } = await onMac();
  const permissions = codexSettings(sandbox, []).find((word) => word.startsWith("permissions.afk="));
  const hidden = [...permissions.matchAll(/"([^"]+)"="none"/g)].map(([, path]) => path);
  expect(hidden.filter((path) => isWithin(clone, path))).toEqual([]);
  expect(hidden).toEqual(
    expect.arrayContaining(["notes.txt", "shop", "store/other-run"].map((name) => join(home, name))),
  );
  expect(permissions).toContain(`"unix_sockets"={"${clone}"="allow"`);
});

test("claude's commands can verify the certificate of a listed host", async () => {
  const { sandbox } = await onMac({ hosts: ["example.com"] });
  expect(JSON.parse(claudeSettings(sandbox, {})).sandbox.network.allowMachLookup).toContain("com.apple.trustd.agent");
});
