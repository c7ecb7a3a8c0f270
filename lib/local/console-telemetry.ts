import type { Telemetry } from "../contract/workers/telemetry.ts";

/** One line of JSON each, on standard error: standard output belongs to the command. */
export function consoleTelemetry(logRequests: boolean): Telemetry {
  const write = (line: object) => console.error(JSON.stringify({ time: new Date().toISOString(), ...line }));
  return {
    record(event, facts) {
      if (logRequests) write({ level: "info", message: event, ...facts });
    },
    fault(message, error, facts) {
      write({ level: "error", message, ...facts, error: error instanceof Error ? error.stack : String(error) });
    },
  };
}
