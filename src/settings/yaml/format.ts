import type { ErrorObject, ValidateFunction } from "ajv";
import type { Diagnostic } from "../../generated/schemas.ts";

/** The part of a JSON Schema that tells a file's keys. */
export interface Shape {
  properties?: Record<string, Shape>;
  items?: Shape;
  enum?: unknown[];
  type?: unknown;
}

/** One kind of YAML file, as the shared reader needs to know it. */
export interface Format {
  shape: Shape;
  validate: ValidateFunction;
  /** A line that shows each key in use. */
  examples: Record<string, string>;
  /** Keys whose value is a command or prose, in which every quote counts. */
  verbatim: string[];
  syntaxFix: string;
  /** Why a file with too many values is refused. */
  overfull(file: string): Diagnostic;
  /** Why a file with no keys is refused; undefined where that is fine. */
  keyless(file: string, isEmpty: boolean): Diagnostic | undefined;
  /** Better words than the general ones, where this format has them. */
  explain(error: ErrorObject): Diagnostic | undefined;
}
