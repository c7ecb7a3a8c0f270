// A sweep is two objects in the bucket: what it found, and the snapshots that a later sweep compares with.
import type { Snapshot } from "../contract/diagnosis/layout.ts";
import { SWEEP_ID, type SweepAnswer } from "../contract/diagnosis/sweep.ts";
import { ApiError } from "../contract/errors.ts";
import type { Bucket } from "./bucket.ts";
import { sortableId } from "./ids.ts";
import { objectKey } from "./layout.ts";
import { type Links, parseWithFreshLinks } from "./links.ts";

export type SweepFindings = Pick<SweepAnswer, "summary" | "pages" | "warnings">;
export type StoredSweep = SweepFindings & { created_at: string };
/** By the place of its page. */
export type Snapshots = (Snapshot | null)[];

export interface SweepStore {
  save(findings: SweepFindings, snapshots: Snapshots): Promise<Pick<SweepAnswer, "id" | "reportUrl">>;
  /** Both throw `not_found`. */
  read(id: string): Promise<StoredSweep>;
  readSnapshots(id: string): Promise<Snapshots>;
}

export function sweepStore(bucket: Bucket, links: Links, accountId: string): SweepStore {
  const keyOf = (id: string, part: string) => objectKey("sweeps", accountId, `${id}-${part}`);
  async function textOf(id: string, part: string): Promise<string> {
    const json = SWEEP_ID.test(id) ? await bucket.getText(keyOf(id, part)) : undefined;
    if (json !== undefined) return json;
    const hint = "A sweep is kept for 7 days, by the service that made it. Sweep without since, for a new baseline.";
    throw new ApiError("not_found", "since: there is no such sweep, or it has expired.", { hint });
  }
  return {
    async save(findings, snapshots) {
      const id = `swp_${sortableId()}`;
      const stored: StoredSweep = { ...findings, created_at: new Date().toISOString() };
      await Promise.all([
        bucket.put(keyOf(id, "findings"), { body: JSON.stringify(stored) }),
        bucket.put(keyOf(id, "snapshots"), { body: JSON.stringify(snapshots) }),
      ]);
      return { id, reportUrl: links.sign("reports", accountId, id) };
    },
    read: async (id) => parseWithFreshLinks(await textOf(id, "findings"), links, accountId),
    readSnapshots: async (id) => JSON.parse(await textOf(id, "snapshots")),
  };
}
