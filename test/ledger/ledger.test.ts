import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ledgerOf } from "../../lib/ledger/ledger.ts";
import { PAGE, sent } from "../verdict/evidence.ts";

const entriesOf = (requests, more) =>
  ledgerOf({
    requests,
    navigations: [],
    inputs: [{ step: 0, at: 900 }],
    firstStep: 0,
    stepCount: 1,
    pageUrl: PAGE,
    ...more,
  }).requests;
const lastOf = (...given) => entriesOf(...given).at(-1);
const save = (more) => sent("/api/save", more);
const atLoad = { step: -1, startedAt: 100, endedAt: 110 };
const message = (more) =>
  sent("wss://shop.test/live", {
    method: "SEND",
    type: "WebSocket",
    status: undefined,
    ending: undefined,
    endedAt: undefined,
    ...more,
  });

describe("a write's cause", () => {
  test.each([
    ["a save", "action", [save()]],
    ["a name alone removes nothing", "action", [sent("/api/logs", { status: 500 })]],
    ["a beacon alone may be the save", "action", [sent("/b", { type: "Ping" })]],
    [
      "a form service that carries the typing",
      "action",
      [sent("https://forms.test/f", { tracker: true, carries: [0] })],
    ],
    ["a name beside an accepted write", "incidental", [save(), sent("/api/logs", { status: 500 })]],
    ["a name beside a write that failed", "action", [save({ status: 500 }), sent("/api/logs")]],
    ["a name with typing that the save lacks", "action", [save(), sent("/api/logs", { carries: [0] })]],
    ["a named beacon", "incidental", [sent("/analytics/hit", { type: "Ping" })]],
    ["a tracker on another site", "incidental", [sent("https://ads.test/bid", { tracker: true })]],
    [
      "a name that the load sent to as well",
      "incidental",
      [sent("/collect", atLoad), sent("/collect", { bodyHash: "b" })],
    ],
    ["an older timer's write, where the action has none", "action", [save({ ambient: true })]],
    ["an older timer's write beside the action's", "background", [save(), sent("/api/sync", { ambient: true })]],
    [
      "an older timer's write that failed before too",
      "background",
      [save({ ...atLoad, status: 500 }), save({ ambient: true, bodyHash: "b" })],
    ],
    [
      "the next turn of a long poll",
      "background",
      [save({ ...atLoad, endedAt: 950 }), save({ ambient: true, bodyHash: "b" })],
    ],
    ["a message that nobody answers", "action", [message()]],
    ["the same beside an accepted save", "incidental", [save(), message()]],
    [
      "the same after an acknowledged one of its kind",
      "action",
      [message({ ending: { state: "accepted" } }), message({ startedAt: 1100 })],
    ],
  ])("%s: %s", (_, cause, requests) => expect(lastOf(requests).cause).toBe(cause));

  test("is the next page where that sent it as it loaded", () => {
    const navigations = [{ step: 0, at: 990 }];
    expect([lastOf([save()], { navigations }).cause, lastOf([save({ carries: [0] })], { navigations }).cause]).toEqual([
      "next page",
      "action",
    ]);
  });

  test("is the action's whenever it carries typing that no accepted write does", async () => {
    const named = fc.record({
      url: fc.constantFrom("/api/logs", "/analytics", "/collect", "https://ads.test/bid", "/api/status"),
      type: fc.constantFrom("Fetch", "Ping", "XHR"),
      tracker: fc.boolean(),
      ambient: fc.boolean(),
      status: fc.constantFrom(200, 404, 500),
    });
    await fc.assert(
      fc.property(named, fc.boolean(), ({ url, ...more }, hasSave) => {
        expect(lastOf([...(hasSave ? [save()] : []), sent(url, { ...more, carries: [0] })]).cause).toBe("action");
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});

test.each([
  ["a 201", "accepted", { status: 201 }],
  ["a 422", "refused", { status: 422 }],
  ["a 504", "unknown", { status: 504 }],
  ["a refusal inside a 200", "refused", { ending: { state: "refused" } }],
  ["a page in answer", "unknown", { ending: { state: "unreadable" } }],
  ["a handshake that nothing follows", "unknown", { ending: { state: "handshake" } }],
  ["a dropped connection", "unknown", { status: undefined, networkError: "net::ERR_EMPTY_RESPONSE" }],
  ["no answer yet", "pending", { status: undefined, ending: undefined, endedAt: undefined }],
])("after %s a write is %s", (_, state, more) => expect(lastOf([save(more)]).state).toBe(state));

test("a handshake and what a page asks again as it did at load are reads", () => {
  const kinds = (requests) => entriesOf(requests).map(({ kind }) => kind);
  expect(kinds([save({ ending: { state: "handshake" } }), save()])).toEqual(["read", "write"]);
  expect(
    kinds([save({ ...atLoad, bodyHash: "a" }), save({ bodyHash: "a" }), save({ bodyHash: "b" })]).slice(1),
  ).toEqual(["read", "write"]);
});
