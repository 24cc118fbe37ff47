import assert from "node:assert/strict";
import { test } from "node:test";
import { csv } from "../src/export.js";

test("a name with a comma stays one field", () => {
  assert.equal(csv([{ name: "Tea, Inc.", lines: [{ price: 450 }] }]), '"Tea, Inc.",450\n');
});
