import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeCarts } from "../src/sign-in.js";

test("the current cart wins over the saved one", () => {
  const merged = mergeCarts([{ sku: "tea" }, { sku: "mug", count: 1 }], [{ sku: "mug", count: 2 }]);
  assert.deepEqual(merged, [{ sku: "tea" }, { sku: "mug", count: 2 }]);
});
