// Runs one action under each fault, every time on a fresh page with the same cookies and storage.
import type { Fault } from "../../contract/browsing/writes.ts";
import { remainingMs } from "../../contract/deadline.ts";
import type { AuditAnswer, AuditRequest, AuditResult } from "../../contract/diagnosis/audit.ts";
import { invalidRequest } from "../../contract/errors.ts";
import type { SavedState } from "../../contract/resources/saved-state.ts";
import type { Warning } from "../../contract/values.ts";
import { findingsOf, stoppedInSetup, summarizeAudit } from "../../verdict/audit/findings.ts";
import type { OpenSession, Services } from "../services.ts";
import { browseToVerify, judgePage, withImages } from "../verify.ts";

export async function audit(request: AuditRequest, services: Services): Promise<AuditAnswer> {
  const startedAt = Date.now();
  const { faults, timeoutSec, session_id } = request;
  if (faults.length * timeoutSec * 1000 >= remainingMs(services.deadline))
    throw invalidRequest(
      [
        {
          path: "timeoutSec",
          message: `is waited out for each of ${faults.length} faults, and the call has less time`,
        },
      ],
      "Give fewer faults, or async: true and a higher totalTimeoutSec.",
    );
  const state = session_id === undefined ? undefined : await stateOf(session_id, request, services);
  const onCopy: Services = {
    ...services,
    ...(state && { openSession: async () => copyOf(state) }),
    browser: ({ verify, ...task }) =>
      services.browser({
        ...task,
        verify: verify && { ...verify, audit: { setupMayWrite: request.writes === "send" } },
      }),
  };
  const asked = { ...state?.options, ...request, headed: undefined };

  const runs = [];
  // The one fault that changes the server comes last.
  for (const fault of faults.toSorted((a, b) => Number(a === "lose-reply") - Number(b === "lose-reply")))
    runs.push(await runUnder(fault, asked, onCopy));
  const results = runs
    .map(({ result }) => result)
    .toSorted((a, b) => faults.indexOf(a.fault) - faults.indexOf(b.fault));
  const warnings = [...new Map(runs.flatMap((run) => run.warnings).map((each) => [each.message, each])).values()];
  const found = { summary: summarizeAudit(results), results, warnings };
  return { ...found, reportUrl: await services.saveAudit(found), duration_ms: Date.now() - startedAt };
}

/** All that is taken of a session. Its live page is not touched, and nothing is saved to it. */
async function stateOf(id: string, { headers, authorization }: AuditRequest, services: Services): Promise<SavedState> {
  await using session = await services.openSession(id);
  const { state } = session;
  if (state.attachment)
    throw invalidRequest([{ path: "session_id", message: "belongs to a running Chrome, and cannot be copied" }]);
  if ((headers ?? authorization) === undefined) return state;
  // The session's headers may be for another origin than the request's.
  const options = { ...state.options, headers: undefined, authorization: undefined };
  return { ...state, options, headersOrigin: undefined };
}

const copyOf = (state: SavedState): OpenSession => ({
  state,
  save: async () => "saved",
  async lose() {},
  async [Symbol.asyncDispose]() {},
});

async function runUnder(
  fault: Fault,
  { faults: _, recheck: __, writes, ...fields }: AuditRequest,
  services: Services,
): Promise<{ result: AuditResult; warnings: Warning[] }> {
  const startedAt = Date.now();
  const request = { ...fields, fault, writes: writes === "send" ? writes : undefined };
  const browsed = await browseToVerify(request, services);
  const { gathered, typedSecrets: secrets = [] } = browsed;
  const stopped = gathered && stoppedInSetup(gathered.evidence);
  if (stopped)
    throw invalidRequest(
      [{ path: "setup", message: `sends ${stopped}, which was blocked, because an audit writes nothing` }],
      'Sign in beforehand and give session_id, or give writes: "send" to let setup write once for each fault.',
    );
  const { problems, images, reportUrl, warnings } = withImages(await judgePage(request, browsed, startedAt, services));
  if (!gathered) throw new Error("A page was judged without evidence.");
  const found = findingsOf({ fault, evidence: gathered.evidence, expect: request.expect, problems, secrets });
  return { result: { fault, ...found, image: images.after, reportUrl }, warnings };
}
