import * as fc from "fast-check";
import { expect, test } from "vitest";
import { noHappenings } from "../../lib/contract/evidence.ts";
import { leastTelling } from "../../lib/evidence/overflow.ts";
import { passage, sent } from "../verdict/evidence.ts";

const dropping = (list, entries) => leastTelling(list, { ...noHappenings(), [list]: entries });
const failedWrite = sent("/api/save", { status: 500 });

test("a picture is dropped at no loss, and a read at a loss", () => {
  const read = sent("/api/items", { method: "GET" });
  const picture = sent("/a.png", { method: "GET", type: "Image" });
  expect(dropping("requests", [failedWrite, read, picture])).toEqual({ index: 2, isLoss: false });
  expect(dropping("requests", [failedWrite, read])).toEqual({ index: 1, isLoss: true });
});

test("a failed write is never dropped while anything else is left", async () => {
  const other = fc.oneof(
    fc.record({ method: fc.constant("GET"), status: fc.constantFrom(200, 404, 500, undefined) }),
    fc.record({ status: fc.constantFrom(200, 302), ambient: fc.boolean() }),
  );
  await fc.assert(
    fc.property(fc.array(other, { minLength: 1, maxLength: 5 }), fc.nat(5), (others, at) => {
      const requests = others.map((more) => sent("/api/other", more)).toSpliced(at, 0, failedWrite);
      expect(requests[dropping("requests", requests).index]).not.toBe(failedWrite);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("plain text goes before an alert, and a repeated exception before a new one", () => {
  expect(dropping("sightings", [passage("Declined", { role: "alert" }), passage("Row 7")]).index).toBe(1);
  const thrown = ["TypeError", "RangeError", "TypeError"].map((message) => ({ step: 0, at: 0, message }));
  expect(dropping("exceptions", thrown)).toEqual({ index: 2, isLoss: false });
});
