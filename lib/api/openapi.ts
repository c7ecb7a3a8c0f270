import { z } from "zod";
import { pageMetadata } from "../contract/browsing/capture.ts";
import { region } from "../contract/browsing/diff.ts";
import { expectation } from "../contract/browsing/expectations.ts";
import { dialog, pageElement } from "../contract/browsing/inspect.ts";
import { stepResult } from "../contract/browsing/sequence.ts";
import { step } from "../contract/browsing/steps.ts";
import { ERROR_STATUS, type ErrorCode } from "../contract/errors.ts";
import { type Example, operationExamples, ROUTE_EXAMPLES } from "../contract/examples.ts";
import { OPERATIONS, type OperationName } from "../contract/operations.ts";
import { acceptedJob, webhookEvent } from "../contract/resources/jobs.ts";
import { ROUTES, type Route, type RouteName } from "../contract/routes.ts";
import { box, imageReference, warning } from "../contract/values.ts";
import { VERSION } from "../contract/version.ts";

const errorAnswer = z.object({
  error: z.string().describe("What happened."),
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  hint: z.string().optional().describe("What to do about it."),
  issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  step_results: z.array(stepResult).optional().describe("Present once any step has run."),
  requestId: z.string(),
});

/** Schemas that get a name of their own, so that a generated client has one type for each. */
const SHARED = {
  step,
  expectation,
  stepResult,
  imageReference,
  box,
  region,
  warning,
  dialog,
  pageElement,
  pageMetadata,
};

const BYTES: Partial<Record<OperationName, string[]>> = {
  screenshot: ["image/png", "image/jpeg", "image/webp"],
  pdf: ["application/pdf"],
};

const count = (description: string) => ({ description, schema: { type: "integer" } });
const USAGE_HEADERS = {
  "X-Usage-Current": count("Calls this month."),
  "X-Usage-Limit": count("Calls allowed in a month."),
  "X-RateLimit-Limit": count("Calls allowed in a minute."),
  "X-RateLimit-Remaining": count("Calls left in this minute."),
};

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A repeat with the same key gets the first answer, for 24 hours, at no charge.",
  schema: { type: "string", maxLength: 255 },
};

const pascalCase = (name: string) => name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase());
const camelCase = (name: string) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
const bytesOf = (types: string[] = []) => Object.fromEntries(types.map((type) => [type, {}]));

/** Gives a schema's JSON content, and files the schema under a name unless it has one. */
type Content = (name: string, schema: z.ZodType, examples?: Record<string, Example>) => object;

/** The OpenAPI 3.1 description of the service at `base`. */
export function openApiDocument(base: string): object {
  const named = z.registry<{ id: string }>();
  const content: Content = (name, schema, examples) => {
    if (!named.has(schema)) named.add(schema, { id: pascalCase(name) });
    return { "application/json": { schema: { $ref: `#/components/schemas/${named.get(schema)?.id}` }, examples } };
  };
  for (const [name, schema] of Object.entries(SHARED)) content(name, schema);

  const paths: Record<string, Record<string, object>> = {};
  for (const name of Object.keys(OPERATIONS) as OperationName[])
    paths[`/api/v1/${name}`] = { post: describeOperation(name, base, content) };
  for (const [name, route] of Object.entries(ROUTES) as [RouteName, Route][]) {
    const path = `/api/v1${route.path.replace(":id", "{id}")}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(name, route, content) };
  }
  const jobEnded = {
    operationId: "jobEnded",
    summary: "A job has ended",
    description: "Sent to a job's webhookUrl, and signed as Standard Webhooks says with the key's webhookSecret.",
    security: [],
    requestBody: { required: true, content: content("webhookEvent", webhookEvent) },
    responses: { "2XX": { description: "Received. Anything else is retried." } },
  };
  const responses = errorResponses(content);

  return {
    openapi: "3.1.0",
    info: {
      title: "Afterimage",
      version: VERSION,
      summary: "Tells an AI agent whether its browser action worked.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: base }],
    security: [{ apiKey: [] }, { bearer: [] }],
    paths,
    webhooks: { jobEnded: { post: jobEnded } },
    components: {
      securitySchemes: {
        apiKey: { type: "apiKey", in: "header", name: "x-api-key" },
        bearer: { type: "http", scheme: "bearer" },
      },
      responses,
      schemas: schemasOf(named),
    },
  };
}

function describeOperation(name: OperationName, base: string, content: Content): object {
  const { summary, request, answer } = OPERATIONS[name];
  const accepted = { description: "Queued as a job.", content: content("acceptedJob", acceptedJob) };
  return {
    operationId: camelCase(name),
    tags: ["pages"],
    summary,
    parameters: [IDEMPOTENCY_KEY],
    requestBody: { required: true, content: content(`${name}Request`, request, operationExamples(base)[name]) },
    responses: {
      200: {
        description: name in BYTES ? "The file's bytes, or with response_type json, JSON." : "The answer.",
        headers: USAGE_HEADERS,
        content: { ...bytesOf(BYTES[name]), ...content(`${name}Answer`, answer) },
      },
      ...("async" in request.shape && { 202: accepted }),
      ...ERROR_RESPONSES,
    },
  };
}

function describeRoute(name: RouteName, route: Route, content: Content): object {
  const { method, path, summary, access, request, answer, status = 200 } = route;
  const query = method === "GET" && request instanceof z.ZodObject ? z.toJSONSchema(request).properties : undefined;
  const body = (schema: z.ZodType | "bytes") =>
    schema === "bytes"
      ? { required: true, content: bytesOf(["application/octet-stream"]) }
      : { content: content(`${name}Request`, schema, ROUTE_EXAMPLES[name]) };
  return {
    operationId: name,
    tags: [path.split("/")[1]],
    summary,
    ...(access === "operator" && { description: "Needs the operator's key." }),
    ...(access === "anyone" && { security: [{}, { apiKey: [] }, { bearer: [] }] }),
    parameters: [
      ...(path.includes(":id") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : []),
      ...Object.entries(query ?? {}).map(([field, schema]) => ({ name: field, in: "query", schema })),
      ...(request === "bytes" ? [IDEMPOTENCY_KEY] : []),
    ],
    requestBody: request && !query ? body(request) : undefined,
    responses: {
      [status]: {
        description: "The answer.",
        content: answer === "bytes" ? bytesOf(["image/*"]) : content(`${name}Answer`, answer),
      },
      ...ERROR_RESPONSES,
    },
  };
}

const ERROR_RESPONSES = {
  "4XX": { $ref: "#/components/responses/Error" },
  "5XX": { $ref: "#/components/responses/Error" },
};

function errorResponses(content: Content): object {
  const codes = Object.entries(ERROR_STATUS).map(([code, status]) => `${status} ${code}`);
  const value = { code: "invalid_request", error: "url: give url, html or session_id", requestId: "req_5f0c…" };
  return {
    Error: {
      description: `One of: ${codes.join(", ")}.`,
      headers: { "Retry-After": count("With rate_limited and busy: the seconds to wait.") },
      content: content("errorAnswer", errorAnswer, { invalid: { summary: "A request with no page", value } }),
    },
  };
}

/** Read as input: a field with a default may be left out, and an answer may gain fields. */
function schemasOf(named: z.core.$ZodRegistry<{ id: string }>): object {
  const { schemas } = z.toJSONSchema(named, { io: "input", uri: (id) => `#/components/schemas/${id}` });
  return Object.fromEntries(Object.entries(schemas).map(([name, { $id: _, $schema: __, ...rest }]) => [name, rest]));
}
