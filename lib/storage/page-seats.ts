// Keeps an account to its number of live pages, exactly, with no write in the calls that follow a page's first.
import { ApiError } from "../contract/errors.ts";
import { randomHex } from "./ids.ts";
import { accountPartition } from "./layout.ts";
import { ABSENT, type ItemKey, type Table } from "./table.ts";

interface Seats {
  /** By seat. One that is free has "". */
  sessionIds: string[];
  revision: string;
}

const keyOf = (accountId: string): ItemKey => ({ pk: accountPartition(accountId), sk: "live-pages" });

/**
 * Answers with the lowest seat that is free. `listUsers` gives the sessions that have a page or are opening one.
 * This session must already be among them.
 */
export async function takeSeat(
  table: Table,
  accountId: string,
  { sessionId, most }: { sessionId: string; most: number },
  listUsers: () => Promise<string[]>,
): Promise<number> {
  for (;;) {
    // In this order: a session that wakes after it was seen idle changes the revision too.
    const seats = await table.get<Seats>(keyOf(accountId));
    const users = await listUsers();
    const taken = (seats?.sessionIds ?? []).map((id) => (id !== sessionId && users.includes(id) ? id : ""));
    const others = taken.filter(Boolean);
    if (others.length >= most) {
      const hint = `Close one (DELETE /sessions/:id), or wait until one has been idle too long: ${others.join(", ")}.`;
      throw new ApiError("quota_exceeded", `This account can have ${most} live pages at once.`, { hint });
    }
    const seat = [...taken, ""].indexOf("");
    const next = { sessionIds: taken.toSpliced(seat, 1, sessionId), revision: randomHex(8) };
    const unchanged = {
      when: `${ABSENT} OR #revision IN (:read, :written)`,
      values: { read: seats?.revision ?? next.revision, written: next.revision },
    };
    if (await table.put(keyOf(accountId), next, unchanged)) return seat;
  }
}

export const removeSeats = (table: Table, accountId: string): Promise<boolean> => table.delete(keyOf(accountId));
