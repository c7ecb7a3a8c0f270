import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import type { RequestListener, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type buildApp, startFauxqs } from "fauxqs";
import { randomHex } from "../storage/ids.ts";
import { diskSpace, freeBytesIn } from "./disk-space.ts";
import { openTableServer } from "./table-server.ts";

const LOOPBACK = "127.0.0.1";
/** Above any image or answer that the limits allow. fauxqs's own cap is 11 MiB. */
const OBJECT_BYTES = 512 * 1024 * 1024;

/** What an SDK client needs to reach the stand-ins. S3 and SQS share an endpoint. */
export interface Endpoints {
  dynamodb: string;
  s3AndSqs: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
}

export interface StandIns extends Endpoints, AsyncDisposable {
  addresses: AddressInfo[];
  /** The receipts of the messages that a consumer has taken, and not yet finished or given back. */
  inFlight(queue: string): string[];
}

/** DynamoDB (dynalite) and S3 with SQS (fauxqs), in this process, on loopback, with their data in a folder. */
export async function startStandIns(folder: string): Promise<StandIns> {
  await using started = new AsyncDisposableStack();
  const credentials = { accessKeyId: `local${randomHex(16)}`, secretAccessKey: "unused" };

  const objects = join(folder, "objects");
  await dropTornObjects(objects);
  const { fauxqs, server: objectServer } = await startFauxqsOnLoopback(join(folder, "queues"), objects);
  started.defer(() => fauxqs.stop());
  admitOnly(credentials.accessKeyId, objectServer);

  const { hasRoom } = diskSpace(() => freeBytesIn(folder));
  const { server: tableServer } = started.use(await openTableServer(join(folder, "table"), hasRoom));
  admitOnly(credentials.accessKeyId, tableServer);
  await once(tableServer.listen(0, LOOPBACK), "listening");

  const [tableAddress, objectAddress] = [tableServer.address() as AddressInfo, objectServer.address() as AddressInfo];
  const running = started.move();
  return {
    dynamodb: `http://${LOOPBACK}:${tableAddress.port}`,
    s3AndSqs: `http://${LOOPBACK}:${objectAddress.port}`,
    credentials,
    addresses: [tableAddress, objectAddress],
    inFlight: (queue) => fauxqs.inspectQueue(queue)?.messages.inflight.map(({ receiptHandle }) => receiptHandle) ?? [],
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

type Fastify = ReturnType<typeof buildApp>;

/** fauxqs listens on every interface and has no setting for it, so its Fastify is adjusted as Fastify announces it. */
async function startFauxqsOnLoopback(dataDir: string, s3StorageDir: string) {
  let server: Server | undefined;
  const adjust = (message: unknown) => {
    const { fastify } = message as { fastify: Fastify };
    const listen = fastify.listen.bind(fastify);
    Object.assign(fastify, { listen: () => listen({ port: 0, host: LOOPBACK }) });
    fastify.addHook("onRoute", (route) => {
      route.bodyLimit = OBJECT_BYTES;
    });
    server = fastify.server;
  };
  // fauxqs builds its server before it first waits, so no other Fastify can be made in between.
  subscribe("fastify.initialization", adjust);
  const starting = startFauxqs({ port: 0, logger: false, dataDir, s3StorageDir });
  unsubscribe("fastify.initialization", adjust);
  const fauxqs = await starting;
  if (server && (server.address() as AddressInfo).address === LOOPBACK) return { fauxqs, server };
  await fauxqs.stop();
  throw new Error("fauxqs could not be kept on loopback.");
}

/** Neither stand-in checks signatures, and both allow any origin: a web page or another user could read them. */
function admitOnly(accessKeyId: string, server: Server): void {
  const [serve] = server.listeners("request") as RequestListener[];
  server.keepAliveTimeout = 0;
  server.removeAllListeners("request").on("request", (request, response) => {
    if (`${request.headers.authorization} ${request.url}`.includes(accessKeyId)) serve?.(request, response);
    else response.writeHead(403, { connection: "close" }).end();
  });
}

/** fauxqs writes an object's bytes, then its description. A kill in between leaves files that would stop its start. */
async function dropTornObjects(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const files = (await readdir(folder, { recursive: true })).map((name) => join(folder, name));
  const whole = new Set<string>();
  for (const file of files.filter((name) => name.endsWith(".json"))) {
    if ((await stat(file)).size > 0) whole.add(file);
    else await rm(file);
  }
  for (const file of files.filter((name) => name.endsWith(".data")))
    if (!whole.has(file.replace(/\.data$/, ".meta.json"))) await rm(file);
}
