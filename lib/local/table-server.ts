// dynalite, made to outlive a write that fails. Left alone it would throw the error where nothing can catch it.
import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import dynalite from "dynalite";
import stores, { type Store } from "dynalite/db/index.js";
import { StartupError } from "./startup-error.ts";

export interface TableServer extends AsyncDisposable {
  /** Not yet listening. */
  server: Server;
}

interface Database {
  serve: RequestListener;
  /** After one failed write LevelDB's log may be torn, and later writes would be lost. It must be opened afresh. */
  hasFailed(): boolean;
  close(): Promise<void>;
}

/** After a failed write it serves only reads, until `hasRoom` says that opening the database again can work. */
export async function openTableServer(path: string, hasRoom: () => boolean): Promise<TableServer> {
  let database: Promise<Database> = openDatabase(path);
  await database.catch((cause) => {
    throw new StartupError(`The table in ${path} cannot be opened (${causeOf(cause)}).`, { cause });
  });
  const answering = new Set<Promise<unknown>>();

  async function reopened(old: Database | undefined): Promise<Database> {
    await Promise.allSettled(answering);
    await old?.close();
    return openDatabase(path);
  }

  async function usable(): Promise<Database> {
    const seen = database;
    const found = await seen.catch(() => undefined);
    if (seen !== database) return usable();
    if ((!found || found.hasFailed()) && hasRoom()) database = reopened(found);
    return database;
  }

  const server = createServer(async (request, response) => {
    try {
      const { serve } = await usable();
      if (response.destroyed) return;
      const answered: Promise<unknown> = once(response, "close").finally(() => answering.delete(answered));
      answering.add(answered);
      serve(request, response);
    } catch (error) {
      refuse(response, error);
    }
  });

  return {
    server,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await (await database.catch(() => undefined))?.close();
    },
  };
}

async function openDatabase(path: string): Promise<Database> {
  const { serve, store } = createDynalite(path);
  await store.db.open();
  let failure: unknown;
  for (const name of ["put", "del", "batch"] as const) {
    const write = store.db[name];
    store.db[name] = (...given) => {
      const callback = given.pop() as (error?: object) => void;
      const finish = (error: unknown) => {
        failure ??= error ?? undefined;
        callback(error ? asAnswer(error) : undefined);
      };
      if (failure) setImmediate(finish, failure);
      else write(...given, finish);
    };
  }
  return { serve, hasFailed: () => failure !== undefined, close: () => store.lifecycleManager.gracefulClose() };
}

/** dynalite keeps its store to itself, so it is noted as it is made. */
function createDynalite(path: string): { serve: RequestListener; store: Store } {
  const { create } = stores;
  let store: Store | undefined;
  stores.create = (options) => {
    store = create(options);
    return store;
  };
  try {
    const [serve] = dynalite({ path, createTableMs: 0 }).listeners("request") as RequestListener[];
    if (!serve || !store) throw new Error("dynalite's store was not found.");
    return { serve, store };
  } finally {
    stores.create = create;
  }
}

const causeOf = (error: unknown): string => String(error instanceof Error ? (error.cause ?? error) : error);

/** dynalite sends an error of this shape to its client. */
const asAnswer = (error: unknown) => ({
  statusCode: 500,
  body: { __type: "com.amazonaws.dynamodb.v20120810#InternalServerError", message: causeOf(error) },
});

function refuse(response: ServerResponse, error: unknown): void {
  const { statusCode, body } = asAnswer(error);
  response.writeHead(statusCode, { "content-type": "application/x-amz-json-1.0" }).end(JSON.stringify(body));
}
