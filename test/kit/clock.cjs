// Loaded ahead of afk, so that its clock starts at STAND_IN_NOW. Where STAND_IN_CLOCK names a file, the clock follows
// the offset in it instead, which moves the time of a process that is already running.
const { readFileSync } = require("node:fs");

const realNow = Date.now;
const file = process.env.STAND_IN_CLOCK;
let offset = Date.parse(process.env.STAND_IN_NOW) - realNow();

function now() {
  try {
    if (file) offset = Number(readFileSync(file, "utf8"));
  } catch {
    // Its world is being removed.
  }
  return realNow() + offset;
}

globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [now()]));
  }

  static now() {
    return now();
  }
};
