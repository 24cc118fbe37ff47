import schema from "../../../schemas/selection.schema.json" with { type: "json" };

export const KEYS = Object.keys(schema.properties);
export const MAX_PRDS = schema.properties.prds.maxItems;
