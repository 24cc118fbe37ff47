import { expect, test } from "vitest";
import { branchName } from "../../src/model/branch.ts";

test.each([
  ["023", "Billing webhooks: retry!", "feature/023-billing-webhooks-retry"],
  ["settle-up", "Settle up", "feature/settle-up"],
  ["settle-up", "Settle up with friends", "feature/settle-up-with-friends"],
  ["2026-08-22-export", "Export", "feature/2026-08-22-export"],
  ["7", "导出订单", "feature/7-work"],
  ["7", "$(rm -rf) ../x.lock", "feature/7-rm-rf-x-lock"],
])("the branch of %s, %s, is %s", (id, title, branch) => {
  expect(branchName({ id, title })).toBe(branch);
});
