/** An agent's work over MCP, beside @playwright/mcp. Usage: npm run bench:agent [-- --skip-install --only PATTERN] */
import { join } from "node:path";
import { APPS } from "../real/apps/index.ts";
import { runOffline } from "../real/hosting/offline.ts";
import { readOptions } from "../real/options.ts";
import { APP_TASKS } from "./tasks.ts";

const apps = Object.entries(APPS).filter(([name]) => Object.hasOwn(APP_TASKS, name));
runOffline(join(import.meta.dirname, "run.ts"), { ...readOptions(), apps });
