// A report is one object in the bucket. The table lists it by its verdict: for the account, and for its live session.

import { ApiError } from "../contract/errors.ts";
import { KEPT_FOR_SEC } from "../contract/limits.ts";
import {
  LISTED_VERDICTS,
  REPORT_ID,
  type Report,
  type ReportEntry,
  type ReportList,
  type ReportQuery,
} from "../contract/resources/reports.ts";
import { actionKey } from "./actions.ts";
import type { Bucket, Stores } from "./bucket.ts";
import { sortableId } from "./ids.ts";
import { accountPartition, expiresIn, objectKey } from "./layout.ts";
import { type Links, parseWithFreshLinks } from "./links.ts";
import type { Table } from "./table.ts";

const PAGE_SIZE = 50;
/** With these a whole page of entries fits in the 1 MB that one query gives. */
const LONGEST = { summary: 2000, url: 300, steps: 200 };

type Entry = Omit<ReportEntry, "reportUrl">;

/** The start of the sort keys of one list. An id, which sorts by time, ends each. */
const listOf = (verdict: ReportQuery["verdict"] = "none", sessionId = "all"): string =>
  `report#${sessionId}#${verdict}#`;

const keysOf = (accountId: string, id: string, { verdict, session_id }: Report) =>
  [...new Set([listOf(verdict), listOf(verdict, session_id)])].map((list) => ({
    pk: accountPartition(accountId),
    sk: list + id,
  }));

function entryOf(id: string, created_at: string, report: Report): Entry {
  const { verdict, outcome, session_id, timeline } = report;
  const cut = (text: string, longest: number) =>
    text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
  const steps = timeline
    .filter(({ action, phase, status }) => action && phase !== "setup" && status !== "skipped")
    .map(({ action, label, target = "" }) => `${action} ${label ? `“${label}”` : target}`.trim());
  const url = report.url && cut(report.url, LONGEST.url);
  const summary = cut(report.summary, LONGEST.summary);
  return { id, created_at, url, verdict, outcome, summary, steps: cut(steps.join(", "), LONGEST.steps), session_id };
}

export const newReportId = (): string => `rep_${sortableId()}`;

export async function saveReport(
  { bucket, table }: Stores,
  accountId: string,
  id: string,
  report: Report,
): Promise<void> {
  const created_at = new Date().toISOString();
  const expiresAt = expiresIn(KEPT_FOR_SEC.report);
  // The page shows images by their links, so inline copies would only take up room.
  const withoutData = (_: string, value?: { url?: string; data?: string }) =>
    value?.url && value.data ? { ...value, data: undefined } : value;
  await bucket.put(objectKey("reports", accountId, id), {
    body: JSON.stringify({ ...report, created_at }, withoutData),
  });
  const entry = entryOf(id, created_at, report);
  await Promise.all(keysOf(accountId, id, report).map((key) => table.put(key, { entry, expiresAt })));
}

export async function readReport(
  bucket: Bucket,
  links: Links,
  accountId: string,
  id: string,
): Promise<Report | undefined> {
  const json = REPORT_ID.test(id) ? await bucket.getText(objectKey("reports", accountId, id)) : undefined;
  if (json === undefined) return undefined;
  const stored = parseWithFreshLinks<Partial<Report> & Omit<Report, LaterField>>(json, links, accountId);
  const bareSteps = stored.step_results.map(({ action, phase, status, error }) => {
    return { action, phase, status, error, events: [] };
  });
  return { notes: [], requests: [], timeline: bareSteps, ...stored };
}

/** What version 0.1.0 did not store. */
type LaterField = "notes" | "requests" | "timeline";

export async function requireReport(bucket: Bucket, links: Links, accountId: string, id: string): Promise<Report> {
  const report = await readReport(bucket, links, accountId, id);
  if (report) return report;
  throw new ApiError("not_found", "There is no such report.", { hint: "Reports are kept for 7 days." });
}

export async function listReports(
  table: Table,
  links: Links,
  accountId: string,
  { verdict, session_id, cursor, limit = PAGE_SIZE }: ReportQuery,
): Promise<ReportList> {
  const lists = await Promise.all(
    (verdict ? [verdict] : LISTED_VERDICTS).map((each) => {
      const prefix = listOf(each, session_id);
      // One more than is asked for tells whether there is another page.
      const listing = { prefix, after: cursor && prefix + cursor, limit: limit + 1, newestFirst: true };
      return table.list<{ entry: Entry }>(accountPartition(accountId), listing);
    }),
  );
  const entries = lists.flatMap(({ items }) => items.map(({ entry }) => entry)).sort((a, b) => (a.id < b.id ? 1 : -1));
  const reports = entries
    .slice(0, limit)
    .map((entry) => ({ ...entry, reportUrl: links.sign("reports", accountId, entry.id) }));
  return { reports, cursor: entries.length > limit ? reports.at(-1)?.id : undefined };
}

/** The report goes last, so that a deletion that was cut off can be asked for again. A pinned copy of an image stays. */
export async function deleteReport(stores: Stores, links: Links, accountId: string, id: string): Promise<void> {
  const { bucket, table } = stores;
  const report = await requireReport(bucket, links, accountId, id);
  const { images, recording, recheck, checks } = report;
  const all = [...Object.values(images ?? {}), recording, recheck?.image, ...checks.map(({ image }) => image)];
  await Promise.all(all.map((image) => image && bucket.delete(objectKey("images", accountId, image.id))));
  if (report.session_id) await bucket.delete(actionKey(accountId, report.session_id, id));
  await Promise.all(keysOf(accountId, id, report).map((key) => table.delete(key)));
  await bucket.delete(objectKey("reports", accountId, id));
}
