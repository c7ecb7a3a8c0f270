import { Hono } from "hono";
import { OPERATOR_ID } from "../accounts/accounts.ts";
import { endSession, startSession, storageStateOf } from "../calls/sessions.ts";
import { DEVICES } from "../contract/browsing/devices.ts";
import { ApiError } from "../contract/errors.ts";
import { parseRequest } from "../contract/loose.ts";
import { ROUTES, type Route, type RouteName } from "../contract/routes.ts";
import type { Warning } from "../contract/values.ts";
import { cancelJob, listJobs, readJob } from "../jobs/views.ts";
import { listSessions } from "../storage/sessions.ts";
import { readBytes, readJson } from "./body.ts";
import { checkHandlers } from "./check-handlers.ts";
import { type ApiContext, type ApiEnv, type ApiRuntime, authenticate } from "./context.ts";
import type { Handlers } from "./handler.ts";
import { imageHandlers } from "./image-handlers.ts";
import { keyHandlers } from "./key-handlers.ts";
import { reportHandlers } from "./report-handlers.ts";

const HANDLERS: Handlers = {
  ...keyHandlers,
  ...imageHandlers,
  ...reportHandlers,
  ...checkHandlers,
  listDevices: async () => ({ devices: DEVICES }),
  listJobs: ({ runtime, caller, request }) => listJobs(runtime, caller, request.cursor),
  getJob: ({ runtime, caller, id }) => readJob(runtime, caller, id),
  cancelJob: ({ runtime, caller, id }) => cancelJob(runtime, caller, id),
  createSession: ({ runtime, caller, request }) => startSession(runtime, caller, request),
  listSessions: async ({ runtime, caller }) => ({ sessions: await listSessions(runtime.table, caller.account.id) }),
  getSessionState: ({ runtime, caller, id }) => storageStateOf(runtime, caller, id),
  async deleteSession({ runtime, caller, id }) {
    await endSession(runtime, caller, id);
    return { id, deleted: true };
  },
};

/** Refused when the disk is full. An upload is refused where it is metered, and a key can always be ended. */
const STORES_SOMETHING: RouteName[] = ["createKey", "changeKey", "changeOwnKey", "createSession", "pinImage"];

/** Serves `ROUTES`: checks access and reads the request as the table says, then calls the route's handler. */
export function resourceRoutes(runtime: ApiRuntime): Hono<ApiEnv> {
  const routes = new Hono<ApiEnv>();
  for (const [name, route] of Object.entries(ROUTES) as [RouteName, Route][]) {
    const handler = HANDLERS[name] as (call: object) => Promise<object | string>;
    routes.on(route.method, route.path, async (context) => {
      const caller = route.access === "anyone" ? undefined : await authenticate(runtime, context);
      if (route.access === "operator" && caller?.account.id !== OPERATOR_ID)
        throw new ApiError("forbidden", "Only the operator's key may do this.");
      if (STORES_SOMETHING.includes(name)) runtime.requireRoom?.();
      const { request, warnings = [] } = await readRequest(route, context);
      const answer = await handler({ runtime, context, caller, request, id: context.req.param("id") });
      if (route.answer === "bytes") return context.body(answer as Uint8Array<ArrayBuffer>);
      if (typeof answer === "string") return context.text(answer);
      return context.json(warnings.length > 0 ? { ...answer, warnings } : answer, route.status);
    });
  }
  return routes;
}

async function readRequest(route: Route, context: ApiContext): Promise<{ request?: unknown; warnings?: Warning[] }> {
  if (route.request === undefined) return {};
  if (route.request === "bytes") return { request: await readBytes(context) };
  // A form, or a loop over pages, leaves a parameter empty where it has no value for it.
  const given = Object.entries(context.req.query()).filter(([name, value]) => name !== "api_key" && value !== "");
  const query = Object.fromEntries(given);
  return parseRequest(route.request, route.method === "GET" ? query : await readJson(context));
}
