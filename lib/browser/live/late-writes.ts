// A write may fail after its call has answered. The next verdict reports it, once.
import type { Evidence } from "../../contract/evidence.ts";
import { endingOf } from "../../ledger/ending.ts";
import { isCaused, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { ledgerNow } from "../page/ledger.ts";
import type { Page } from "../page/page.ts";

const MOST_UNREPORTED = 20;

/** For a call that will not judge what has happened since the last one. A write that was sent again is left to its retry. */
export function keepLateWrites(page: Page): void {
  const { journal } = page;
  const writes = ledgerNow(page).requests.filter(
    (each) => each.step >= 0 && each.kind === "write" && isCaused(each) && !mayOnlyMeasure(each),
  );
  const latest = new Map(writes.map((write) => [`${write.method} ${write.url} ${write.bodyHash}`, write.id]));
  const ids = new Set(latest.values());
  journal.unreported = [...journal.unreported, ...journal.requests.filter(({ id }) => ids.has(id))].slice(
    -MOST_UNREPORTED,
  );
}

export function forgetReportedWrites({ journal }: Page, { lateFailures = [] }: Evidence): void {
  const reported = new Set(lateFailures.map(({ id }) => id));
  journal.unreported = journal.unreported.filter(
    (write) => !reported.has(write.id) && (endingOf(write).failure || !write.endedAt),
  );
}
