/** Verdicts, speed, held writes, audits or exported checks on real apps. Installs them, and goes on in a network that has only loopback. */
import { join } from "node:path";
import { runOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";

const options = readOptions();
const program = options.speed ? "speed.ts" : options.writes || options.audit ? "writes.ts" : "run.ts";
runOffline(join(import.meta.dirname, options.checks ? "checks.ts" : program), options);
