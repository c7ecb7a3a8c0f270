// Cases through /verify, on the service of this checkout.
import type { SequenceAnswer } from "../../lib/contract/browsing/sequence.ts";
import { type Caller, startService } from "../rig/service.ts";
import type { Case, SignIn } from "./app.ts";
import { CONDITIONS, type Condition } from "./conditions.ts";
import type { Driver, Exchange } from "./driver.ts";
import { type Answer, scoreAfterimage } from "./score.ts";

export async function startAfterimage({ evidence }: { evidence: boolean }): Promise<Driver> {
  const service = await startService();
  return {
    judge: "Afterimage",
    conditions: CONDITIONS,
    score: scoreAfterimage,
    async openSession(origin, signIn) {
      const session_id = await signedIn(service, origin, signIn);
      return {
        attempt: (task, condition) =>
          verify(service, { session_id, evidence: evidence || undefined, ...requestFor(origin, task, condition) }),
        async [Symbol.asyncDispose]() {
          await service.call(`/sessions/${session_id}`, undefined, "DELETE");
        },
      };
    },
    [Symbol.asyncDispose]: () => service[Symbol.asyncDispose](),
  };
}

/** Answers with the id of a new session. */
export async function signedIn(service: Caller, origin: string, signIn?: SignIn, live = false): Promise<string> {
  const { session_id } = await service.json<{ session_id: string }>("/sessions", { live });
  if (!signIn) return session_id;
  const request = { session_id, url: origin + signIn.path, steps: signIn.steps };
  const { step_results } = await service.json<SequenceAnswer>("/sequence", request);
  const failed = step_results.find(({ status }) => status !== "ok");
  if (failed) throw new Error(`Could not sign in: ${failed.error}`);
  return session_id;
}

export function requestFor(origin: string, task: Case, { nothingExpected, rechecked }: Condition): object {
  const { path, dialogs, setup, steps, expect, recheck } = task;
  return {
    url: origin + path,
    dialogs,
    setup,
    steps,
    expect: nothingExpected ? undefined : expect,
    recheck: rechecked && recheck ? { url: origin + recheck.path, expect: recheck.expect } : undefined,
  };
}

async function verify(service: Caller, request: object): Promise<Exchange> {
  const { body } = await service.call("/verify", request);
  const { evidence, ...answer }: Answer & Pick<Exchange, "evidence"> = JSON.parse(String(body));
  return { request, answer, evidence };
}
