// The real agents run only where they can reach no service. Vitest loads this before each file of test/agents/.
import { networkInterfaces } from "node:os";

if (!process.env.AFK_AGENTS || Object.keys(networkInterfaces()).some((name) => name !== "lo"))
  throw new Error("These tests start the real claude and codex. Run them with `npm run test:agents`.");
