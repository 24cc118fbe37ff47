import { expect } from "vitest";
import { loadSchemas } from "../../../scripts/schemas.mjs";
import { scenario } from "../../kit/scenario.mjs";

const ajv = loadSchemas();

scenario("every --json output fits its schema, and a night costs 2N+1 calls", { prds: 3 }, async (w) => {
  async function check(schema, ...args) {
    const calls = w.service.calls.length;
    ajv.validate(`${schema}.schema.json`, await w.json(...args));
    expect(ajv.errors, args[0]).toBeNull();
    return w.service.calls.length - calls;
  }
  expect(await check("queue", "queue")).toBe(0);
  expect(await check("init", "init", "--all")).toBe(0);
  expect(await check("plan", "plan", "--diff")).toBe(1);
  expect(await check("record", "apply", "-y")).toBe(7);
  expect(await check("plan", "plan")).toBe(1);
  await check("result", "destroy", w.ids[2], "-y");
  w.advance(14);
  w.worker.succeed(w.ids[0]);
  w.worker.halt(w.ids[1]);
  expect(await check("status", "status")).toBe(0);
  expect(await check("result", "reconcile", "-y")).toBe(0);
  await check("result", "release", w.ids[1], "-y");
});
