import { createHash, createHmac } from "node:crypto";
import { ApiError, type ErrorCode, type Failure } from "../contract/errors.ts";
import { KEPT_FOR_SEC } from "../contract/limits.ts";
import { randomHex, sortableId } from "../storage/ids.ts";
import { accountPartition, expiresIn, objectKey } from "../storage/layout.ts";
import { parseWithFreshLinks } from "../storage/links.ts";
import { ABSENT } from "../storage/table.ts";
import { ABANDONED_AFTER_MS, type Caller, outcomeUnknown, type Runtime, toApiError } from "./runtime.ts";

export interface Repeatable {
  /** The caller's `Idempotency-Key`. */
  key: string;
  /** The route and its request as parsed, so that two spellings of one request are the same. */
  request: string | Uint8Array;
  timeoutSec: number;
  /** Whether an attempt that was cut off may simply be made again. Steps may not. */
  harmless: boolean;
}

interface Replay {
  fingerprint: string;
  /** The same for every attempt under one key, so that a job can take its id from it. */
  token: string;
  holder: string;
  leaseUntil: number;
  /** Set once there is an answer. */
  answerKey?: string;
}

type Stored<Answer> = { answer: Answer } | { failure: Failure };

/** Refusals that say "not now". Nothing ran, and the same key may be tried again. */
const NOT_NOW: ErrorCode[] = ["quota_exceeded", "rate_limited", "busy", "in_progress"];

/** Runs work once for a key, and gives every repeat the first answer or error. */
export async function once<Answer>(
  runtime: Runtime,
  caller: Caller,
  call: Repeatable,
  work: (token: string) => Promise<Answer>,
): Promise<{ answer: Answer; replayed: boolean }> {
  const { table, bucket, telemetry } = runtime;
  const { account, links, requestId } = caller;
  const item = {
    pk: accountPartition(account.id),
    sk: `replay#${createHash("sha256").update(call.key).digest("hex")}`,
  };
  // Keyed by what is not stored, so that the table gives no way to test guesses at a password in the request.
  const fingerprint = createHmac("sha256", call.key).update(call.request).digest("hex");
  const holder = randomHex(8);
  const leaseUntil = Date.now() + call.timeoutSec * 1000 + ABANDONED_AFTER_MS;
  const mine = { when: "#holder = :holder", values: { holder } };

  async function attempt(token: string) {
    const stored = await work(token).then(
      (answer): Stored<Answer> => ({ answer }),
      (error): Stored<Answer> => ({ failure: toApiError(error, telemetry, requestId).toFailure() }),
    );
    await remember(stored).catch((error) => telemetry.fault("An answer was not kept for replay", error, { requestId }));
    return { answer: unwrap(stored), replayed: false };
  }

  async function remember(stored: Stored<Answer>): Promise<unknown> {
    const failure = "failure" in stored && !stored.failure.step_results ? stored.failure : undefined;
    if (failure && NOT_NOW.includes(failure.code)) return table.delete(item, mine);
    if (failure?.code === "internal" && call.harmless)
      return table.update(item, { ...mine, set: ["#leaseUntil = :none"], values: { holder, none: 0 } });
    const answerKey = objectKey("replays", account.id, holder);
    await bucket.put(answerKey, { body: JSON.stringify(stored) });
    return table.update(item, { ...mine, set: ["#answerKey = :answerKey"], values: { holder, answerKey } });
  }

  try {
    runtime.requireRoom?.();
  } catch (refusal) {
    // A repeat writes nothing, and must not be told that nothing has run.
    if (!(await table.get(item))) throw refusal;
  }

  for (let round = 0; round < 3; round++) {
    const fresh = { fingerprint, token: sortableId(), holder, leaseUntil, expiresAt: expiresIn(KEPT_FOR_SEC.replay) };
    const free = {
      when: `${ABSENT} OR #expiresAt <= :now OR #holder = :holder`,
      values: { holder, now: expiresIn(0) },
    };
    if (await table.put(item, fresh, free)) return attempt(fresh.token);

    const first = await table.get<Replay>(item);
    if (!first) continue;
    if (first.fingerprint !== fingerprint) {
      const hint = "Give each new request a new key.";
      throw new ApiError("idempotency_mismatch", "This Idempotency-Key was used for a different request.", { hint });
    }
    const json = first.answerKey && (await bucket.getText(first.answerKey));
    if (json) return { answer: unwrap(parseWithFreshLinks<Stored<Answer>>(json, links, account.id)), replayed: true };
    if (first.leaseUntil > Date.now()) break;
    if (!call.harmless) throw outcomeUnknown("call");
    const takenOver = await table.update(item, {
      set: ["#holder = :holder", "#leaseUntil = :leaseUntil"],
      when: "#holder IN (:abandoned, :holder)",
      values: { holder, leaseUntil, abandoned: first.holder },
    });
    if (takenOver) return attempt(first.token);
  }
  const hint = "Send it again in a moment, to get its answer.";
  throw new ApiError("in_progress", "A call with this Idempotency-Key is still running.", { hint, retryAfterSec: 1 });
}

function unwrap<Answer>(stored: Stored<Answer>): Answer {
  if ("failure" in stored) throw ApiError.from(stored.failure);
  return stored.answer;
}
