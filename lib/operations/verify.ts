import { OUTLINE_TOKENS } from "../contract/browsing/observe.ts";
import { type Case, recheckExpectations, type VerifyAnswer, type VerifyRequest } from "../contract/browsing/verify.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Report } from "../contract/resources/reports.ts";
import type { StoredImage } from "../contract/workers/work.ts";
import { ambientBoxes } from "../evidence/places.ts";
import { hideSecrets } from "../secrets/hide.ts";
import { withNewTabs } from "../verdict/explain/new-tabs.ts";
import { questionFor } from "../verdict/explain/question.ts";
import { clipped } from "../verdict/explain/wording.ts";
import { evidenceFromImages } from "../verdict/from-images.ts";
import { judge } from "../verdict/judge.ts";
import { afterSteps, type Browsed, browse } from "./browse.ts";
import { completeSteps, sourceOf } from "./products.ts";
import type { Services } from "./services.ts";
import { storyOf } from "./story.ts";

const THRESHOLD = 0.1;

interface Findings extends Pick<VerifyAnswer, "step_results" | "warnings" | "elements"> {
  judged: Case;
  images?: Record<keyof VerifyAnswer["images"], StoredImage>;
  likenessImages: { index: number; image: StoredImage }[];
  recheckImage?: StoredImage;
  recording?: StoredImage;
}

type Answer = Omit<VerifyAnswer, "images"> & Partial<Pick<VerifyAnswer, "images">>;

export async function verify(request: VerifyRequest, services: Services): Promise<VerifyAnswer> {
  const startedAt = Date.now();
  const { before, after } = request;
  if (before && after)
    return withImages(await answer(request, await judgeImages(request, before, after, services), startedAt, services));
  return withImages(await judgePage(request, await browseToVerify(request, services), startedAt, services));
}

/** Only /act goes without. */
export function withImages({ images, ...rest }: Answer): VerifyAnswer {
  if (!images) throw new ApiError("internal", "The browser gave no screenshots.");
  return { ...rest, images };
}

export function browseToVerify(
  request: VerifyRequest,
  services: Services,
  skipsScreenshots?: boolean,
): Promise<Browsed> {
  const { setup, expect, timeoutSec, mask = [], allow, expected, observe, maxTokens = OUTLINE_TOKENS } = request;
  const steps = [...setup, ...request.steps];
  const url = typeof request.recheck === "object" ? request.recheck.url : undefined;
  const recheck = request.recheck ? { url, expect: recheckExpectations(request) } : undefined;
  const wanted = {
    listElements: expected !== undefined,
    outlineTokens: observe ? maxTokens : undefined,
    skipsScreenshots,
  };
  const verification = { setupSteps: setup.length, expect, timeoutSec, mask, allow, recheck, ...wanted };
  return browse(request, { steps, record: request.record, verify: verification }, services);
}

export function judgePage(
  request: VerifyRequest & Pick<Case, "wantsNoVerdict">,
  browsed: Browsed,
  startedAt: number,
  services: Services,
): Promise<Answer> {
  const { expect, mask = [], allow, wantsNoVerdict } = request;
  return afterSteps(browsed, browsed.task.steps.length, async () => {
    if (!browsed.gathered) throw new ApiError("internal", "The browser gave no evidence.");
    const { evidence, screenshots, outline, recheck: fresh, likenessImages, elements, recording } = browsed.gathered;
    const diff =
      screenshots &&
      (await services.vision("diff", {
        a: sourceOf(screenshots.before),
        b: sourceOf(screenshots.after),
        threshold: THRESHOLD,
        ignore: [...screenshots.masked, ...ambientBoxes(evidence)],
        inline: request.inlineImages,
      }));
    const { step_results, failedStep } = await stepsOf(browsed, services);
    const asked = { expect, mask, allow, wantsNoVerdict };
    const findings = {
      judged: { ...evidence, ...asked, comparison: diff?.comparison, failedStep, recheck: fresh?.evidence },
      images: screenshots && diff && { before: screenshots.before, after: screenshots.after, highlighted: diff.image },
      recheckImage: fresh?.image,
      warnings: browsed.warnings,
      recording,
      likenessImages,
      step_results,
      elements,
    };
    return { ...(await answer(request, findings, startedAt, services)), outline };
  });
}

