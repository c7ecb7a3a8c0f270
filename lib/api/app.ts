import { Hono, type MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { routePath } from "hono/route";
import { toApiError } from "../calls/runtime.ts";
import { ApiError, ERROR_STATUS } from "../contract/errors.ts";
import { OPERATIONS } from "../contract/operations.ts";
import { randomHex } from "../storage/ids.ts";
import { demoRoutes } from "../web/demo.ts";
import type { ApiContext, ApiEnv, ApiRuntime } from "./context.ts";
import { interfaceRoutes } from "./interface-routes.ts";
import { linkRoutes } from "./link-routes.ts";
import { operationRoutes } from "./operation-routes.ts";
import { resourceRoutes } from "./resource-routes.ts";

const BASE_PATH = "/api/v1";

export function createApp(runtime: ApiRuntime): Hono<ApiEnv> {
  return new Hono<ApiEnv>({ strict: false })
    .use(observe(runtime))
    .use(cors({ exposeHeaders: ["*"], maxAge: 7200 }))
    .get("/healthz", (context) => context.json({ status: "ok" }))
    .route(BASE_PATH, operationRoutes(runtime))
    .route(BASE_PATH, resourceRoutes(runtime))
    .route("/", linkRoutes(runtime))
    .route("/", demoRoutes())
    .route("/", interfaceRoutes(runtime))
    .notFound((context) => answerWith(context, noSuchRoute(context.req.path)))
    .onError((error, context) => answerWith(context, toApiError(error, runtime.telemetry, context.get("requestId"))));
}

function observe({ telemetry, afterAnswer }: ApiRuntime): MiddlewareHandler<ApiEnv> {
  return async (context, next) => {
    const startedAt = Date.now();
    const requestId = `req_${randomHex(10)}`;
    context.set("requestId", requestId);
    context.header("X-Request-Id", requestId);
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Referrer-Policy", "no-referrer");
    context.header("Cache-Control", "no-store");
    await afterAnswer?.flush();
    await next();
    const { accountId, code } = context.var;
    // The route's pattern, because a path can be a signed link.
    const route = `${context.req.method} ${routePath(context)}`;
    const { status } = context.res;
    telemetry.record("request", { requestId, accountId, route, status, code, durationMs: Date.now() - startedAt });
  };
}

function answerWith(context: ApiContext, error: ApiError): Response {
  const { retryAfterSec = 1, ...failure } = error.toFailure();
  context.set("code", error.code);
  if (error.details.retryAfterSec !== undefined || error.code === "rate_limited" || error.code === "busy")
    context.header("Retry-After", String(retryAfterSec));
  return context.json({ ...failure, requestId: context.get("requestId") }, ERROR_STATUS[error.code]);
}

function noSuchRoute(path: string): ApiError {
  const meant = Object.keys(OPERATIONS).find((name) => path.replaceAll("_", "-").endsWith(`/${name}`));
  const hint = meant ? `Use POST ${BASE_PATH}/${meant}.` : `The API is under ${BASE_PATH}.`;
  return new ApiError("not_found", "There is no such route.", { hint });
}
