import { describe, expect, test } from "vitest";
import { sandboxHint } from "../../../src/run/sandbox/hints.ts";
import { hasSandbox } from "./available.mjs";
import { get, node, sandboxWorld, server, writeFiles } from "./world.mjs";

const files = { "my data/rates 2.txt": "7", "shop/.venv/bin/own-linter": "#!/bin/sh\n" };

async function hintAfter(sandbox, command) {
  const { ok, tail } = await sandbox.run(command);
  expect(ok).toBe(false);
  return sandboxHint(sandbox, tail)?.match(/`sandbox: (.*?)`/)[1];
}

describe.skipIf(!hasSandbox)("a failure", () => {
  test.each([
    ["cat ~/notes.txt", "{ read: [~/notes.txt] }"],
    [node('fs.readFileSync(os.homedir() + "/my data/rates 2.txt")'), '{ read: ["~/my data/rates 2.txt"] }'],
    ["cat 'HOME/shop/apps/api/.env'", "{ read: [~/shop/apps/api/.env] }"],
    ["own-linter", "{ read: [~/shop/.venv/bin] }"],
    ["echo getaddrinfo EAI_AGAIN rates.example.com; false", "{ hosts: [rates.example.com] }"],
    ["cat ~/never-there missing.txt", undefined],
    ["echo ~/notes.txt; false", undefined],
  ])("of `%s` gives the line %s", async (command, line) => {
    const { sandbox, home } = await sandboxWorld({}, { files, path: ["shop/.venv/bin"] });
    expect(await hintAfter(sandbox, command.replace("HOME", home))).toBe(line);
  });

  test.runIf(process.platform === "linux")("on a file in /tmp gives a line that works", async () => {
    const { sandbox, open, tmp } = await sandboxWorld();
    writeFiles(tmp, { rates: "7" });
    expect(await hintAfter(sandbox, `cat ${tmp}/rates`)).toBe(`{ read: [${tmp}/rates] }`);
    expect((await (await open({ read: [`${tmp}/rates`] })).run(`cat ${tmp}/rates`)).tail).toBe("7");
  });

  test("to connect to this machine gives a line that works", async () => {
    const [{ sandbox, open }, database] = [await sandboxWorld(), await server()];
    const host = `localhost:${database.port}`;
    expect(await hintAfter(sandbox, get(database))).toBe(`{ hosts: ["${host}"] }`);
    expect((await (await open({ hosts: [host] })).run(get(database))).tail).toBe("served");
  });
});
