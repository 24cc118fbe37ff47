// Runs all of the shop's tests in one process.
import { readdirSync } from "node:fs";

await Promise.all(readdirSync("test").map((name) => import(`./test/${name}`)));
