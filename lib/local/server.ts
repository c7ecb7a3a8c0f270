import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { keyChecker } from "../accounts/accounts.ts";
import { createApp } from "../api/app.ts";
import type { ApiRuntime } from "../api/context.ts";
import { createBrowser } from "../browser/index.ts";
import { afterAnswer } from "../calls/after-answer.ts";
import { outcomeUnknown } from "../calls/runtime.ts";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import { allowList, LOOPBACK_HOSTS } from "../egress/allow-list.ts";
import { createGuard, type GuardOptions } from "../egress/guard.ts";
import { workerHandler } from "../invocation/worker.ts";
import { runBackground } from "./background.ts";
import { consoleTelemetry } from "./console-telemetry.ts";
import { openDataFolder } from "./data-folder.ts";
import { diskSpace, freeBytesIn } from "./disk-space.ts";
import { createGate } from "./gate.ts";
import { arrivalAt, listen } from "./http-server.ts";
import { type Clients, localClients, provision, type QueueUrls, storesOf } from "./resources.ts";
import type { LocalSettings } from "./settings.ts";
import { type StandIns, startStandIns } from "./stand-ins.ts";
import { StartupError } from "./startup-error.ts";
import { gated, inProcess, onlyWithRoom } from "./transports.ts";
import { recover } from "./upkeep.ts";
import { createVisionPool } from "./vision-pool.ts";

export interface LocalServer extends AsyncDisposable {
  origin: string;
  operatorKey: string;
  runtime: ApiRuntime;
  standIns: StandIns;
  clients: Clients;
  queues: QueueUrls;
  chromiumPid(): number | undefined;
}

export interface ServerOptions {
  /** Start Chromium and a vision process before serving, and not at their first use. True unless given. */
  warm?: boolean;
  /** The data folder ends with the process, so a call need not wait for its records to be written. */
  isTemporary?: boolean;
  telemetry?: Telemetry;
  /** In place of DNS and TCP, for the egress guard. */
  network?: Pick<GuardOptions, "resolve" | "dial">;
  /** In place of asking the data folder's disk. */
  freeBytes?(): number;
}

/** How long work under way gets to end by itself when the server stops, and then to record that it was cut off. */
const DRAIN_MS = 1500;

/** One-machine mode: the handlers of the five functions, on embedded stand-ins for DynamoDB, S3 and SQS. */
export async function startServer(settings: LocalSettings, options: ServerOptions = {}): Promise<LocalServer> {
  const { warm = true, telemetry = consoleTelemetry(settings.logRequests) } = options;
  const { freeBytes = () => freeBytesIn(settings.dataDir) } = options;
  const disk = diskSpace(freeBytes);
  await using started = new AsyncDisposableStack();
  const secrets = started.use(openDataFolder(settings.dataDir, freeBytes));
  const operatorKey = settings.operatorKey ?? secrets.operatorKey;
  const standIns = started.use(await startStandIns(settings.dataDir));
  const clients = started.use(localClients(standIns));
  const queues = await provision(clients);
  const stores = storesOf(clients, queues);
  const checkKey = keyChecker(stores.table, async () => operatorKey);
  // The first check of this key writes its account, which a disk that has filled up since would refuse.
  await checkKey(operatorKey);

  const guard = createGuard({
    ...options.network,
    allowHosts: settings.allowHosts,
    loopbackOnlyIfNamed: settings.loopbackOnlyIfNamed,
    closedPorts: standIns.addresses.map(({ port }) => port),
  });
  const browser = started.adopt(
    createBrowser({ chromium: settings.chromium, guard, livePages: settings.livePages }),
    (own) => own.close(),
  );
  const vision = started.use(createVisionPool(standIns));
  const warmBrowser = () => browser.warm().catch((cause) => Promise.reject(new StartupError(cause.message, { cause })));
  await Promise.all([
    recover(clients, stores, standIns.inFlight("jobs")),
    warm && warmBrowser(),
    warm && vision.warm(),
  ]);

  const { server, origin } = await listen(settings);
  const cores = availableParallelism();
  const browserSlots = Math.min(16, Math.max(4, 2 * cores));
  const browserGate = createGate({ slots: browserSlots, spareSlots: 4, waiting: 32 });
  const visionGate = createGate({ slots: Math.min(4, cores), spareSlots: 1, waiting: 100 });
  const [closing, stopping] = [new AbortController(), new AbortController()];
  const browserWorker = inProcess(workerHandler(browser.work, { put: stores.bucket.put, telemetry }));
  const runtime = {
    ...stores,
    guard,
    telemetry,
    browser: gated(browserGate, onlyWithRoom(disk, browserWorker)),
    livePages: { closer: browserWorker, tries: 1, mayAttach: allowList([...LOOPBACK_HOSTS, ...settings.allowHosts]) },
    vision: gated(visionGate, vision.transport),
    linkKeys: async () => secrets.linkKeys,
    checkKey,
    signupOpen: settings.signupOpen,
    arrival: arrivalAt(settings, origin),
    stopping: stopping.signal,
    requireRoom: disk.requireRoom,
    afterAnswer: options.isTemporary ? afterAnswer(telemetry) : undefined,
  };

  const background = runBackground({ runtime, clients, queues, standIns, disk, stop: closing.signal });
  const underWay = new Set<Promise<unknown>>([background]);
  const serve = getRequestListener(createApp(runtime).fetch, { overrideGlobalObjects: false });
  server.on("request", (request, response) => {
    const serving: Promise<unknown> = serve(request, response).finally(() => underWay.delete(serving));
    underWay.add(serving);
  });
  started.defer(async () => {
    const drain = () => Promise.race([Promise.all(underWay), sleep(DRAIN_MS, undefined, { ref: false })]);
    server.close();
    closing.abort();
    await drain();
    stopping.abort(outcomeUnknown("call"));
    await drain();
    await runtime.afterAnswer?.flush();
    server.closeAllConnections();
  });

  const running = started.move();
  const parts = { runtime, standIns, clients, queues, chromiumPid: () => browser.pid() };
  return { origin, operatorKey, ...parts, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
