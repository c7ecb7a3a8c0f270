import type { Account } from "../accounts/accounts.ts";
import { ApiError } from "../contract/errors.ts";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import type { Endpoint } from "../egress/addresses.ts";
import type { EgressGuard } from "../egress/guard.ts";
import type { Cancellation } from "../invocation/cancellation.ts";
import type { Transport } from "../invocation/envelope.ts";
import type { Stores } from "../storage/bucket.ts";
import type { Links } from "../storage/links.ts";
import type { AfterAnswer } from "./after-answer.ts";

/** What calls run on. Lambda and one-machine mode each build one, and differ in nothing else. */
export interface Runtime extends Stores {
  guard: EgressGuard;
  browser: Transport;
  vision: Transport;
  /** Absent where no call can find its way back to a page. */
  livePages?: {
    /** Reaches the same worker as `browser`, without waiting for a turn. */
    closer: Transport;
    /** How often a call is sent before its page counts as lost: it may have met another worker. */
    tries: number;
    /** Whether a Chrome at this address may be borrowed. Absent where none may. */
    mayAttach?(endpoint: Endpoint): boolean;
  };
  telemetry: Telemetry;
  linkKeys(): Promise<readonly [string, ...string[]]>;
  /** Calls off the work under way when the server shuts down. */
  stopping?: AbortSignal;
  /** Throws `busy` if there is no space to store new work. Only one machine can run out. */
  requireRoom?(): void;
  /** Only for a service whose data ends with its process. */
  afterAnswer?: AfterAnswer;
}

export interface Caller {
  account: Account;
  links: Links;
  requestId: string;
  /** Aborts when the client hangs up. Absent for work that somebody will come back for. */
  hungUp?: AbortSignal;
  /** Given where the client has a way to say that no further step may run. */
  cancellation?: Cancellation;
}

/** A client that sent an `Idempotency-Key` will ask again, so its call goes on without it. */
export const withIdempotencyKey = (caller: Caller, idempotencyKey: string | undefined): Caller =>
  idempotencyKey ? { ...caller, hungUp: undefined } : caller;

/** How long after its deadline a call may still be writing. Past it, whatever the call held is taken as abandoned. */
export const ABANDONED_AFTER_MS = 15_000;

export function outcomeUnknown(what: "call" | "job"): ApiError {
  const hint = "Some of its steps may have run, so it is not run again. Check the site before you repeat it.";
  return new ApiError("internal", `The ${what} was interrupted after it began: outcome unknown.`, { hint });
}

/** Any error as the caller may see it. What is not meant for the caller goes to the log. */
export function toApiError(error: unknown, telemetry: Telemetry, requestId: string): ApiError {
  if (error instanceof ApiError && (error.code !== "internal" || !error.cause)) return error;
  telemetry.fault("A call failed", error instanceof ApiError ? error.cause : error, { requestId });
  if (error instanceof ApiError) return new ApiError(error.code, error.message, error.details);
  return new ApiError("internal", "The service failed.", { hint: "Its log has the cause, under this requestId." });
}
