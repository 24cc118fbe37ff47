// One more afk command in the world that the demo left: resume.mjs FOLDER [afk's arguments]
import { attached, restore, save } from "./saved-world.mjs";

const [root, ...args] = process.argv.slice(2);
const w = await restore(root);
// Ctrl-C is for afk. What it did until then is still to be saved.
process.on("SIGINT", () => {});
process.exitCode = await attached(w, args, process.cwd());
save(w);
w.stop();
