// Sends the playground's request, and shows what comes of it.
import { send } from "../../client/send.ts";
import type { DiffAnswer } from "../../contract/browsing/diff.ts";
import type { AnswerOf, OperationName } from "../../contract/operations.ts";
import type { AcceptedJob } from "../../contract/resources/jobs.ts";
import { type Draft, fieldsOf } from "./editor.ts";
import { show } from "./panel.ts";
import { api, connection, showUsage } from "./service.ts";
import { drive, isDriven, markAsRun, pressable, showPage } from "./session.ts";
import { errorView, jobView, viewOf } from "./views.ts";

let following = new AbortController();

export function showError(error: unknown): void {
  following.abort();
  show(errorView(error), error);
}

/** Resolves at the answer. If that is a job, it is followed until it ends or the next request is sent. */
export async function sendDraft(draft: Draft): Promise<void> {
  following.abort();
  show({ tone: "quiet", headline: "Running…", summary: "Chromium is at work." });
  const call = { method: "POST", path: `/${draft.route}`, body: new TextEncoder().encode(bodyOf(draft)) };
  markAsRun(draft);
  const answer = await send<AnswerOf<OperationName> | AcceptedJob>(connection(), call);
  if ("job_id" in answer) {
    show(jobView({ id: answer.job_id, status: answer.status }));
    void followJob(answer.job_id);
    return;
  }
  const sides = "diff_image" in answer && (await givenSides(draft, answer));
  const view = viewOf(draft.route, { ...answer, ...sides });
  const opened = "session_id" in answer;
  if (opened) drive(answer.session_id);
  if (opened || (isDriven(draft) && draft.route === "observe")) {
    showPage(view.outline ?? "");
    show({ ...view, outline: undefined }, answer);
  } else show(view, answer, isDriven(draft) ? pressable : undefined);
}

export async function followJob(id: string): Promise<void> {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  let route: OperationName = "verify";
  try {
    const output = await api().waitForJob(id, {
      signal,
      onProgress(job) {
        route = job.type;
        show(jobView(job));
      },
    });
    show(viewOf<OperationName>(route, output), output);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
  await showUsage();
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
