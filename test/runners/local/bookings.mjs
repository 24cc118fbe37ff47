// Bookings for tests that need no repo.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import { NIGHT, REPO_URL, SLOTS, ZONE } from "../../kit/fixtures.mjs";

/** 08:00 in ZONE. */
export const CLOSES = "2027-01-15T13:00:00Z";
export const OTHER_REPO = "https://github.com/acme/private-plans";
export const SETTINGS = { agent: "claude", check: "npm test", sandbox: "off", overage: "wait", tracker: "markdown" };

/** A time of the night, in UTC. */
export const at = (time) => Date.parse(`2027-01-15T${time}Z`);

export const request = (fields) => ({
  runner: "local",
  key: "key-1",
  prd: "001",
  night: NIGHT,
  slot: SLOTS[0],
  closes: CLOSES,
  timezone: ZONE,
  repoUrl: REPO_URL,
  settings: SETTINGS,
  ...fields,
});

/** The armed booking of the night's nth slot, from 1. */
export const booking = (n, fields = {}, requested = {}) => ({
  version: 1,
  id: `local_${n}`,
  state: "armed",
  request: request({ prd: `00${n}`, slot: SLOTS[n - 1], ...requested }),
  source: { root: "/nowhere", remote: "git@github.com:acme/shop.git" },
  ...fields,
});

/** Gives each test of the file a HOME of its own, and returns a way to get it. */
export function useHome() {
  let home;
  beforeEach(() => {
    home = mkdtempSync(join(tmpdir(), "afk-home-"));
    for (const [name, value] of Object.entries({ HOME: home, XDG_STATE_HOME: "", XDG_CACHE_HOME: "" }))
      vi.stubEnv(name, value);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return () => home;
}
