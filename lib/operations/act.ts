import type { ActAnswer, ActRequest } from "../contract/browsing/act.ts";
import type { Case, Judgement } from "../contract/browsing/verify.ts";
import { ApiError } from "../contract/errors.ts";
import { judge } from "../verdict/judge.ts";
import { afterSteps } from "./browse.ts";
import type { Services } from "./services.ts";
import { storyOf } from "./story.ts";
import { answerWithPictures, browseToVerify, stepsOf } from "./verify.ts";

/** For a verdict without pictures, which then rests on the page's text, elements and requests. */
const UNSEEN = {
  identical: false,
  changed: false,
  ssim: 1,
  changedFraction: 0,
  changed_pixels: 0,
  total_pixels: 0,
  changed_pct: 0,
  sizeChanged: false,
  regions: [],
};

export async function act(request: ActRequest, services: Services): Promise<ActAnswer> {
  const startedAt = Date.now();
  const asked = { ...request, observe: true };
  const browsed = await browseToVerify(asked, services, !request.images);
  return afterSteps(browsed, browsed.task.steps.length, async () => {
    if (!browsed.gathered) throw new ApiError("internal", "The browser gave no evidence.");
    const { evidence, pictures, outline = "", recheck, recording } = browsed.gathered;
    const page = { url: evidence.after.url, outline };
    const saveReport: Services["saveReport"] = (report) => services.saveReport(byOutcome(report, request));
    if (pictures) {
      const answer = await answerWithPictures(asked, browsed, startedAt, { ...services, saveReport });
      return { ...told(answer, request), ...page };
    }

    const { expect, mask, allow } = request;
    const { step_results, failedStep } = await stepsOf(browsed, services);
    const judged: Case = {
      ...evidence,
      expect,
      mask,
      allow,
      failedStep,
      comparison: UNSEEN,
      recheck: recheck?.evidence,
    };
    const judgement = judge(judged);
    const image = recheck?.image && services.images.reference(recheck.image);
    const found = {
      ...judgement,
      recheck: judgement.recheck && { ...judgement.recheck, image },
      recording: recording && services.images.reference(recording),
      warnings: browsed.warnings,
    };
    const story = storyOf(judged, request, step_results);
    const saved = await saveReport({ ...found, ...story, duration_ms: Date.now() - startedAt });
    return { ...told(found, request), ...page, ...saved, step_results, duration_ms: Date.now() - startedAt };
  });
}

const told = <Judged extends Judgement>({ changes: _, ...judged }: Judged, request: ActRequest) =>
  byOutcome(judged, request);

/** Where nothing is expected there is nothing to pass, and the outcome is the answer. */
function byOutcome<Judged extends { summary: string }>(judged: Judged, { expect, recheck }: ActRequest) {
  if (expect.length > 0 || recheck) return judged;
  const summary = judged.summary.replace(/ Give an expectation to get a pass\.$/, "");
  return { ...judged, summary, verdict: undefined, next: undefined };
}
