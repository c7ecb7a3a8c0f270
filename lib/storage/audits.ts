// An audit's report is one object beside the reports of its runs, and lasts as long.
import type { AuditAnswer } from "../contract/diagnosis/audit.ts";
import type { Bucket } from "./bucket.ts";
import { sortableId } from "./ids.ts";
import { objectKey } from "./layout.ts";
import { type Links, parseWithFreshLinks } from "./links.ts";

export type AuditFindings = Pick<AuditAnswer, "summary" | "results" | "warnings">;
export type StoredAudit = AuditFindings & { created_at: string };

/** Answers with its signed link. */
export async function saveAudit(
  bucket: Bucket,
  links: Links,
  accountId: string,
  found: AuditFindings,
): Promise<string> {
  const id = `aud_${sortableId()}`;
  const stored: StoredAudit = { ...found, created_at: new Date().toISOString() };
  await bucket.put(objectKey("reports", accountId, id), { body: JSON.stringify(stored) });
  return links.sign("reports", accountId, id);
}

export async function readAudit(
  bucket: Bucket,
  links: Links,
  accountId: string,
  id: string,
): Promise<StoredAudit | undefined> {
  const json = await bucket.getText(objectKey("reports", accountId, id));
  return json === undefined ? undefined : parseWithFreshLinks(json, links, accountId);
}
