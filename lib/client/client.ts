import type { AnswerOf, InputOf, OperationName } from "../contract/operations.ts";
import type { AcceptedJob, JobAnswer, JobType } from "../contract/resources/jobs.ts";
import type { ROUTES, RouteAnswer, RouteName, RouteRequest } from "../contract/routes.ts";
import { AfterimageError } from "./errors.ts";
import { type Connection, pause, send } from "./send.ts";

export interface WaitOptions {
  signal?: AbortSignal;
  /** Called each time a job is read. */
  onProgress?(job: JobAnswer): void;
}

export interface CallOptions extends WaitOptions {
  /** Made afresh for each call unless given. Give one to be safe across a restart of your own program. */
  idempotencyKey?: string;
}

type CamelCase<Name> = Name extends `${infer Head}-${infer Rest}` ? `${Head}${Capitalize<CamelCase<Rest>>}` : Name;
type Operation<Name extends OperationName> = (request: InputOf<Name>, options?: CallOptions) => Promise<AnswerOf<Name>>;
type Routes = typeof ROUTES;
type RouteMethod<Name extends RouteName> = (
  ...given: [
    ...(Routes[Name]["path"] extends `${string}:id${string}` ? [id: string] : []),
    ...(RouteRequest<Name> extends undefined ? [] : [request?: RouteRequest<Name>]),
  ]
) => Promise<RouteAnswer<Name>>;

type RouteMethods = { [Name in Exclude<RouteName, "uploadImage">]: RouteMethod<Name> };

/** One method for each route, named as in the OpenAPI document. */
export type Client = { [Name in OperationName as CamelCase<Name>]: Operation<Name> } & RouteMethods & {
    uploadImage(bytes: Uint8Array, options?: CallOptions): Promise<RouteAnswer<"uploadImage">>;
    /** Queues a job, and answers at once. */
    startJob<Type extends JobType>(type: Type, request: InputOf<Type>, options?: CallOptions): Promise<AcceptedJob>;
    /** A job's output once it has one. Throws if the job failed or was cancelled. */
    waitForJob<Type extends JobType = JobType>(id: string, options?: WaitOptions): Promise<AnswerOf<Type>>;
  };

/** Importing the contract's own table would bring in zod, so this is a copy that the compiler holds to it. */
const PATHS: { [Name in keyof RouteMethods]: `${Routes[Name]["method"]} ${Routes[Name]["path"]}` } = {
  getUsage: "GET /usage",
  listDevices: "GET /devices",
  createKey: "POST /keys",
  getCurrentKey: "GET /keys/current",
  changeOwnKey: "PATCH /keys/current",
  rotateKey: "POST /keys/rotate",
  revokeOwnKey: "DELETE /keys/current",
  listKeys: "GET /keys",
  changeKey: "PATCH /keys/:id",
  revokeKey: "DELETE /keys/:id",
  listPins: "GET /images",
  getImage: "GET /images/:id",
  deleteImage: "DELETE /images/:id",
  pinImage: "POST /images/:id/pin",
  unpinImage: "DELETE /images/:id/pin",
  listReports: "GET /reports",
  getReport: "GET /reports/:id",
  deleteReport: "DELETE /reports/:id",
  listJobs: "GET /jobs",
  getJob: "GET /jobs/:id",
  cancelJob: "DELETE /jobs/:id",
  createSession: "POST /sessions",
  listSessions: "GET /sessions",
  getSessionState: "GET /sessions/:id/state",
  getCheck: "GET /sessions/:id/check",
  deleteSession: "DELETE /sessions/:id",
};

export function createClient(connection: Connection): Client {
  const metered = <Answer>(path: string, body: object, { idempotencyKey, signal }: CallOptions = {}) =>
    send<Answer>(connection, { method: "POST", path, body, signal, idempotencyKey: idempotencyKey || randomKey() });

  const operation =
    <Name extends OperationName>(name: Name, fixed?: object): Operation<Name> =>
    async (request, options) => {
      const answer = await metered<AnswerOf<Name> | AcceptedJob>(`/${name}`, { ...request, ...fixed }, options);
      return ("job_id" in answer ? await waitForJob(connection, answer.job_id, options) : answer) as AnswerOf<Name>;
    };

  const routes = Object.entries(PATHS).map(([name, route]) => [name, routeMethod(connection, route)]);
  return {
    ...(Object.fromEntries(routes) as RouteMethods),
    verify: operation("verify"),
    open: operation("open"),
    act: operation("act"),
    observe: operation("observe"),
    screenshot: operation("screenshot", { response_type: "json" }),
    pdf: operation("pdf", { response_type: "json" }),
    inspect: operation("inspect"),
    sequence: operation("sequence"),
    diff: operation("diff"),
    waitForChange: operation("wait-for-change"),
    findText: operation("find-text"),
    log: operation("log"),
    sweep: operation("sweep"),
    audit: operation("audit"),
    uploadImage: (bytes, options) => metered("/images", bytes, options),
    startJob: (type, request, options) => metered(`/${type}`, { ...request, async: true }, options),
    waitForJob: (id, options) => waitForJob(connection, id, options),
  };
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

function routeMethod(connection: Connection, route: string): (...given: unknown[]) => Promise<unknown> {
  const [method = "", pattern = ""] = route.split(" ");
  return (...given) => {
    const path = pattern.replace(":id", () => encodeURIComponent(String(given.shift())));
    const request = given[0] as Record<string, string | undefined> | undefined;
    if (method !== "GET") return send(connection, { method, path, body: request });
    const query = new URLSearchParams(Object.entries(request ?? {}).filter(([, value]) => value) as string[][]);
    const wantsText = route === PATHS.getCheck && (request?.format ?? "json") !== "json";
    return send(connection, { method, path: `${path}?${query}`, wantsText, wantsBytes: route === PATHS.getImage });
  };
}

async function waitForJob<Output>(connection: Connection, id: string, options: WaitOptions = {}): Promise<Output> {
  const { signal, onProgress } = options;
  for (let waitMs = 100; ; waitMs = Math.min(1000, 1.5 * waitMs)) {
    const job = await send<JobAnswer>(connection, { method: "GET", path: `/jobs/${encodeURIComponent(id)}`, signal });
    onProgress?.(job);
    const { status, code = "internal", error = `The job ${id} failed.`, hint, step_results } = job;
    if (status === "completed") return job.output as Output;
    if (status === "failed") throw new AfterimageError({ code, error, hint, step_results });
    if (status === "cancelled") throw new AfterimageError({ code: "job_cancelled", error: `${id} was cancelled.` });
    await pause(waitMs, signal);
  }
}
