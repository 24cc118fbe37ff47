// Brings what people type to the one spelling that the schema knows, and notes where each part stood.
import { isMap, isNode, isScalar, isSeq, type Scalar, type YAMLMap } from "yaml";
import { fold, quoted, shortened, unquoted } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Format, Shape } from "./format.ts";
import type { YamlPosition } from "./syntax.ts";

const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;
const isNothing = (value: unknown): boolean => value === null || value === "" || value === "~" || value === "null";

/** Changes the nodes in place. `offsets` is keyed by paths such as `/window/start` and `/prds/2`. */
export function tidy(
  top: YAMLMap,
  format: Format,
  sourceOf: (offset: number) => YamlPosition,
): { offsets: Map<string, number>; problems: Diagnostic[] } {
  const offsets = new Map([["", startOf(top)]]);
  const problems: Diagnostic[] = [];
  const report = (node: unknown, summary: string, fix: string): void => {
    if (problems.length < 100) problems.push({ summary, fix, source: sourceOf(startOf(node)) });
  };

  function tidyText(scalar: Scalar, name: string, shape: Shape | undefined): void {
    const text = String(scalar.value ?? "");
    if (!format.verbatim.includes(name)) {
      scalar.value = shape?.enum ? unquoted(text).toLowerCase() : unquoted(text);
      return;
    }
    scalar.value = text.trim().replace(/^[“„‘]([^“”„‘’]*)[“”‘’]$/, "$1");
    // YAML would drop the ! of `! grep TODO`, and the first word of `&> log`.
    if (scalar.tag || scalar.anchor?.match(/\W/))
      report(scalar, `The value of ${name} needs quotes`, "YAML reads its first word as a mark of its own.");
  }

  function tidyMap(map: YAMLMap, parent: string, keys: Record<string, Shape>): void {
    map.items = map.items.filter((pair) => {
      const { key, value } = pair;
      const typed = isScalar(key) ? String(key.value) : "";
      const known = Object.keys(keys).find((each) => each === fold(typed));
      const name = known ?? (shortened(typed, 100) || "?");
      const path = `${parent}/${name}`;
      if (offsets.has(path)) {
        report(key, `The key ${quoted(typed)} is given twice`, "Keep one of them.");
        return false;
      }
      offsets.set(path, startOf(key));
      pair.key = name;
      const shape = known ? keys[known] : undefined;
      if (isScalar(value)) tidyText(value, name, shape);
      else if (shape) descend(value, path, shape);
      if (!isNothing(isScalar(value) ? value.value : value)) return true;
      pair.value = null;
      return !shape || [shape.type].flat().includes("null");
    });
  }

  function descend(node: unknown, path: string, { properties, items }: Shape): void {
    if (isMap(node) && properties) tidyMap(node, path, properties);
    if (!isSeq(node) || !items) return;
    for (const [index, item] of node.items.entries()) {
      offsets.set(`${path}/${index}`, startOf(item));
      descend(item, `${path}/${index}`, items);
    }
  }

  descend(top, "", format.shape);
  return { offsets, problems };
}
