import { report as script } from "#web";
import type { Report } from "../contract/resources/reports.ts";
import { type Page, policyFor } from "./page.ts";
import { renderReport } from "./report/render.ts";
import { REPORT_STYLE } from "./report/style.ts";

/** The policy would stop a page's markup, should any get past the escaping. */
export function reportPage(report: Report, base: string): Page {
  const page = renderReport(report, `${base}/history`);
  return { page, policy: policyFor(base, REPORT_STYLE, script) };
}
