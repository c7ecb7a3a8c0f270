import { resolve } from "node:path";
import { type Connection, checkedKey, serviceUrl } from "../client/send.ts";
import { isHttpUrl, withScheme } from "../contract/values.ts";
import type { ServiceFlags } from "./flags.ts";
import { runningServer } from "./running-server.ts";
import { mistake } from "./terminal.ts";

export interface Service extends Connection, AsyncDisposable {
  /** It ends with the command, and so do its image ids and links. */
  temporary?: boolean;
}

export const dataDirOf = ({ dataDir }: ServiceFlags): string => resolve(dataDir?.trim() || ".afterimage");

const elsewhere = (baseUrl: string, key?: string): Service => ({
  baseUrl,
  key: key && checkedKey(key),
  async [Symbol.asyncDispose]() {},
});

/** The service that `--server` or `AFTERIMAGE_URL` names. */
export function configuredService({ server, key }: ServiceFlags): Service | undefined {
  if (!server?.trim()) return undefined;
  const baseUrl = withScheme(serviceUrl(server));
  if (!isHttpUrl(baseUrl)) throw mistake("--server, or AFTERIMAGE_URL, must be an http or https URL.");
  return elsewhere(baseUrl, key);
}

/** The configured service, or else the one that `afterimage serve` is running on the data folder. */
export function existingService(flags: ServiceFlags): Service | undefined {
  const configured = configuredService(flags);
  const running = configured ? undefined : runningServer(dataDirOf(flags));
  return running ? elsewhere(running.baseUrl, flags.key?.trim() || running.key) : configured;
}

/** A session outlives a command, so a temporary service is no use for it. */
export function requireService(flags: ServiceFlags): Service {
  const service = existingService(flags);
  if (service) return service;
  throw mistake(
    "A session, or a sweep to compare with, needs a running server.",
    "Start one with afterimage serve, or name one with --server.",
  );
}

/** On a free port and a folder of its own, so that any number can run beside each other and beside `serve`. */
export async function temporaryService({ warm = true } = {}): Promise<Service> {
  const [{ startServer }, { localSettingsFrom }, { temporaryFolder }] = await Promise.all([
    import("../local/server.ts"),
    import("../local/settings.ts"),
    import("../local/temporary-folder.ts"),
  ]);
  await using started = new AsyncDisposableStack();
  const dataDir = started.use(await temporaryFolder()).path;
  const own = { PORT: "0", HOST: "", AFTERIMAGE_API_KEY: "", AFTERIMAGE_PUBLIC_URL: "", AFTERIMAGE_SIGNUP: "closed" };
  const settings = localSettingsFrom({ ...process.env, ...own, AFTERIMAGE_DATA_DIR: dataDir });
  const { origin, operatorKey } = started.use(await startServer(settings, { warm, isTemporary: true }));
  const running = started.move();
  return { baseUrl: origin, key: operatorKey, temporary: true, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
