// Parts of the JSON schema of an agent's answer. codex takes only one in which every property is required.

export const TEXT = { type: "string" };

export const record = (properties: Record<string, object>) => ({
  type: "object",
  additionalProperties: false,
  required: Object.keys(properties),
  properties,
});

export const list = (properties: Record<string, object>) => ({ type: "array", items: record(properties) });
