import { fold, oneLine } from "../../core/text.ts";
import { isClaim, type Labels, type Role } from "../../model/prd.ts";
import type { TrackerEdit } from "../tracker.ts";

/** A claimed issue keeps its earlier label, so the claim's label has to win over that one. */
const BY_PRIORITY: Role[] = [
  "in-progress",
  "scheduled",
  "needs-info",
  "ready-for-human",
  "tracking",
  "ready-for-agent",
];

/** As `fold` spells them. */
const SET_ASIDE = ["wontfix", "onhold", "duplicate", "paused", "parked", "deferred", "postponed"];

/** The roles that an issue's labels stand for, the deciding one first. GitHub ignores case in label names. */
export function rolesIn(names: string[], labels: Labels): Role[] {
  const present = new Set(names.map((name) => name.toLowerCase()));
  return BY_PRIORITY.filter((role) => present.has(labels[role].toLowerCase()));
}

/** The label with which a person has set the issue aside. */
export function holdIn(names: string[], labels: Labels): string | undefined {
  const roles = rolesIn(names, labels);
  const role = roles.find((each) => each === "needs-info" || each === "ready-for-human");
  if (role) return labels[role];
  // Issue templates add needs-triage, and it often stays on after the triage.
  const isTriaged = roles.includes("tracking") || roles.includes("ready-for-agent");
  const name = names.find((each) => SET_ASIDE.includes(fold(each)) || (!isTriaged && fold(each) === "needstriage"));
  return name && oneLine(name);
}

export interface Relabelling {
  add: Role[];
  remove: Role[];
}

/** What takes an issue from these labels to the state. Nothing, where it is there already. */
export function relabelling(
  names: string[],
  labels: Labels,
  state: TrackerEdit["state"],
  isOwnSlice: boolean,
): Relabelling {
  const roles = rolesIn(names, labels);
  const has = (role: Role) => roles.includes(role);
  const change = (add: Role[], remove: Role[]) => ({
    add: add.filter((role) => !has(role)),
    remove: remove.filter(has),
  });
  // Taking the claim off a parent with no other label would drop it from the queue, so it gets `tracking`.
  const start: Role[] = has("ready-for-agent") || isOwnSlice || holdIn(names, labels) ? [] : ["tracking"];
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
