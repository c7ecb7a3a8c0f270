// Sends the playground's request, and shows what comes of it.
import { AfterimageError } from "../../client/errors.ts";
import { pause, send } from "../../client/send.ts";
import type { DiffAnswer } from "../../contract/browsing/diff.ts";
import type { AnswerOf, OperationName } from "../../contract/operations.ts";
import type { AcceptedJob, JobAnswer, JobType } from "../../contract/resources/jobs.ts";
import { type Draft, fieldsOf } from "./editor.ts";
import { showHeld } from "./held.ts";
import { show } from "./panel.ts";
import { api, connection, showUsage } from "./service.ts";
import { drive, isDriven, markAsRun, noteCall, notePlace, pressable, showPage } from "./session.ts";
import { errorView, jobView, viewOf } from "./views.ts";

const POLL_AGAIN_MS = 2000;

let following = new AbortController();
/** The request of the job that is being followed. */
let underWay: string | undefined;

function stopFollowing(): void {
  following.abort();
  underWay = undefined;
  history.replaceState(null, "", location.pathname);
}

export function showError(error: unknown): void {
  stopFollowing();
  show(errorView(error), error);
}

/** Resolves at the answer. If that is a job, it is followed until it ends or another request is sent. */
export async function sendDraft(draft: Draft): Promise<void> {
  if (JSON.stringify(draft) === underWay) return;
  stopFollowing();
  show({ tone: "quiet", headline: "Running…", summary: "Chromium is at work." });
  const call = { method: "POST", path: `/${draft.route}`, body: new TextEncoder().encode(bodyOf(draft)) };
  markAsRun(draft);
  const answer = await send<AnswerOf<OperationName> | AcceptedJob>(connection(), call).catch((error: unknown) => {
    if (isDriven(draft)) void noteCall(error);
    throw error;
  });
  if ("session_id" in answer) drive(answer.session_id);
  if ("session_id" in answer || isDriven(draft)) void noteCall();
  if ("job_id" in answer) {
    show(jobView({ id: answer.job_id, status: answer.status }));
    void followJob(answer.job_id);
    underWay = JSON.stringify(draft);
    return;
  }
  const sides = "diff_image" in answer && (await givenSides(draft, answer));
  const view = viewOf(draft.route, { ...answer, ...sides });
  const url = "url" in answer ? String(answer.url) : undefined;
  if ("session_id" in answer || (isDriven(draft) && draft.route === "observe")) {
    showPage(view.outline ?? "", url ?? "");
    return show({ ...view, outline: undefined }, answer);
  }
  if (isDriven(draft) && url) notePlace(url);
  if (view.held) showHeld(view.held, draft);
  show(view, answer, isDriven(draft) ? pressable : undefined);
}

/** The job's id stays in the address, so that a reload finds it again. */
export async function followJob(id: string): Promise<void> {
  stopFollowing();
  following = new AbortController();
  const { signal } = following;
  history.replaceState(null, "", `#job=${id}`);
  let route: OperationName = "verify";
  const onProgress = (job: JobAnswer) => {
    route = job.type;
    show(jobView(job));
  };
  const wait = (): Promise<AnswerOf<JobType>> =>
    api()
      .waitForJob(id, { signal, onProgress })
      .catch(async (error: unknown) => {
        if (signal.aborted || !isFailedPoll(error)) throw error;
        const aside = `Job ${id} is still running. This page keeps polling it.`;
        show({ tone: "uncertain", headline: "No news of the job", summary: error.message, aside });
        await pause(1000 * (error.details.retryAfterSec ?? 0) || POLL_AGAIN_MS, signal);
        return wait();
      });
  try {
    const output = await wait();
    show(viewOf<OperationName>(route, output), output);
  } catch (error) {
    if (!signal.aborted) show(errorView(error), error);
  }
  if (!signal.aborted) underWay = undefined;
  await showUsage();
}

/** The error of a job that failed has no HTTP status. */
function isFailedPoll(error: unknown): error is AfterimageError {
  if (!(error instanceof AfterimageError)) return false;
  const { status = 0 } = error.details;
  return error.code === "no_answer" || status === 429 || status >= 500;
}

/** The text goes as it was written. Only a file is asked for as JSON, since bare bytes have no room for warnings. */
function bodyOf(draft: Draft): string {
  const fields = (draft.route === "screenshot" || draft.route === "pdf") && fieldsOf(draft);
  if (!fields) return draft.text;
  const others = Object.entries(fields).filter(([name]) => !/^response_?type$/i.test(name));
  return JSON.stringify({ ...Object.fromEntries(others), response_type: "json" });
}

/** A diff's answer has a picture of each side that was a page. A side that was an image is shown from the request. */
async function givenSides(draft: Draft, { image_a, image_b }: DiffAnswer) {
  const { a, b } = fieldsOf(draft) ?? {};
  // The answer is still worth showing where a side cannot be.
  const shown = (input: unknown) => pictureOf(input).catch(() => undefined);
  return { image_a: image_a ?? (await shown(a)), image_b: image_b ?? (await shown(b)) };
}

/** The page may load nothing from another site, so an image that was given by its URL is left out. */
async function pictureOf(input: unknown): Promise<DiffAnswer["image_a"]> {
  const given = typeof input === "string" ? input.trim() : "";
  const base64 = /^(?:data:[^,]*;base64,)?([A-Za-z\d+/=\s]+)$/.exec(given)?.[1];
  const inline = base64 && Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const bytes = given.startsWith("img_") ? await api().getImage(given) : inline;
  if (!bytes) return undefined;
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "image/png" });
  return { id: given, url: URL.createObjectURL(blob), width: 0, height: 0 };
}
