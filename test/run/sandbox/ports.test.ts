import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { hasSandbox } from "./available.mjs";
import { sandboxWorld } from "./world.mjs";

async function startRedis() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const redis = spawn("redis-server", ["--port", port, "--bind", "127.0.0.1", "--save", ""]);
  onTestFinished(() => redis.kill());
  await new Promise((up) => redis.stdout.on("data", (text) => `${text}`.includes("Ready to accept") && up()));
  return port;
}

const hasRedis = which.sync("redis-server", { nothrow: true }) !== null;

test.runIf(hasSandbox && hasRedis)("a command reaches a database on a listed port, and none on another", async () => {
  const [listed, other] = [await startRedis(), await startRedis()];
  const { sandbox } = await sandboxWorld({ hosts: [`localhost:${listed}`] });
  const store = `head -c 3000000 /dev/zero | redis-cli -p ${listed} -x set cart`;
  expect((await sandbox.run(store)).tail).toBe("OK");
  const load = `redis-cli -h localhost -p ${listed} get cart | wc -c`;
  expect(Number((await sandbox.run(load, { installs: "untrusted" })).tail)).toBe(3_000_001);
  expect((await sandbox.run(`redis-cli -p ${other} ping`)).ok).toBe(false);
});
