import assert from "node:assert/strict";
import { test } from "node:test";
import { vat } from "../src/vat.js";

test("each country has its rate", () => {
  assert.deepEqual([vat(1000, "DE"), vat(1000, "NL"), vat(1000, "US")], [190, 210, 0]);
});
