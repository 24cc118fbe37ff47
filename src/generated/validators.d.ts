// The types of validators.js, which `npm run build` compiles from schemas/.
import type { ValidateFunction } from "ajv";
import type { ApplyRecord, Plan, SelectionFile } from "./schemas.ts";

export const isSelectionFile: ValidateFunction<SelectionFile>;
export const isPlan: ValidateFunction<Plan>;
export const isRecord: ValidateFunction<ApplyRecord>;
