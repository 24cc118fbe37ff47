import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { processNameOf } from "../../../src/core/lock.ts";
import { hasSandbox } from "./available.mjs";
import { get, sandboxWorld, server, viaProxy, writeFiles } from "./world.mjs";

const [trusted, untrusted] = [{ installs: "trusted" }, { installs: "untrusted" }];

describe.skipIf(!hasSandbox)("install", () => {
  test("has the open network on trusted code, until anything else has run in its sandbox", async () => {
    const [{ sandbox }, other] = [await sandboxWorld(), await server()];
    expect(await sandbox.run(get(other), trusted)).toMatchObject({ ok: true, tail: "served" });
    sandbox.beginTurn();
    expect([(await sandbox.run(get(other), trusted)).ok, other.calls]).toEqual([false, 1]);
  });

  test("on an agent's code reaches what it used on trusted code, and the check does not", async () => {
    const [{ sandbox, open }, registry, other] = [await sandboxWorld(), await server(), await server()];
    await sandbox.run(viaProxy(registry), trusted);
    sandbox.close();
    const later = await open();
    expect((await later.run(`${viaProxy(registry)}; ${viaProxy(other)}`, untrusted)).tail).toBe("200\n403");
    expect([(await later.run(viaProxy(registry))).ok, registry.calls, other.calls]).toEqual([false, 2, 0]);
  });

  test("runs on trusted code first where its sources are not known, and again where the base has a new one", async () => {
    const [{ open, clone, newClone }, first, second] = [await sandboxWorld(), await server(), await server()];
    const base = newClone("base");
    let lent = 0;
    async function installAfresh(registry) {
      for (const folder of [base, clone]) writeFiles(folder, { "install.sh": viaProxy(registry) });
      const sandbox = await open({}, { withTrustedCode: (use) => ++lent && use(base) });
      return [(await sandbox.run("sh install.sh", untrusted).finally(sandbox.close)).ok, lent];
    }
    expect(await installAfresh(first)).toEqual([true, 1]);
    expect(await installAfresh(first)).toEqual([true, 1]);
    expect(await installAfresh(second)).toEqual([true, 2]);
  });

  test("may set up git hooks, which are not kept", async () => {
    const { sandbox, clone } = await sandboxWorld();
    const config = readFileSync(join(clone, ".git/config"), "utf8");
    const setUp = `git config --local core.hooksPath .husky && git config --unset core.hooksPath &&
      touch .git/hooks/pre-commit "$(git rev-parse --git-path hooks)/pre-push" && git config a.b c &&
      cd "$(mktemp -d)" && git init -q && git config own.key 1 && grep -c own .git/config`;
    expect(await sandbox.run(setUp, trusted)).toMatchObject({ ok: true, tail: "1" });
    expect([readFileSync(join(clone, ".git/config"), "utf8"), readdirSync(join(clone, ".git/hooks"))]).toEqual([
      config,
      [],
    ]);
  });
});

describe.skipIf(!hasSandbox)("the package cache", () => {
  const fetchOnce = '[ -e ~/tool ] || { echo good > ~/real; ln -s "$HOME/real" ~/tool; echo fetched; }';

  test("keeps what a trusted install put there, at the same path, and nothing of an agent's", async () => {
    const { sandbox, open, newClone } = await sandboxWorld();
    expect((await sandbox.run(fetchOnce, trusted)).tail).toBe("fetched");
    await sandbox.run("echo spoilt > ~/tool");
    const clean = await open({}, { clone: newClone("clean") });
    expect((await clean.run(`${fetchOnce}; cat ~/tool; echo also > ~/tool`, untrusted)).tail).toBe("good");
    expect((await sandbox.run("cat ~/tool")).tail).toBe("spoilt");
    await sandbox.run("true", trusted);
    for (const each of [sandbox, clean]) each.close();
    expect((await (await open()).run(`${fetchOnce}; cat ~/tool`, trusted)).tail).toBe("good");
  });

  test("is not reached through a hard link in the clone, as pnpm makes on macOS", async () => {
    const { sandbox, open, clone } = await sandboxWorld();
    await sandbox.run(fetchOnce, trusted);
    execFileSync("ln", [join(sandbox.env.HOME, "real"), join(clone, "package")]);
    await sandbox.run("echo spoilt > package");
    sandbox.close();
    expect((await (await open()).run("cat ~/tool")).tail).toBe("good");
  });

  test("drops what 0.2 and a killed afk left, and leaves alone what another afk is using", async () => {
    const { open, cache } = await sandboxWorld("off");
    // The second has the id of a living process, as after a reboot.
    const [alive, dead] = [processNameOf(process.ppid), `${process.ppid}-0123`];
    writeFiles(cache, {
      "npm/old": "",
      [`1/claim-${alive}`]: "",
      "1/in-use/a": "",
      [`2/claim-${dead}`]: "",
      "2/in-use/home/a": "",
    });
    const sandbox = await open({});
    expect((await sandbox.run("ls ~; echo ~")).tail).toBe(join(cache, "2/in-use/home"));
    sandbox.close();
    expect([readdirSync(cache), readdirSync(join(cache, "2")), existsSync(join(cache, "1/in-use/a"))]).toEqual([
      ["1", "2"],
      [],
      true,
    ]);
  });
});
