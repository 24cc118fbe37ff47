// One run in a process of its own, for a test to kill.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runJob } from "../../src/run/run.ts";
import { connect } from "./connect.mjs";

const connection = JSON.parse(process.argv[2]);
writeFileSync(join(connection.home, "pid"), `${process.pid}`);
console.log(JSON.stringify(await runJob(connection.request, await connect(connection))));