async function stepsOf(browsed: Browsed, services: Services) {
  const { outputs, step_results } = await completeSteps(browsed, services);
  for (const { step_index, image } of outputs)
    Object.assign(step_results[step_index] ?? {}, { result: step_results[step_index]?.result ?? { image } });
  const { steps } = browsed.task;
  return {
    step_results,
    failedStep: step_results.find(({ status }, index) => status === "error" && !steps[index]?.optional),
  };
}

async function judgeImages(
  { expect, allow, inlineImages: inline }: VerifyRequest,
  beforeInput: string,
  afterInput: string,
  { images, vision }: Services,
): Promise<Findings> {
  const [a, b] = [await images.resolve(beforeInput, "before"), await images.resolve(afterInput, "after")];
  const [before, after] = [
    await vision("store", { image: a, png: inline }),
    await vision("store", { image: b, png: inline }),
  ];
  const { comparison, image: highlighted } = await vision("diff", { a, b, threshold: THRESHOLD, inline });
  const likeness = [];
  for (const [index, each] of expect.entries()) {
    if (each.type !== "looksLike") continue;
    const baseline = await images.resolve(each.baseline, `expect[${index}].baseline`);
    likeness.push({
      index,
      ...(await vision("diff", { a: baseline, b, threshold: each.threshold ?? THRESHOLD, ignore: each.ignore })),
    });
  }
  // Even with no text expected, an error message must not go unread; but an image too large for OCR can still be compared.
  const reads =
    expect.some(({ type }) => type === "text") || (comparison.changed && comparison.total_pixels <= LIMITS.ocrPixels);
  const [earlier, later] = await Promise.all(
    [a, b].map(async (image) => (reads ? (await vision("read", { image })).lines : [])),
  );
  const evidence = evidenceFromImages(earlier ?? [], later ?? [], comparison.regions, likeness);
  return {
    judged: { ...evidence, expect, allow, comparison },
    images: { before: before.image, after: after.image, highlighted },
    likenessImages: likeness,
    step_results: [],
    warnings: [],
  };
}

async function answer(
  { setup, steps, expected, inlineImages, evidence }: VerifyRequest,
  findings: Findings,
  startedAt: number,
  { images, saveReport, secrets }: Services,
): Promise<Answer> {
  const { judged, likenessImages, recheckImage, recording, step_results, warnings, elements } = findings;
  const judgement = withNewTabs(judge(judged), step_results);
  const checks = judgement.checks.map((check, index) => {
    const diff = likenessImages.find((each) => each.index === index)?.image;
    // An inline baseline would come back, and be stored, whole.
    const expectation =
      check.expectation.type === "looksLike"
        ? { ...check.expectation, baseline: clipped(check.expectation.baseline, 300) }
        : check.expectation;
    return { ...check, expectation, image: diff && images.reference(diff) };
  });
  const references = (inline?: boolean): Answer["images"] => {
    const one = (image: StoredImage) => ({ ...images.reference(image), data: inline ? image.data : undefined });
    return (
      findings.images && {
        before: one(findings.images.before),
        after: one(findings.images.after),
        highlighted: one(findings.images.highlighted),
      }
    );
  };
  const shared = {
    ...judgement,
    checks,
    recheck: judgement.recheck && { ...judgement.recheck, image: recheckImage && images.reference(recheckImage) },
    recording: recording && images.reference(recording),
    warnings,
  };
  const report: Report = {
    ...shared,
    ...storyOf(judged, judgement, { setup, steps }, step_results),
    ...(judged.wantsNoVerdict && { verdict: undefined, next: undefined }),
    images: references(),
    duration_ms: Date.now() - startedAt,
  };
  const saved = await saveReport(report);
  // Once the page's words are part of the prompt, a password such as "pass" cannot be told from the prompt's own.
  const questionOn = (outcome: string) =>
    questionFor(outcome, ...hideSecrets([judgement, elements] as const, secrets()));
  const asked = expected === undefined ? {} : { question: questionOn(expected), elements: elements ?? [] };
  return {
    ...shared,
    step_results,
    images: references(inlineImages),
    ...saved,
    ...asked,
    evidence: evidence ? judged : undefined,
    duration_ms: Date.now() - startedAt,
  };
}
