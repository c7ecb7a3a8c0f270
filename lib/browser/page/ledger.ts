import { type Ledger, ledgerOf } from "../../ledger/ledger.ts";
import type { Exchange, Journal } from "./journal.ts";

/** The ledger in its current state. The action is all the input since `actionAt` and, until there has been any, the load. */
export function ledgerNow({ journal, tab }: { journal: Journal; tab: { url: string } }): Ledger<Exchange> {
  const { inputs, navigations, actionAt, step } = journal;
  const hasActed = actionAt !== undefined && step >= 0;
  const firstStep = hasActed ? (inputs.find(({ at = 0 }) => at >= actionAt)?.step ?? step) : 0;
  const requests = [...new Set([...journal.requests, ...journal.inFlight])];
  return ledgerOf({ requests, navigations, inputs, firstStep, stepCount: hasActed ? step + 1 : 0, pageUrl: tab.url });
}
