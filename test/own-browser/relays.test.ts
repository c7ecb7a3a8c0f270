import { describe, expect, test } from "vitest";
import { begin } from "../../lib/browser/page/exchange.ts";
import { openJournal } from "../../lib/browser/page/journal.ts";
import { pairRelays } from "../../lib/browser/page/relays.ts";

/** Takes requests in the order in which they are told, and gives the statuses that stay on record. */
function record(...told) {
  const journal = openJournal();
  const relays = pairRelays(journal);
  for (const [startedAt, { sentAt, byWorker = false, status }] of told.entries()) {
    const exchange = { step: 0, method: "POST", url: "https://shop.test/save", type: "Fetch", startedAt };
    begin(exchange, journal);
    relays.note(exchange, sentAt, byWorker);
    relays.answered(Object.assign(exchange, { status }));
  }
  return journal.requests.map(({ status }) => status);
}

const page = { sentAt: 1, status: 200 };
const worker = (status, sentAt = 2) => ({ sentAt, byWorker: true, status });

describe.each([
  ["the page", (copy) => [page, copy]],
  ["the worker", (copy) => [copy, page]],
])("when %s tells of a write first", (_, inOrder) => {
  test("a refusal comes last", () => expect(record(...inOrder(worker(500)))).toEqual([200, 500]));
  test("an accepted write counts once", () => expect(record(...inOrder(worker(201)))).toEqual([200]));
  test("the worker's own retry counts", () =>
    expect(record(...inOrder(worker(500)), worker(201, 3))).toEqual([200, 500, 201]));
});

test("a worker's write from before the page's is no copy of it", () =>
  expect(record(worker(500, 0), page)).toEqual([500, 200]));
