import { deleteReport, listReports, requireReport } from "../storage/reports.ts";
import type { Handlers } from "./handler.ts";

export const reportHandlers = {
  listReports: ({ runtime, caller: { account, links }, request }) =>
    listReports(runtime.table, links, account.id, request),
  async getReport({ runtime, caller: { account, links }, id }) {
    const report = await requireReport(runtime.bucket, links, account.id, id);
    return { id, ...report, reportUrl: links.sign("reports", account.id, id) };
  },
  async deleteReport({ runtime, caller: { account, links }, id }) {
    await deleteReport(runtime, links, account.id, id);
    return { id, deleted: true };
  },
} satisfies Partial<Handlers>;
