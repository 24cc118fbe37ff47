export { rulesFor } from "./index.ts";
