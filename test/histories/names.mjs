/** Words that must turn up in no plan. */
export const STRANGER = "mallory";
export const OTHER_REPO = { name: "merger-talks", prd: "layoffs" };

export const parentPath = (id) => `.scratch/${id}-feature/PRD.md`;
