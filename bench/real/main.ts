/** Verdicts on real apps. Installs them, then hands over to run.ts in a network that has only loopback. */
import { join } from "node:path";
import { runOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";

runOffline(join(import.meta.dirname, "run.ts"), readOptions());
