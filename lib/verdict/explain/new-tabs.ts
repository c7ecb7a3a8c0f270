import type { StepResult } from "../../contract/browsing/sequence.ts";
import { shortUrl, withoutQuery } from "../../text/short-url.ts";

/** Says in the summary where the next step will land. */
export function withNewTabs<Judged extends { summary: string }>(judged: Judged, steps: StepResult[]): Judged {
  const opened = steps.flatMap(({ newTabs = [] }) => newTabs);
  if (opened.length === 0) return judged;
  const named = opened.map(({ number, url }) => `tab ${number} at ${shortUrl(withoutQuery(url))}`).join(", ");
  const count = opened.length === 1 ? "A new tab" : `${opened.length} new tabs`;
  return { ...judged, summary: `${count} opened: ${named}. ${judged.summary}` };
}
