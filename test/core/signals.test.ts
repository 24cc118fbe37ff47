import { expect, test } from "vitest";
import { takeSignals } from "../../src/core/signals.ts";

test("a signal goes to the latest taker alone, until it is given back", () => {
  const before = process.listeners("SIGHUP");
  const heard = [];
  const giveBackOuter = takeSignals((signal) => heard.push(`outer ${signal}`));
  const giveBackInner = takeSignals((signal) => heard.push(`inner ${signal}`));
  const hangUp = () => process.listeners("SIGHUP").at(-1)("SIGHUP");
  hangUp();
  giveBackInner();
  hangUp();
  giveBackOuter();
  expect([heard, process.listeners("SIGHUP")]).toEqual([["inner SIGHUP", "outer SIGHUP"], before]);
});
