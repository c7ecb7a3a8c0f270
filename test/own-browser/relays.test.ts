import { describe, expect, test } from "vitest";
import { begin } from "../../lib/browser/page/exchange.ts";
import { openJournal } from "../../lib/browser/page/journal.ts";
import { ledgerNow } from "../../lib/browser/page/ledger.ts";
import { pairRelays } from "../../lib/browser/page/relays.ts";

/** Takes requests in the order in which they are told, and gives the statuses that the ledger has. */
function record(...told) {
  const journal = openJournal();
  const relays = pairRelays(journal);
  journal.step = 0;
  for (const [startedAt, { sentAt, byWorker = false, ...answer }] of told.entries()) {
    const request = { step: 0, method: "POST", url: "https://shop.test/save", type: "Fetch", startedAt };
    relays.note(Object.assign(begin(request, journal), answer), sentAt, byWorker);
  }
  return ledgerNow({ journal, tab: { url: "https://shop.test/" } }).requests.map(({ status }) => status);
}

const page = { sentAt: 1, status: 202, answeredLocally: true };
const worker = (status, sentAt = 2) => ({ sentAt, byWorker: true, status });

describe.each([
  ["the page", (own, copy) => [own, copy]],
  ["the worker", (own, copy) => [copy, own]],
])("when %s tells of a write first", (_, inOrder) => {
  test("the server's answer counts, not the worker's", () =>
    expect(record(...inOrder(page, worker(500)))).toEqual([500]));
  test("one that is only passed on counts once", () =>
    expect(record(...inOrder({ sentAt: 1, status: 201 }, worker(201)))).toEqual([201]));
  test("the worker's own retry counts", () =>
    expect(record(...inOrder(page, worker(500)), worker(201, 3))).toEqual([500, 201]));
});

test("a worker's write from before the page's is no copy of it", () =>
  expect(record(worker(500, 0), page)).toEqual([500, 202]));
