import { Logger } from "@aws-lambda-powertools/logger";
import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import type { FunctionName } from "./environment.ts";

/** Metrics have the one dimension `service`, which is the function's name here. */
export const METRICS = { namespace: "Afterimage", duration: "Duration", faults: "Faults", busy: "Busy" } as const;

export function lambdaTelemetry(serviceName: FunctionName): Telemetry {
  const logger = new Logger({ serviceName });
  const metrics = new Metrics({ namespace: METRICS.namespace, serviceName });
  return {
    record(event, facts) {
      logger.info(event, facts);
      metrics.addMetric(METRICS.duration, MetricUnit.Milliseconds, facts.durationMs);
      if (facts.code === "busy") metrics.addMetric(METRICS.busy, MetricUnit.Count, 1);
      metrics.publishStoredMetrics();
    },
    fault(message, error, facts) {
      logger.error(message, { ...facts, error: error instanceof Error ? error.stack : String(error) });
      metrics.addMetric(METRICS.faults, MetricUnit.Count, 1).publishStoredMetrics();
    },
  };
}
