/** The time from a click to an answer that shows its result, beside three peers. Usage: npm run bench:step [-- --skip-install --only PATTERN] */
import { join } from "node:path";
import { APPS } from "../real/apps/index.ts";
import { npmInstall } from "../real/hosting/install.ts";
import { runOffline } from "../real/hosting/offline.ts";
import { readOptions } from "../real/options.ts";
import { APP_SAVES } from "./saves.ts";
import { PEER_PACKAGES } from "./tools.ts";

const apps = Object.entries(APPS).filter(([name]) => Object.hasOwn(APP_SAVES, name));
const peers = { install: (home: string) => npmInstall(home, ...PEER_PACKAGES) };
runOffline(join(import.meta.dirname, "run.ts"), { ...readOptions(), apps: [...apps, ["peers", peers]] });
