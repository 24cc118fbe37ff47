import { isClaim, type Labels, type Role } from "../../model/prd.ts";
import type { TrackerEdit } from "../tracker.ts";

/** A claim sits beside the label that the issue had, and hides it. */
const BY_PRIORITY: Role[] = [
  "in-progress",
  "scheduled",
  "tracking",
  "needs-info",
  "ready-for-human",
  "ready-for-agent",
];

/** The roles that an issue's labels stand for, the deciding one first. GitHub ignores case in label names. */
export function rolesIn(names: string[], labels: Labels): Role[] {
  const present = new Set(names.map((name) => name.toLowerCase()));
  return BY_PRIORITY.filter((role) => present.has(labels[role].toLowerCase()));
}

export interface Relabelling {
  add: Role[];
  remove: Role[];
}

/** What takes an issue from these roles to the state. Nothing, where it is there already. */
export function relabelling(roles: Role[], state: TrackerEdit["state"]): Relabelling {
  const has = (role: Role) => roles.includes(role);
  const change = (add: Role[], remove: Role[]) => ({
    add: add.filter((role) => !has(role)),
    remove: remove.filter(has),
  });
  // A parent left with no label would drop out of the queue unseen.
  const start: Role[] = has("ready-for-agent") ? [] : ["tracking"];
  switch (state) {
    case "scheduled":
      return change(has("in-progress") ? [] : ["scheduled"], []);
    case "in-progress":
      return change(["in-progress"], ["scheduled"]);
    case "needs-info":
      return change(["needs-info"], ["ready-for-agent"]);
    case "ready-for-agent":
      return change(has("needs-info") && !has("tracking") ? ["ready-for-agent"] : [], ["needs-info"]);
    case "unscheduled":
      return change(roles[0] === "scheduled" ? start : [], ["scheduled"]);
    case "released":
      return change(isClaim(roles[0]) ? start : [], ["scheduled", "in-progress"]);
    case undefined:
      return change([], []);
  }
}
