import schema from "../../../schemas/selection.schema.json" with { type: "json" };

export const KEYS = Object.keys(schema.properties);
export const WINDOW_KEYS = Object.keys(schema.properties.window.properties);
export const MAX_PRDS = schema.properties.prds.maxItems;
