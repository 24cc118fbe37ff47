import assert from "node:assert/strict";
import { test } from "node:test";
import { vatLine } from "../src/invoice.js";

test("the shipping country sets the rate", () => {
  assert.equal(vatLine({ lines: [{ price: 1000 }], billTo: "DE", shipTo: "NL" }), "VAT (NL): €2.10");
});
