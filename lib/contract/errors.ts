import type { StepResult } from "./browsing/sequence.ts";

/** A target page's failure is never a 502, 503 or 504: clients retry those, and would click twice. */
export const ERROR_STATUS = {
  invalid_request: 400,
  invalid_image: 400,
  blocked_address: 400,
  invalid_key: 401,
  quota_exceeded: 402,
  forbidden: 403,
  signup_closed: 403,
  not_found: 404,
  in_progress: 409,
  page_lost: 410,
  too_large: 413,
  navigation_failed: 422,
  timeout: 422,
  selector_not_found: 422,
  stale_ref: 422,
  not_a_page: 422,
  page_crashed: 422,
  idempotency_mismatch: 422,
  cancelled: 422,
  rate_limited: 429,
  internal: 500,
  busy: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface Issue {
  path: string;
  message: string;
}

export interface ErrorDetails {
  hint?: string;
  issues?: Issue[];
  /** Present once any step has run, so that the caller can tell what was clicked. */
  step_results?: StepResult[];
  retryAfterSec?: number;
}

/** An `ApiError` as plain data, for crossing a function boundary or being stored. */
export interface Failure extends ErrorDetails {
  code: ErrorCode;
  error: string;
}

/** The one error whose message is meant for the caller. Anything else is answered as `internal`. */
export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}, options?: ErrorOptions) {
    super(message, options);
    this.name = "ApiError";
    this.code = code;
    this.details = details;
  }

  static from({ code, error, ...details }: Failure): ApiError {
    return new ApiError(code, error, details);
  }

  toFailure(): Failure {
    return { code: this.code, error: this.message, ...this.details };
  }
}

export function invalidRequest(issues: Issue[], hint?: string): ApiError {
  const named = issues.slice(0, 3).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return new ApiError("invalid_request", named.join("; "), { issues: issues.slice(0, 20), ...(hint && { hint }) });
}
