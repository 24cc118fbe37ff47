// One run in a process of its own, for a test to kill.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runJob } from "../../src/run/run.ts";
import { connect } from "./connect.mjs";

const connection = JSON.parse(process.argv[2]);
writeFileSync(join(connection.home, "pid"), `${process.pid}\n`);
connect(connection)
  .then((ports) => runJob(connection.request, ports))
  .then((end) => console.log(JSON.stringify(end)));
