// Listens to a whole test, and finds the writes that failed and the scripts that threw behind it.
import type { BorrowedContext } from "../browser/borrow/context.ts";
import { visitTo } from "../browser/borrow/input-listener.ts";
import type { Exchange } from "../browser/page/journal.ts";
import { ledgerNow } from "../browser/page/ledger.ts";
import { holds } from "../browser/page/visit.ts";
import { interestOf } from "../browser/read/interest.ts";
import { evidenceOf, keepAnswers } from "../browser/record/recorder.ts";
import type { Allowance, Problem } from "../contract/browsing/verify.ts";
import type { Evidence } from "../contract/evidence.ts";
import { isWrite } from "../evidence/requests.ts";
import { isCaused } from "../ledger/ledger.ts";
import { secretsInAddresses } from "../secrets/gather.ts";
import { hideSecrets } from "../secrets/hide.ts";
import { analyse } from "../verdict/analysis.ts";
import { EMPTY_LOOK } from "../verdict/reading/steps.ts";
import { applyRules, problemsAmong } from "../verdict/rules/index.ts";
import type { Driver } from "./drivers.ts";
import { interruptions, stayIn } from "./watcher.ts";

export interface Guard extends AsyncDisposable {
  /** Waits for the writes that are under way. What `verify` has judged is left out: the test has seen that. */
  problems(allow: Allowance[]): Promise<Problem[]>;
}

const LAST_WRITE_MS = 5000;

/** What happened outside `verify`. Its requests are the journal's own, so that a late answer still reaches them. */
interface Stretch {
  evidence: Evidence;
  requests: Exchange[];
}

export async function guardWith(driver: Driver): Promise<Guard> {
  const { context, stop } = await stayIn(driver);
  const { page, listener } = context;
  const stretches: Stretch[] = [];
  const listen = () => listener.begin(0, true);
  const close = () => void stretches.push(stretchOf(context));
  await keepAnswers(visitTo(page));
  interruptions.set(context, { begin: close, end: listen });
  listen();

  const isWriting = () =>
    ledgerNow(page).requests.some(
      (each) => isWrite(each) && isCaused(each) && each.type !== "WebSocket" && (!each.endedAt || each.reading),
    );
  return {
    [Symbol.asyncDispose]: stop,
    async problems(allow) {
      const lasting = {
        ...visitTo(page),
        deadline: { at: Number.POSITIVE_INFINITY, signal: new AbortController().signal },
      };
      await holds(lasting, Date.now() + LAST_WRITE_MS, () => page.broken.aborted || !isWriting());
      close();
      const problems = stretches.flatMap((stretch) => problemsIn(stretch, allow));
      return hideSecrets(problems, [...page.secrets.list(), ...secretsInAddresses(problems)]);
    },
  };
}

function stretchOf({ page: { journal, tab } }: BorrowedContext): Stretch {
  const look = { ...EMPTY_LOOK, url: tab.url };
  const recording = { interest: interestOf([]), before: look, firstStep: 0, stepCount: journal.step + 1 };
  return { evidence: evidenceOf(journal, recording, look, []), requests: [...journal.requests] };
}

function problemsIn({ evidence, requests }: Stretch, allow: Allowance[]): Problem[] {
  const answered = evidence.requests.map((request, index) => ({ ...request, ...requests[index], step: request.step }));
  const found = applyRules({ ...analyse({ ...evidence, requests: answered }), checks: [] }, allow);
  // A test that moves on cuts its own writes off, and those have not failed.
  const isFailedWrite = ({ request }: (typeof found)[number]) => request && isWrite(request) && !request.cancelled;
  return problemsAmong(
    found.filter(
      (each) => each.exception || (/^(?:request_failed|http_error)$/.test(each.rule.code) && isFailedWrite(each)),
    ),
  );
}
