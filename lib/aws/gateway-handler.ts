import type { APIGatewayProxyEvent, StreamifyHandler } from "aws-lambda";
import { Hono } from "hono";
import { streamHandle } from "hono/aws-lambda";
import { createApp } from "../api/app.ts";
import type { ApiRuntime } from "../api/context.ts";

type GatewayHandler = StreamifyHandler<APIGatewayProxyEvent>;

export function gatewayHandler(runtime: ApiRuntime): GatewayHandler {
  const app = createApp(runtime);
  const front = new Hono().all("*", async ({ req, env }) => withFirstWrite(await app.fetch(req.raw, env)));
  const serve = streamHandle(front) as unknown as GatewayHandler;
  // The gateway passes on the body of a GET, which some clients send. Hono's adapter would fail on it, with no status.
  return awslambda.streamifyResponse((event: APIGatewayProxyEvent, stream, context) =>
    serve(["GET", "HEAD"].includes(event.httpMethod) ? { ...event, body: null } : event, stream, context),
  );
}

/**
 * Lambda sends the status and headers with the first write. Hono's adapter writes once for an answer with no body, but
 * never for a body with no chunks, so every body begins with an empty one.
 */
function withFirstWrite(answer: Response): Response {
  if (!answer.body) return answer;
  const emptyChunkFirst = new TransformStream({ start: (controller) => controller.enqueue(new Uint8Array()) });
  return new Response(answer.body.pipeThrough(emptyChunkFirst), answer);
}
