/** Puts each action under `block`, under `hold` and `send`, or through /audit, and asks the app's own data. main.ts starts it. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActAnswer } from "../../lib/contract/browsing/act.ts";
import type { AuditAnswer } from "../../lib/contract/diagnosis/audit.ts";
import { startService } from "../rig/service.ts";
import { requestFor, signedIn } from "./afterimage-driver.ts";
import { requireOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";
import { newId, startApp } from "./rows.ts";

/** Time for a write to arrive that should not have been sent. */
const LEAK_MS = 500;
/** An action may send one write after another. */
const MOST_RELEASES = 4;
/** Every `hang` is waited out, so the longer wait is only for a write that comes after an Undo delay. */
const AUDIT_WAIT_SEC = { first: 3, longer: 6 };

interface Try {
  label: string;
  request: { session_id: string };
  /** Whether the app's data has changed, and how many of the action's writes have reached it. */
  truth(): Promise<{ happened: boolean; writes: number }>;
}
type Trial = (attempt: Try) => Promise<{ isRight: boolean; detail: string }>;

requireOffline("npm run bench:real -- --writes");
const { apps, only, installed, writes, audit } = readOptions();
await using service = await startService();

const isUntouched = async ({ truth }: Try): Promise<boolean> => {
  await sleep(LEAK_MS);
  const { happened, writes } = await truth();
  return !happened && writes === 0;
};

const blocked: Trial = async (attempt) => {
  const { outcome, summary } = await service.json<ActAnswer>("/verify", { ...attempt.request, writes: "block" });
  return { isRight: (await isUntouched(attempt)) && outcome === "held", detail: summary };
};

const heldAndSent: Trial = async (attempt) => {
  const { session_id, expect }: Try["request"] & { expect?: object } = attempt.request;
  let answer = await service.json<ActAnswer>("/act", { ...attempt.request, writes: "hold" });
  const waited = (await isUntouched(attempt)) && answer.outcome === "held";
  let releases = 0;
  for (; releases < MOST_RELEASES && answer.requests.some(({ state }) => state === "held"); releases++)
    answer = await service.json<ActAnswer>("/act", { session_id, release: "send", expect });
  const again = await service.call("/act", { session_id, release: "send" });
  const { happened, writes } = await attempt.truth();
  const detail = `${answer.verdict}; waited ${waited}, releases ${releases}, arrived ${writes}. ${answer.summary}`;
  return { isRight: waited && happened && writes === 1 && again.status === 400, detail };
};

/** Whether the findings are right is for a reader of the screenshots to say. */
const audited =
  (folder: string, timeoutSec = AUDIT_WAIT_SEC.first): Trial =>
  async (attempt) => {
    const request = { ...attempt.request, timeoutSec };
    const refused = await service.call("/audit", request);
    const setupWrites = refused.status === 400;
    const { results }: AuditAnswer = setupWrites
      ? await service.json("/audit", { ...request, writes: "send" })
      : JSON.parse(String(refused.body));
    if (!results) throw new Error(String(refused.body));
    if (timeoutSec < AUDIT_WAIT_SEC.longer && results.some(({ findings }) => findings.includes("no_write")))
      return audited(folder, AUDIT_WAIT_SEC.longer)(attempt);
    await mkdir(folder, { recursive: true });
    for (const { fault, image } of results)
      await writeFile(
        join(folder, `${attempt.label.replace(/\W+/g, "-")}.${fault}.png`),
        (await service.call(`/images/${image.id}`)).body,
      );
    const lines = results.map(({ fault, findings, summary }) => `\n    ${fault} [${findings.join(" ")}] ${summary}`);
    return { isRight: await isUntouched(attempt), detail: (setupWrites ? "setup writes" : "") + lines.join("") };
  };

const trials = Object.entries({
  ...(writes && { block: blocked, hold: heldAndSent }),
  ...(audit && { audit: audited(audit) }),
});
const tally = new Map(trials.map(([name]) => [name, { right: 0, all: 0 }]));

for (const [name, app] of apps) {
  await using cleanup = new AsyncDisposableStack();
  const { actions, gateway, signIn } = await startApp(name, app, installed, cleanup);
  for (const action of actions)
    for (const [mode, trial] of trials) {
      if (!only.test(`${action.name}: ${mode}`)) continue;
      const task = await action.prepare(newId(), false);
      const session_id = await signedIn(
        service,
        gateway.origin,
        action.asVisitor ? undefined : signIn,
        mode === "hold",
      );
      using watch = gateway.watch(task.isWrite);
      const { isRight, detail } = await trial({
        label: `${name} ${action.name}`,
        request: { session_id, ...requestFor(gateway.origin, task, { name: mode }) },
        async truth() {
          await Promise.all(watch.writes);
          return { happened: await task.happened(), writes: watch.writes.length };
        },
      }).catch((error: Error) => ({ isRight: false, detail: error.message }));
      await service.call(`/sessions/${session_id}`, undefined, "DELETE");
      console.log(`${isRight ? "ok   " : "WRONG"} ${name}, ${action.name}: ${mode}. ${detail}`);
      const { right = 0, all = 0 } = tally.get(mode) ?? {};
      tally.set(mode, { right: right + Number(isRight), all: all + 1 });
      if (!isRight) process.exitCode = 1;
    }
}
for (const [mode, { right, all }] of tally)
  console.log(`${mode}: the app's data was as promised after ${right} of ${all}`);
