import assert from "node:assert/strict";
import { test } from "node:test";
import { csv } from "../src/export.js";

test("each order is a row", () => {
  assert.equal(csv([{ name: "Tea", lines: [{ price: 450 }] }]), "Tea,450\n");
});
