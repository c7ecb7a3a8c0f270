import * as fc from "fast-check";
import { expect, test } from "vitest";
import { abridge } from "../../lib/evidence/abridge.ts";

const abridged = (value) => JSON.parse(abridge(JSON.stringify(value)));

test("the one refusal in a long batch is kept, and most of the rest is not", () => {
  const results = Array.from({ length: 5000 }, (_, id) => ({ id, status: id === 4321 ? "failed" : "ok" }));
  const kept = abridged({ results }).results;
  expect(kept).toContainEqual({ id: 4321, status: "failed" });
  expect(kept.length).toBeLessThan(20);
});

test("an error in the middle of a long stream is kept", () => {
  const lines = Array.from({ length: 2000 }, (_, at) => `data: {"${at === 1000 ? "error" : "text"}":"part ${at}"}`);
  const kept = abridge(lines.join("\n"));
  expect(kept).toContain('data: {"error":"part 1000"}');
  expect(kept.length).toBeLessThan(7000);
});

test("tokens are not kept, by their names or by their looks", () => {
  const token = "a1b2c3d4e5f6a7b8c9d0e1f2a3b4";
  expect(abridged({ csrf: "sunshine", note: `Use ${token} now`, message: "Bad token" })).toEqual({
    csrf: "[hidden]",
    note: "Use [hidden] now",
    message: "Bad token",
  });
  expect(abridge(`<input value="${token}">`)).not.toContain(token);
});

test("JSON stays JSON of the same kind", async () => {
  const kindOf = (value) => (Array.isArray(value) ? "array" : typeof value);
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(kindOf(abridged(value))).toBe(kindOf(value));
    }),
    { seed: 5, numRuns: 300 },
  );
});
