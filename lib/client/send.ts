import { AfterimageError, type ClientFailure } from "./errors.ts";

export interface Connection {
  /** Where the service is, such as `http://127.0.0.1:3000`. */
  baseUrl: string;
  key?: string;
  /** How often a call is sent again, where that is safe. 3 unless given. */
  retries?: number;
  /** Told of each pause before a call is sent again. */
  onRetry?(error: AfterimageError, waitMs: number): void;
  fetch?: typeof fetch;
}

export interface Outgoing {
  method: string;
  /** Under `/api/v1`. */
  path: string;
  body?: object | Uint8Array;
  wantsBytes?: boolean;
  wantsText?: boolean;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** Longer than any call may last: the service's own deadline comes first, with a better message. */
const ANSWER_MS = 100_000;
const LONGEST_PAUSE_MS = 61_000;

export const serviceUrl = (baseUrl: string): string => baseUrl.trim().replace(/(?:\/api\/v1|\/mcp)?\/*$/, "");

/** Sends a call, and sends it again only if it was refused before it began, or if a repeat cannot act twice. */
export async function send<Answer>(connection: Connection, call: Outgoing): Promise<Answer> {
  const { retries = 3, onRetry } = connection;
  const repeatable = call.method === "GET" || call.idempotencyKey !== undefined;
  const giveUpAt = Date.now() + ANSWER_MS;
  let used = 0;
  let answerLost = false;
  for (;;) {
    try {
      return await attempt<Answer>(connection, call);
    } catch (error) {
      if (!(error instanceof AfterimageError) || error.details.step_results) throw error;
      const { code, details } = error;
      answerLost ||= code === "no_answer";
      // Our own first attempt is still running. Waiting for its answer is not another try.
      const waiting = code === "in_progress" && answerLost && repeatable && Date.now() < giveUpAt;
      const safe = code === "rate_limited" || code === "busy" || (code === "no_answer" && repeatable);
      const backOffMs = Math.min(8000, 250 * 2 ** used) * (1 + Math.random());
      const waitMs = details.retryAfterSec === undefined ? backOffMs : details.retryAfterSec * 1000;
      if (!waiting && !(safe && used++ < retries && waitMs <= LONGEST_PAUSE_MS)) throw error;
      onRetry?.(error, waitMs);
      await pause(waitMs, call.signal);
    }
  }
}

async function attempt<Answer>({ baseUrl, key, fetch: own }: Connection, call: Outgoing): Promise<Answer> {
  const { method, path, body, idempotencyKey, signal } = call;
  const isBytes = body instanceof Uint8Array;
  const headers = new Headers(body && { "content-type": isBytes ? "application/octet-stream" : "application/json" });
  if (key) headers.set("x-api-key", checkedKey(key));
  if (idempotencyKey) headers.set("idempotency-key", idempotencyKey);
  const url = new URL(`${serviceUrl(baseUrl)}/api/v1${path}`);
  const init: RequestInit = {
    method,
    headers,
    body: isBytes ? (body as Uint8Array<ArrayBuffer>) : body && JSON.stringify(body),
    // A redirect would carry the key to wherever it leads.
    redirect: "manual",
    signal: AbortSignal.any([AbortSignal.timeout(ANSWER_MS), ...(signal ? [signal] : [])]),
  };
  let response: Response | undefined;
  let json: Partial<ClientFailure> | null;
  try {
    response = await (own ?? fetch)(url, init);
    if (response.ok && call.wantsBytes) return new Uint8Array(await response.arrayBuffer()) as Answer;
    if (response.ok && call.wantsText) return (await response.text()) as Answer;
    json = await response.json();
  } catch (cause) {
    signal?.throwIfAborted();
    throw noAnswer(url, call, response, cause);
  }
  if (response.ok) return json as Answer;
  if (!json?.code || !json.error) throw noAnswer(url, call, response);
  const retryAfterSec = Number(response.headers.get("retry-after") ?? Number.NaN);
  const said = { ...(json as ClientFailure), status: response.status, idempotencyKey };
  throw new AfterimageError(Number.isNaN(retryAfterSec) ? said : { ...said, retryAfterSec });
}

/** `Headers` would refuse such a key too, and quote it in the error. */
export function checkedKey(key: string): string {
  if (/^[ -~]*$/.test(key.trim())) return key.trim();
  throw new AfterimageError({ code: "invalid_key", error: "The key has a line break or a character outside ASCII." });
}

/** The connection failed, or something in front of the service answered in its place. */
function noAnswer(url: URL, { idempotencyKey }: Outgoing, response?: Response, cause?: unknown): AfterimageError {
  const reason = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
  const what = response ? `HTTP ${response.status}, without the service's JSON` : (reason as Error).message;
  const hint = "Check the service's address. If the call got there, its steps may have run.";
  const error = `No answer from Afterimage at ${url.origin} (${what || "the connection failed"}).`;
  return new AfterimageError({ code: "no_answer", error, hint, status: response?.status, idempotencyKey }, { cause });
}

export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
