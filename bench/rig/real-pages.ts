import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";

export interface RealPages extends Disposable {
  origin: string;
}

const PACKAGES = join(import.meta.dirname, "../../node_modules");

/** Serves the apps in a folder on loopback, beside a benchmark's own routes. */
export async function serveRealPages(own: Hono = new Hono(), root = PACKAGES): Promise<RealPages> {
  const pages = new Hono()
    .use(async (context, next) => {
      // The pages link to web fonts and social buttons, and nothing here may leave this machine.
      context.header("content-security-policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:");
      await next();
    })
    .route("/", own)
    .use(serveStatic({ root }));
  const server = serve({ fetch: pages.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false }) as Server;
  await once(server, "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
