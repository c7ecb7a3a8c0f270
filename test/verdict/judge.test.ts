import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judgement } from "../../lib/contract/browsing/verify.ts";
import { BOX, evidenceOf, judged, look, PAGE, passage, sent } from "./evidence.ts";

const SEEDED = { seed: 5, numRuns: 300 };
const located = { key: "k", selector: "#k", box: BOX };
const inAfter = (evidence, more) => ({ ...evidence, after: { ...evidence.after, ...more } });
const adding = (list, entry) => (evidence) => ({ ...evidence, [list]: [...evidence[list], entry] });

const FAULTS = {
  request_failed: adding("requests", sent("/api/charge", { status: 500 })),
  http_error: adding("requests", sent("/checkout", { type: "Document", topLevel: true, status: 502 })),
  page_error: adding("exceptions", { step: 0, at: 5000, message: "TypeError: cart is undefined" }),
  unexpected_dialog: adding("dialogs", { step: 0, kind: "confirm", text: "Go on?", accepted: false }),
  not_settled: adding("pending", "POST /api/charge"),
  error_message: (evidence) =>
    inAfter(evidence, { passages: [...evidence.after.passages, passage("Something went wrong", { role: "alert" })] }),
  validation_error: (evidence) => inAfter(evidence, { invalid: [{ ...located, message: "Email: too short" }] }),
  challenge: (evidence) => inAfter(evidence, { challenges: [{ ...located, kind: "captcha" }] }),
};

const NOISE = [
  adding("requests", sent("/analytics/hit", { type: "Ping", status: 500 })),
  adding("requests", sent("/api/inbox", { method: "GET", ambient: true, status: 503 })),
  adding("requests", sent("/favicon.ico", { method: "GET", type: "Other", status: 404 })),
  adding(
    "requests",
    sent("https://ads.test/bid", { tracker: true, status: undefined, networkError: "net::ERR_FAILED" }),
  ),
  adding("exceptions", { step: -1, at: 0, message: "ReferenceError: legacy is not defined" }),
  adding("exceptions", { step: 0, at: 0, message: "Error: no slot", foreign: true }),
  adding("sightings", { ...passage("12:00:01", { ambient: true }), step: 0 }),
];

const phrase = fc.constantFrom("Saved", "Not saved", "Account", "Blue", "3 items", "4 items", "Café ☕");
const anyPassage = fc
  .record({
    text: phrase,
    key: fc.constantFrom("a", "b", "c"),
    written: fc.boolean(),
    ambient: fc.boolean(),
    doubtful: fc.boolean(),
  })
  .map((fields) => ({ ...fields, box: BOX }));
const passages = fc.array(anyPassage, { maxLength: 4 });
const anyEvidence = fc
  .tuple(passages, passages, passages, fc.subarray(NOISE), fc.boolean())
  .map(([before, after, brief, noise, domChanged]) =>
    noise.reduce(
      (evidence, add) => add(evidence),
      evidenceOf({
        before: look(before),
        after: look(after),
        sightings: brief.map((each) => ({ ...each, doubtful: false, step: 0 })),
        inputs: [{ step: 0, action: "click", commits: true, domChanged }],
      }),
    ),
  );
const anyExpectations = fc.array(
  fc.oneof(
    fc.record({ type: fc.constant("text"), text: fc.constantFrom("Saved", "Blue", "4 items"), not: fc.boolean() }),
    fc.record({ type: fc.constant("url"), url: fc.constantFrom("/account", "/done"), not: fc.boolean() }),
    fc.record({ type: fc.constant("changed") }),
  ),
  { maxLength: 3 },
);

test.each(Object.keys(FAULTS))("%s makes a met expectation uncertain, and no expectation a failure", (code) => {
  const evidence = FAULTS[code](evidenceOf());
  expect(judged(evidence)).toMatchObject({ verdict: "uncertain", next: "escalate", problems: [{ code }] });
  const unasked = judged(evidence, []);
  expect(unasked).toMatchObject({ verdict: "fail", problems: [{ code }] });
  expect(unasked.summary).toContain(unasked.problems[0].message);
});

test("nothing passes with a fault in it, whatever else happened", async () => {
  await fc.assert(
    fc.property(
      anyEvidence,
      anyExpectations,
      fc.constantFrom(...Object.values(FAULTS)),
      (evidence, expected, addFault) => {
        expect(judged(addFault(evidence), expected).verdict).not.toBe("pass");
      },
    ),
    SEEDED,
  );
});

