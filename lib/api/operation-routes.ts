import { Hono } from "hono";
import { vetted } from "../calls/metered.ts";
import type { PdfAnswer, ScreenshotAnswer } from "../contract/browsing/capture.ts";
import { OPERATIONS, type OperationName } from "../contract/operations.ts";
import { idempotencyKeyOf, readJson } from "./body.ts";
import { type ApiContext, type ApiEnv, type ApiRuntime, authenticate } from "./context.ts";
import { perform } from "./perform.ts";
import { withUsageHeaders } from "./usage-headers.ts";

export function operationRoutes(runtime: ApiRuntime): Hono<ApiEnv> {
  const routes = new Hono<ApiEnv>();
  for (const name of Object.keys(OPERATIONS) as OperationName[]) {
    routes.post(`/${name}`, async (context) => {
      const caller = await authenticate(runtime, context);
      const { request, answer } = await withUsageHeaders(runtime, context, caller, async () => {
        const read = async () => ({ input: await readJson(context), idempotencyKey: idempotencyKeyOf(context) });
        const { input, idempotencyKey } = await vetted(runtime, caller, read);
        return perform(runtime, caller, name, input, { idempotencyKey });
      });
      if ("job_id" in answer) return context.json(answer, 202, { Location: answer.status_url });
      const wantsBytes =
        "response_type" in request && request.response_type === "binary" && !("tiles" in request && request.tiles);
      return wantsBytes && "data" in answer ? asBytes(context, answer) : context.json(answer as object);
    });
  }
  return routes;
}

function asBytes(context: ApiContext, answer: PdfAnswer | ScreenshotAnswer): Response {
  const codes = new Set(answer.warnings.map(({ code }) => code.replace(/\W/g, "")));
  if ("image" in answer) context.header("X-Image-Id", answer.image.id);
  if (codes.size > 0) context.header("X-Warnings", [...codes].join(","));
  if (answer.httpStatusCode !== undefined) context.header("X-Page-Status", String(answer.httpStatusCode));
  return context.body(Buffer.from(answer.data, "base64"), 200, { "Content-Type": answer.content_type });
}
