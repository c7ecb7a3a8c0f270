// How an audit is put to a person, in its report and in the playground.
import type { Fault } from "../contract/browsing/writes.ts";
import type { AuditResult } from "../contract/diagnosis/audit.ts";
import { spaced } from "./wording.ts";

export const FAULT_NAMES: Record<Fault, string> = {
  500: "Server error (500)",
  401: "Signed out (401)",
  drop: "Connection dropped",
  hang: "No answer",
  "lose-reply": "Reply lost",
};

export const findingsLabel = ({ findings }: AuditResult): string => findings.map(spaced).join(", ") || "handled";

export function auditTone(results: AuditResult[]): "pass" | "fail" | "uncertain" {
  const findings = results.flatMap(({ findings }) => findings);
  if (findings.length === 0) return "pass";
  return findings.every((finding) => finding === "no_write") ? "uncertain" : "fail";
}
