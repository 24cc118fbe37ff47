// GitHub's own parser and expression language for workflows.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { parse } from "yaml";

// Node cannot load the two as they are published, so they are bundled first.
const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "@actions/workflow-parser"; export * as expressions from "@actions/expressions";',
    resolveDir: fileURLToPath(new URL(".", import.meta.url)),
  },
  ...{ bundle: true, format: "cjs", platform: "node", write: false },
});
const module = { exports: {} };
new Function("module", "require", outputFiles[0].text)(module, process.getBuiltinModule);
const { parseWorkflow, convertWorkflowTemplate, NoOperationTraceWriter, expressions } = module.exports;
const { Lexer, Parser, Evaluator, data } = expressions;

/** The workflow as plain data. It throws where GitHub would refuse the file. */
export async function checkedWorkflow(content) {
  const { context, value } = parseWorkflow({ name: "afk.yml", content }, new NoOperationTraceWriter());
  // The second pass is the one that reads `if`, `needs` and `cron`.
  if (value) await convertWorkflowTemplate(context, value);
  assert.deepEqual(context.errors.getErrors().map(String), []);
  return parse(content);
}

/** `hasFailed` is what the status functions go by. */
function evaluate(source, contexts, hasFailed) {
  const status = Object.entries({ always: true, success: !hasFailed }).map(([name, result]) => ({
    ...{ name, minArgs: 0, maxArgs: 0 },
    call: () => new data.BooleanData(result),
  }));
  const expression = new Parser(new Lexer(source).lex().tokens, Object.keys(contexts), status).parse();
  const values = JSON.parse(JSON.stringify(contexts), data.reviver);
  return new Evaluator(expression, values, new Map(status.map((each) => [each.name, each]))).evaluate().coerceString();
}

/** A text, or each text of a map, with its expressions replaced. */
export function expand(given, contexts) {
  if (typeof given === "object")
    return Object.fromEntries(Object.entries(given).map(([key, text]) => [key, expand(text, contexts)]));
  return String(given).replace(/\$\{\{(.*?)\}\}/gs, (_, source) => evaluate(source, contexts));
}

/** Whether a job or a step with this `if` runs. */
export function isDue(condition = "true", contexts, hasFailed) {
  const source = condition.includes("always()") ? condition : `success() && (${condition})`;
  return evaluate(source, contexts, hasFailed) === "true";
}
