// Loaded ahead of afk, so that its clock starts at STAND_IN_NOW. Where STAND_IN_CLOCK names a file, the clock follows
// that instead, which moves the time of a process that is already running.
const { ChildProcess } = require("node:child_process");
const { readFileSync } = require("node:fs");

const realNow = Date.now;
let file;
/** The time to which the clock was last set, and how far that was ahead of the real one. */
let setting;

exports.setClock = () => {
  const time = process.env.STAND_IN_NOW;
  file = process.env.STAND_IN_CLOCK;
  setting = { time, offset: Date.parse(time) - realNow() };
};
exports.setClock();

function lastSetting() {
  try {
    if (file) setting = JSON.parse(readFileSync(file, "utf8"));
  } catch {
    // Its world is being removed.
  }
  return setting;
}

const now = () => realNow() + lastSetting().offset;

globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [now()]));
  }

  static now() {
    return now();
  }
};

// The programs that afk starts date their commits by the same setting.
const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const dated = (pair) =>
    pair.replace(/^(GIT_(?:AUTHOR|COMMITTER)_DATE)=.*/, (_, name) => `${name}=${lastSetting().time}`);
  return spawn.call(this, file ? { ...options, envPairs: options.envPairs.map(dated) } : options);
};
