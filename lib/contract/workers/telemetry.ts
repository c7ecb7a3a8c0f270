/** Ids and numbers only. A body, a URL or a query string can hold a password, and is never logged. */
export type Facts = Record<string, string | number | undefined>;

export interface Telemetry {
  /** One finished piece of work: a request, an invocation, a job or a delivery. */
  record(event: "request" | "invocation" | "job" | "delivery", facts: Facts & { durationMs: number }): void;
  /** A fault of the service's own, which the caller sees as `internal` or not at all. */
  fault(message: string, error: unknown, facts?: Facts): void;
}
