import type { Expectation } from "../contract/browsing/expectations.ts";
import type { Step } from "../contract/browsing/steps.ts";
import { invalidRequest } from "../contract/errors.ts";
import type { BrowserTask } from "../contract/workers/browser-task.ts";
import type { ImageSource } from "../contract/workers/work.ts";
import type { Services } from "./services.ts";

type Plan = Omit<BrowserTask, "page">;

/** No id, URL or base64 image is this short or has a space in it. */
const looksLikeName = (reference: string): boolean =>
  reference.length <= 30 && !/^(?:img_|https?:|data:)/.test(reference);

/**
 * Fetches or finds every image that steps and expectations refer to, before any step runs, and gives each a short key.
 * The name of an earlier screenshot stays as it is.
 */
export async function resolveImages(plan: Plan, { images: store }: Services, ownSteps: number): Promise<Plan> {
  const images: Record<string, ImageSource> = {};
  const names = new Set<string>();
  const setupSteps = plan.verify?.setupSteps ?? 0;

  async function keyFor(reference: string, path: string): Promise<string> {
    if (names.has(reference)) return reference;
    if (looksLikeName(reference) && path.includes("steps["))
      throw invalidRequest([
        {
          path,
          message: `no earlier screenshot is named ${reference}${names.size > 0 ? ` (there are: ${[...names].join(", ")})` : ""}`,
        },
      ]);
    images[path] = await store.resolve(reference, path);
    return path;
  }
  const inExpectations = (expect: Expectation[], path: string) =>
    Array.fromAsync(expect, async (each, index) =>
      each.type === "looksLike"
        ? { ...each, baseline: await keyFor(each.baseline, `${path}expect[${index}].baseline`) }
        : each,
    );

  async function inStep(step: Step, index: number): Promise<Step> {
    const path = index >= ownSteps ? "" : index < setupSteps ? `setup[${index}].` : `steps[${index - setupSteps}].`;
    if (step.action === "screenshot" && step.name) names.add(step.name);
    if (step.action === "screen_diff")
      return { ...step, a: await keyFor(step.a, `${path}a`), b: await keyFor(step.b, `${path}b`) };
    if (step.action === "find_text" && step.input) return { ...step, input: await keyFor(step.input, `${path}input`) };
    if (step.action === "wait_for_change" && step.since)
      return { ...step, since: await keyFor(step.since, `${path}since`) };
    return step.action === "expect" ? { ...step, expect: await inExpectations(step.expect, path) } : step;
  }

  const steps = await Array.fromAsync(plan.steps, inStep);
  const verify = plan.verify && { ...plan.verify, expect: await inExpectations(plan.verify.expect, "") };
  return { ...plan, steps, verify, images };
}
