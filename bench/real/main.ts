/** Verdicts or speed on real apps. Installs them, and goes on in a network that has only loopback. */
import { join } from "node:path";
import { runOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";

const options = readOptions();
runOffline(join(import.meta.dirname, options.speed ? "speed.ts" : "run.ts"), options);
