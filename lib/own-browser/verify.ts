// /verify, run in this process: the same operation, with memory for its storage and the caller for its steps.
import { readFile } from "node:fs/promises";
import type { BorrowedContext } from "../browser/borrow/context.ts";
import { type ExternalAction, recordExternalAction } from "../browser/tasks/external-action.ts";
import type { VerifyRequest } from "../contract/browsing/verify.ts";
import { deadlineAt } from "../contract/deadline.ts";
import { invalidRequest } from "../contract/errors.ts";
import type { EarlierCalls } from "../contract/evidence.ts";
import type { Report } from "../contract/resources/reports.ts";
import type { ImageReference } from "../contract/values.ts";
import type { VisionResult } from "../contract/workers/vision-task.ts";
import type { EncodedImage, Workspace } from "../contract/workers/work.ts";
import type { Services } from "../operations/services.ts";
import { browseToVerify, judgePage, withImages } from "../operations/verify.ts";
import { secretsInAddresses } from "../secrets/gather.ts";
import { hideSecrets } from "../secrets/hide.ts";
import { randomHex } from "../storage/ids.ts";
import { remember } from "../verdict/remember.ts";
import { visionWork } from "../vision/work.ts";
import { renderReport } from "../web/report/render.ts";
import type { VerifyResult } from "./options.ts";

const DIFF_MS = 60_000;
const IMAGE_FIELD = /^(?:before|after|highlighted|image|recording)$/;

const noSessions = () => Promise.reject(new Error("There are no sessions here"));

/** What the last verification of one page left, and at which address. */
export interface Memory {
  url?: string;
  earlier?: EarlierCalls;
  /** What it holds of the typing may be a password. */
  secrets?: string[];
}

export async function verifyIn(
  context: BorrowedContext,
  request: VerifyRequest,
  action: ExternalAction,
  memory: Memory,
): Promise<VerifyResult> {
  const startedAt = Date.now();
  const stored = new Map<string, EncodedImage>();
  const workspace: Omit<Workspace, "deadline"> = {
    async read(source) {
      const bytes = Buffer.from("data" in source ? source.data : "", "base64");
      // A screenshot of our own may have been decoded already.
      return stored.values().find((own) => own.bytes.equals(bytes))?.bytes ?? bytes;
    },
    putFile: keepsNoFiles,
    putImage(image) {
      const { bytes, ...facts } = image;
      const id = `img_${randomHex(16)}`;
      stored.set(id, image);
      return { ...facts, id, sizeBytes: bytes.length };
    },
    putProgress() {},
  };
  let report: Report;
  const typedSecrets = () => [...new Set([...(memory.secrets ?? []), ...context.page.secrets.list()])];
  const secrets = () => [...typedSecrets(), ...secretsInAddresses(context.page.tab.url)];
  const services: Services = {
    deadline: { at: Number.POSITIVE_INFINITY, signal: context.page.broken },
    linkToFile: keepsNoFiles,
    remainingCalls: Number.POSITIVE_INFINITY,
    browser: ({ verify, ...task }) =>
      verify
        ? recordExternalAction(context, { ...task, verify }, workspace, action)
        : Promise.reject(new Error("Nothing to verify")),
    vision: (name, task) =>
      visionWork({ task: name, ...task } as never, {
        ...workspace,
        deadline: deadlineAt(Date.now() + DIFF_MS),
      }) as Promise<VisionResult<typeof name>>,
    images: { resolve: readBaseline, reference: ({ id, width, height }) => ({ id, width, height, url: "" }) },
    secrets,
    async saveReport(made) {
      report = hideSecrets(made, [...secrets(), ...secretsInAddresses(made)]);
      return { reportId: "", reportUrl: "" };
    },
    saveAudit: noSessions,
    sweeps: { save: noSessions, read: noSessions, readSnapshots: noSessions },
    openSession: noSessions,
    startSession: noSessions,
    endSession: noSessions,
  };

  const browsed = await browseToVerify(request, services);
  const { verify } = browsed.task;
  const evidence = browsed.gathered?.evidence;
  if (verify) verify.setupSteps = evidence?.firstStep ?? 0;
  if (evidence) {
    if (memory.url === (evidence.loaded ?? evidence.before).url) evidence.earlier = memory.earlier;
    const earlier = remember(evidence, request.expect, request.allow);
    Object.assign(memory, { url: evidence.after.url, earlier, secrets: typedSecrets() });
  }
  const { reportId: _, reportUrl: __, ...answer } = withImages(await judgePage(request, browsed, startedAt, services));
  const redacted = hideSecrets(answer, secrets());
  const bytesOf = (image?: ImageReference) => image && stored.get(image.id)?.bytes;
  function withDataUris(field: string, value: unknown): unknown {
    const image = IMAGE_FIELD.test(field) && stored.get((value as ImageReference).id);
    if (!image) return value;
    return {
      ...(value as ImageReference),
      url: `data:${image.contentType};base64,${image.bytes.toString("base64")}`,
    };
  }
  const { before, after, highlighted } = answer.images;
  return {
    ...redacted,
    recording: bytesOf(answer.recording),
    report: () => renderReport(JSON.parse(JSON.stringify(report), withDataUris)),
    checks: redacted.checks.map((check, index) => ({ ...check, image: bytesOf(answer.checks[index]?.image) })),
    recheck: redacted.recheck && { ...redacted.recheck, image: bytesOf(answer.recheck?.image) },
    images: {
      before: bytesOf(before),
      after: bytesOf(after),
      highlighted: bytesOf(highlighted),
    } as VerifyResult["images"],
  };
}

async function readBaseline(baseline: string, path: string): Promise<{ data: string }> {
  if (baseline.startsWith("data:")) return { data: baseline.slice(baseline.indexOf(",") + 1) };
  const data = await readFile(baseline, "base64").catch((error: NodeJS.ErrnoException) => {
    throw invalidRequest([
      { path, message: `give a buffer or a file: ${baseline.slice(0, 200)} cannot be read (${error.code})` },
    ]);
  });
  return { data };
}

function keepsNoFiles(): never {
  throw new Error("Afterimage does not keep downloads from the caller's own browser.");
}