test("noise changes no verdict", async () => {
  expect(judged(NOISE.reduce((evidence, add) => add(evidence), evidenceOf())).verdict).toBe("pass");
  await fc.assert(
    fc.property(anyEvidence, anyExpectations, fc.constantFrom(...NOISE), (evidence, expected, addNoise) => {
      expect(judged(addNoise(evidence), expected).verdict).toBe(judged(evidence, expected).verdict);
    }),
    SEEDED,
  );
});

test("judging repeats itself, leaves its evidence alone, and keeps to the contract", async () => {
  const verdicts = new Set();
  await fc.assert(
    fc.property(anyEvidence, anyExpectations, (evidence, expected) => {
      const copy = structuredClone(evidence);
      const answer = judged(evidence, expected);
      expect(evidence).toEqual(copy);
      expect(judged(copy, expected)).toEqual(answer);
      expect(judged(copy, expected.toReversed()).verdict).toBe(answer.verdict);
      judgement.parse(answer);
      verdicts.add(answer.verdict);
      expect(answer.next === "done").toBe(answer.verdict === "pass");
      if (answer.verdict === "pass")
        expect([answer.problems, answer.checks.filter(({ passed }) => !passed)]).toEqual([[], []]);
    }),
    SEEDED,
  );
  expect(verdicts.size).toBe(3);
});

test("a failed step fails, though the expectation holds", () => {
  const step = { step_index: 0, action: "click", status: "error", error: "#save is covered by #wall", url: PAGE };
  expect(judged(evidenceOf(), undefined, step)).toMatchObject({
    verdict: "fail",
    summary: "Step 0 (click) failed: #save is covered by #wall.",
  });
});

test("a missing text proves nothing on a page that was too long to read", () => {
  const evidence = evidenceOf({ before: look([passage("Draft")]), after: look([], { truncated: "text" }) });
  expect(judged(evidence, [{ type: "text", text: "Draft", not: true }]).verdict).toBe("uncertain");
});

test.each([
  ["nothing was sent", {}, "retry"],
  ["what looks like analytics was sent", { requests: [sent("/analytics/hit")] }, "escalate"],
  ["something was stored", { after: look([passage("Account")], { stored: ["localStorage"] }) }, "escalate"],
  ["only the load sent something", { requests: [sent("/api/visit", { step: -1 })] }, "retry"],
  ["a save was sent", { requests: [sent("/api/save")] }, "escalate"],
  ["a GET was sent", { requests: [sent("/api/delete?id=1", { method: "GET" })] }, "escalate"],
  ["a beacon was sent to the app", { requests: [sent("/api/order", { type: "Ping" })] }, "escalate"],
  ["a file was downloaded", { downloads: [{ step: 0, name: "a.csv", url: PAGE }] }, "escalate"],
  ["the page is still busy", { pending: ["a navigation"] }, "escalate"],
])("after a click that showed nothing, where %s, next is right", (_, changes, next) => {
  const still = {
    after: look([passage("Account")]),
    inputs: [{ step: 0, action: "click", commits: true, domChanged: false }],
  };
  expect(judged(evidenceOf({ ...still, ...changes }))).toMatchObject({ verdict: "fail", next });
});

const later = { startedAt: 2000, endedAt: 2010 };
test.each([
  ["the same request succeeded", sent("/api/save?t=1", { status: 503 }), sent("/api/save?t=2", later), "pass"],
  [
    "another body succeeded",
    sent("/api/save", { status: 503, bodyHash: "a" }),
    sent("/api/save", { ...later, bodyHash: "b" }),
    "uncertain",
  ],
  [
    "another PUT to its address succeeded",
    sent("/api/me", { method: "PUT", status: 503, bodyHash: "a" }),
    sent("/api/me", { ...later, method: "PUT", bodyHash: "b" }),
    "uncertain",
  ],
  ["another record succeeded", sent("/api/save?id=1", { status: 503 }), sent("/api/save?id=2", later), "uncertain"],
  [
    "its twin had been sent alongside",
    sent("/api/save", { status: 503, endedAt: 1500 }),
    sent("/api/save"),
    "uncertain",
  ],
  [
    "the retry failed too",
    sent("/api/save", { status: 503 }),
    sent("/api/save", { ...later, status: 503 }),
    "uncertain",
  ],
])("a failed request, after which %s", (_, failed, next, verdict) => {
  expect(judged(evidenceOf({ requests: [failed, next] })).verdict).toBe(verdict);
});
