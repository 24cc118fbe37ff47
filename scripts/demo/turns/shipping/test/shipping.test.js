import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping } from "../src/shipping.js";

test("shipping is free from €50", () => {
  assert.deepEqual([shipping([{ price: 4999 }]), shipping([{ price: 5000 }])], [495, 0]);
});
