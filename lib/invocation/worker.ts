import { type Deadline, deadlineAt } from "../contract/deadline.ts";
import { ApiError } from "../contract/errors.ts";
import type { BrowserTask } from "../contract/workers/browser-task.ts";
import type { Telemetry } from "../contract/workers/telemetry.ts";
import type { Work, Workspace } from "../contract/workers/work.ts";
import { secretsForLog } from "../secrets/gather.ts";
import { hideInError } from "../secrets/hide.ts";
import type { PutObject } from "../storage/put-object.ts";
import { watchMarker } from "./cancellation.ts";
import { fitsInInvocation, type Invocation, type Reply } from "./envelope.ts";

export interface WorkerSettings {
  put: PutObject;
  telemetry: Telemetry;
}

/** On Lambda the second argument is its context, which has no `cancelled`. */
export type WorkerHandler<Task> = (
  invocation: Invocation<Task>,
  caller?: { cancelled?: AbortSignal },
) => Promise<Reply>;

const LONGEST_NAME = 200;

/** Makes a function's handler of its work. It returns only when every write has ended: Lambda freezes it then. */
export function workerHandler<Task, Result>(
  work: Work<Task, Result>,
  { put, telemetry }: WorkerSettings,
): WorkerHandler<Task> {
  async function attempt(invocation: Invocation<Task>, cancelled?: AbortSignal): Promise<Reply> {
    const { task, requestId, cancelUrl } = invocation;
    using marker = !cancelled && cancelUrl ? await watchMarker(cancelUrl) : undefined;
    const deadline = deadlineAt(invocation.deadlineAt, cancelled ?? marker?.signal);
    const { workspace, written } = openWorkspace(invocation, deadline, { put, telemetry });
    let input: Task | undefined;
    let result: Result | undefined;
    try {
      deadline.signal.throwIfAborted();
      input = "inline" in task ? task.inline : JSON.parse(String(await download(task.url, workspace.deadline)));
      result = await work(input as Task, workspace);
      const lost = (await written()).find((write) => write.status === "rejected");
      if (lost) throw lost.reason;
      return { outcome: "done", result };
    } catch (error) {
      await written();
      if (error instanceof ApiError) return { outcome: "failed", failure: error.toFailure() };
      const secrets = isBrowserTask(input) ? secretsForLog(input) : [];
      telemetry.fault("An invocation failed", hideInError(error, secrets), { requestId });
      const hint = "If the call had steps, some may have run.";
      return {
        outcome: "failed",
        failure: { code: "internal", error: "The service failed while working.", hint },
        result,
      };
    }
  }

  return async (invocation, caller) => {
    if (invocation.v !== 1) throw new Error(`The invocation has format ${invocation.v}; this version reads format 1.`);
    const startedAt = Date.now();
    const reply = await attempt(invocation, caller?.cancelled);
    const body = JSON.stringify(reply);
    const fits = fitsInInvocation(body);
    if (!fits) await put(invocation.replyKey, { body });
    const code = reply.outcome === "failed" ? reply.failure.code : undefined;
    telemetry.record("invocation", { requestId: invocation.requestId, code, durationMs: Date.now() - startedAt });
    return fits ? reply : { outcome: "stored" };
  };
}

const isBrowserTask = (task: unknown): task is BrowserTask =>
  typeof task === "object" && task !== null && "page" in task && "steps" in task;

function openWorkspace(
  { images, files, progressPrefix, requestId }: Invocation,
  deadline: Deadline,
  settings: WorkerSettings,
) {
  const writes: Promise<PromiseSettledResult<void>[]>[] = [];
  const track = (write: Promise<void>) => void writes.push(Promise.allSettled([write]));
  let count = 0;
  const workspace: Workspace = {
    deadline,
    read: async (source) => ("data" in source ? Buffer.from(source.data, "base64") : download(source.url, deadline)),
    putImage({ bytes, contentType, width, height }) {
      const id = `${images.idPrefix}${count++}`;
      const metadata = { width: String(width), height: String(height) };
      track(settings.put(images.keyPrefix + id, { body: bytes, contentType, metadata }));
      return { id, contentType, width, height, sizeBytes: bytes.length };
    },
    putFile(name, bytes) {
      const id = `${files.idPrefix}${count++}`;
      // S3 takes 2 KB of metadata, in ASCII. The end of a name tells the kind of file.
      const metadata = { name: encodeURIComponent(name.slice(-LONGEST_NAME).toWellFormed()) };
      track(settings.put(files.keyPrefix + id, { body: bytes, contentType: "application/octet-stream", metadata }));
      return id;
    },
    putProgress({ done, total }) {
      if (progressPrefix === undefined) return;
      const write = settings.put(`${progressPrefix}${done}-${total}`, { body: "{}" });
      track(write.catch((error) => settings.telemetry.fault("A job's progress was not stored", error, { requestId })));
    },
  };
  return { workspace, written: async () => (await Promise.all(writes)).flat() };
}

/** A presigned GET of the service's own bucket, so it does not pass the egress guard. */
async function download(url: string, { signal }: Deadline): Promise<Buffer> {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(url, { signal, redirect: "error" });
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.ok) return bytes;
      if (response.status === 404) throw new ApiError("not_found", "An image was deleted while the call was using it.");
      throw new Error(`The bucket answered ${response.status} to a presigned GET.`);
    } catch (error) {
      if (error instanceof ApiError || attempt === 3) throw error;
    }
  }
}
