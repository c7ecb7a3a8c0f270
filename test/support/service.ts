import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "../../lib/local/server.ts";
import { localSettingsFrom } from "../../lib/local/settings.ts";
import { clientFor } from "./client.ts";

/** Real apps link to web fonts and the like. No name resolves, so no test leaves this machine. */
const OFFLINE = { resolve: async () => [] };

/**
 * The whole service in this process, on a free port and a data folder of its own, with loopback allowed. `options`
 * are `LocalSettings`, `telemetry`, `network` and `isTemporary`. A `dataDir` that is given is kept. It calls with the operator's key.
 */
export async function startService({ telemetry = undefined, network = OFFLINE, isTemporary = false, ...options } = {}) {
  const dataDir = options.dataDir ?? (await mkdtemp(join(tmpdir(), "afterimage-test-")));
  const { chromium } = localSettingsFrom(process.env);
  const settings = { ...localSettingsFrom({}), chromium, port: 0, ...options, dataDir };
  const server = await startServer(settings, { warm: false, telemetry, network, isTemporary });

  async function stop() {
    await server[Symbol.asyncDispose]();
    if (!options.dataDir) await rm(dataDir, { recursive: true, force: true });
  }

  return { ...clientFor(server.origin, server.operatorKey), server, dataDir, stop, [Symbol.asyncDispose]: stop };
}
