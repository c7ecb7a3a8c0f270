// One call to `browser`, with what must happen round it: images resolved, the session held and saved, errors explained.

import { type PageOptions, pageFields } from "../contract/browsing/page-options.ts";
import type { StepResult } from "../contract/browsing/sequence.ts";
import type { Step } from "../contract/browsing/steps.ts";
import { ApiError, ERROR_STATUS, type ErrorCode } from "../contract/errors.ts";
import type { BrowserResult, BrowserTask, Product, StepOutcome } from "../contract/workers/browser-task.ts";
import { resolveImages } from "./image-inputs.ts";
import { documentOf } from "./markdown.ts";
import type { Services } from "./services.ts";
import { hideInScriptResults, withVariables } from "./variables.ts";
import { checkWriteMode } from "./write-mode.ts";

export interface Browsed extends BrowserResult {
  /** The task as it was sent, with its image references resolved. */
  task: BrowserTask;
}

interface Asked extends PageOptions, Pick<BrowserTask, "release" | "only"> {
  /** Its `writes` is to hold for the rest of its session. */
  bindsSession?: boolean;
}

/** `ownSteps` is how many of the steps are the caller's; the rest are how we carry out the route. */
export async function browse(
  request: Asked,
  plan: Omit<BrowserTask, "page">,
  services: Services,
  ownSteps = plan.steps.length,
): Promise<Browsed> {
  const given = Object.entries(request).filter(([name]) => name in pageFields);
  const { markdown, ...page } = Object.fromEntries(given) as PageOptions;
  if (markdown !== undefined) page.html = await documentOf(markdown);
  const resolved = withVariables({ ...(await resolveImages(plan, services, ownSteps)), page });
  await using session = page.session_id ? await services.openSession(page.session_id) : undefined;
  const task = {
    ...resolved,
    release: request.release,
    only: request.only,
    state: session?.state,
    live: session?.live,
  };
  checkWriteMode(task);
  if (request.bindsSession && task.state && !task.state.attachment)
    task.state.writes = page.writes ?? task.state.writes;
  const result = await services.browser(task).catch(async (error: unknown) => {
    if (error instanceof ApiError && error.code === "page_lost") await session?.lose();
    throw error;
  });
  hideInScriptResults(result.outcomes, page.variables);
  const browsed = { ...result, task };

  await afterSteps(browsed, ownSteps, async () => {
    for (const { file } of result.outcomes.flatMap(({ downloads = [] }) => downloads))
      if (file) file.url = services.linkToFile(file.id);
    const fate = result.live && (result.live.hasPage ? "kept" : "unopened");
    if (result.state && (await session?.save(result.state, fate)) === "too_large")
      browsed.warnings.push({
        code: "session_not_saved",
        message: "The page's cookies and storage are over 1 MB, so the session keeps its earlier state.",
      });
    if (result.failure) throw ApiError.from(result.failure);
  });
  return browsed;
}

/** Whatever goes wrong once a step has run, the caller must learn which did. */
export async function afterSteps<T>(browsed: Browsed, ownSteps: number, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const own = browsed.outcomes.slice(0, ownSteps);
    if (own.every(({ status }) => status === "skipped")) throw error;
    // A 503 would be retried, and the steps with it.
    const known =
      error instanceof ApiError && error.code !== "busy"
        ? error
        : new ApiError("internal", "The steps ran, and the service failed after them.");
    throw new ApiError(
      known.code,
      known.message,
      { ...known.details, step_results: stepResults(browsed, own) },
      { cause: error },
    );
  }
}

/** In `/verify` each list numbers its own steps. */
export function stepResults({ task }: Browsed, outcomes: StepOutcome[]): StepResult[] {
  const setupSteps = task.verify?.setupSteps;
  return outcomes.map(({ product: _, secret: __, ...outcome }) => {
    const inSetup = outcome.step_index < (setupSteps ?? 0);
    const place =
      setupSteps === undefined
        ? {}
        : {
            phase: inSetup ? ("setup" as const) : ("steps" as const),
            step_index: outcome.step_index - (inSetup ? 0 : setupSteps),
          };
    return { ...outcome, ...place };
  });
}

/** Runs a route that is one step on one page. That step's failure is the call's. */
export async function browseOnce<Kind extends Product["kind"]>(
  request: Asked,
  step: Step,
  kinds: Kind[],
  services: Services,
  first: Step[] = [],
) {
  const browsed = await browse(request, { steps: [...first, step] }, services, first.length);
  const product = browsed.outcomes.at(-1)?.product;
  if (product && kinds.some((kind) => kind === product.kind))
    return { ...browsed, product: product as Extract<Product, { kind: Kind }> };
  const { code = "internal", error = "The browser gave no result." } =
    browsed.outcomes.findLast(({ status }) => status === "error") ?? {};
  const failure = new ApiError(code in ERROR_STATUS ? (code as ErrorCode) : "selector_not_found", error);
  return afterSteps(browsed, first.length, () => Promise.reject(failure));
}
