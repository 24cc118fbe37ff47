// Both stand in the repo's root.
export const SETTINGS_FILE = "afk.yaml";
export const SELECTION_FILE = "tonight.afk.yaml";

export const MAX_BYTES = 1_000_000;
