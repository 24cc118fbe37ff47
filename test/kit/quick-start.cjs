// Loaded ahead of afk. The tests start about a thousand of them, and this spares each some 40% of its CPU time.
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

// Node has its own modules ready compiled, but only for as long as no flag is changed.
for (const name of "child_process crypto fs/promises http https os readline timers/promises tty zlib".split(" "))
  require(name);
// A command is over before V8's optimising compilers pay off.
setFlagsFromString("--no-opt --no-sparkplug --no-flush-bytecode --regexp-interpret-all");

/** So many starts renew what is kept, which thus comes to hold the code of every tracker and runner. */
const RENEWING = 0.1;

let main;

/** The script that bundle.mjs made of dist/. Each command keeps what V8 compiled for it, once it has succeeded. */
function compile(bundle) {
  const cache = `${bundle}.${process.argv[2]?.match(/^\w+$/) ?? ""}.cache`;
  const isKept = existsSync(cache);
  const cachedData = isKept ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(bundle, "utf8"), { filename: bundle, cachedData });
  process.on("exit", (code) => {
    if (code !== 0 || (isKept && Math.random() > RENEWING)) return;
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  });
  return script.runInThisContext();
}

/** Each call runs all of afk's modules anew. */
exports.runBundle = () => {
  main ??= compile(process.env.STAND_IN_BUNDLE);
  main(require);
};

if (process.env.STAND_IN_BUNDLE) {
  require("./quick-git.cjs");
  Module.runMain = exports.runBundle;
}
