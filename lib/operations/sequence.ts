import type { SequenceAnswer, SequenceRequest } from "../contract/browsing/sequence.ts";
import { afterSteps, browse } from "./browse.ts";
import { completeSteps, imageOutput, withinInlineLimit } from "./products.ts";
import type { Services } from "./services.ts";

export async function sequence(request: SequenceRequest, services: Services): Promise<SequenceAnswer> {
  const startedAt = Date.now();
  const { steps, record, observeAfterEachStep } = request;
  const browsed = await browse(request, { steps, record, observeAfterEachStep, screenshotOnFailure: true }, services);
  const stoppedAt = browsed.outcomes.findLastIndex(({ status }) => status === "error");
  const { outputs, step_results } = await afterSteps(browsed, steps.length, () => completeSteps(browsed, services));
  if (browsed.failureScreenshot)
    outputs.push(imageOutput("screenshot", "failure", stoppedAt, browsed.failureScreenshot, services));
  return {
    outputs: withinInlineLimit(outputs, browsed),
    step_results,
    recording: browsed.recording && services.images.reference(browsed.recording),
    steps_completed: step_results.filter(({ status }) => status === "ok").length,
    total_steps: steps.length,
    total_duration_ms: Date.now() - startedAt,
    usage: { outputs_charged: 1, remaining: services.remainingCalls },
    warnings: browsed.warnings,
  };
}
