import type { StepResult } from "../contract/browsing/sequence.ts";
import type { ErrorCode, Issue } from "../contract/errors.ts";

/** The service's codes, and three of the client's own. */
export type ClientErrorCode = ErrorCode | "no_answer" | "job_cancelled" | "invalid_signature";

export interface ClientFailure {
  code: ClientErrorCode;
  error: string;
  status?: number;
  hint?: string;
  issues?: Issue[];
  step_results?: StepResult[];
  requestId?: string;
  retryAfterSec?: number;
  /** Sending the same request with this key gets the first answer, and does not act again. */
  idempotencyKey?: string;
}

export class AfterimageError extends Error {
  override readonly name = "AfterimageError";
  readonly code: ClientErrorCode;
  readonly details: Omit<ClientFailure, "code" | "error">;

  constructor({ code, error, ...details }: ClientFailure, options?: ErrorOptions) {
    super(error, options);
    this.code = code;
    this.details = details;
  }

  /** The error as the API writes one. */
  toJSON(): ClientFailure {
    return { code: this.code, error: this.message, ...this.details };
  }
}
