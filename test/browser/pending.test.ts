import { describe, expect, test } from "vitest";
import { BUDGET } from "../../lib/browser/settle/budgets.ts";
import { pendingInDocument, pendingRequest } from "../../lib/browser/settle/pending.ts";
import { ledgerOf } from "../../lib/ledger/ledger.ts";

const PAGE = "https://shop.test/account";
const ACTION_AT = 1_000_000;
const request = (path, more) => ({
  id: path,
  step: 0,
  method: "GET",
  url: `https://shop.test${path}`,
  type: "Fetch",
  startedAt: ACTION_AT + 100,
  ...more,
});
const save = (more) => request("/api/save", { method: "POST", ...more });

/** For how long a request is waited for, to the nearest 100 ms. */
function waitFor(one, { others = [], ...moment } = {}) {
  const stepCount = "actionAt" in moment ? 0 : 1;
  const { requests } = ledgerOf({
    requests: [...others, one],
    navigations: [],
    inputs: [],
    firstStep: 0,
    stepCount,
    pageUrl: PAGE,
  });
  const isPendingAfter = (ms) =>
    pendingRequest(requests.at(-1), {
      now: one.startedAt + ms,
      actionAt: ACTION_AT,
      pageUrl: PAGE,
      requests,
      ...moment,
    });
  if (isPendingAfter(600_000)) return isPendingAfter(0).decisive ? "the end" : "the end, though it decides nothing";
  return 100 * Array.from({ length: 100 }).findIndex((_, tenths) => !isPendingAfter(tenths * 100));
}

describe("a request is waited for", () => {
  test.each([
    ["the action's write", save(), {}, "the end"],
    ["the action's read", request("/api/items"), {}, "the end"],
    ["a script", request("/app.js", { type: "Script", loaderId: "1" }), {}, "the end"],
    ["a worker's script", request("/worker.js", { type: "Script" }), {}, BUDGET.followUp],
    ["a read after the write's answer", request("/api/items"), { others: [save({ status: 200 })] }, BUDGET.followUp],
    ["a read at load", request("/api/items"), { actionAt: undefined }, BUDGET.load],
    ["a long poll", request("/socket.io/poll"), {}, BUDGET.brief],
    ["an image", request("/photo.png", { type: "Image" }), {}, BUDGET.timer],
    ["an older timer's write, which may be the autosave", save({ ambient: true }), {}, "the end"],
    ["an older timer's write beside the action's own", save({ ambient: true }), { others: [save()] }, 0],
    ["a socket's message that may be the save", save({ type: "WebSocket" }), {}, BUDGET.followUp],
    ["the same once anything has come back", save({ type: "WebSocket", heardBack: true }), {}, 0],
    ["an event stream", request("/news", { status: 200, mimeType: "text/event-stream" }), {}, 0],
    ["analytics alone", request("/analytics/hit", { method: "POST" }), {}, BUDGET.background],
    [
      "analytics beside an accepted write",
      request("/analytics/hit", { method: "POST" }),
      { others: [save({ ending: { state: "accepted" } })] },
      0,
    ],
    ["what began before the action", save({ startedAt: ACTION_AT - 100 }), {}, 0],
  ])("%s", (_, one, moment, until) => {
    expect(waitFor(one, moment)).toBe(until);
  });
});

const NEVER = 1e9;
const STILL = {
  acting: true,
  domChanged: true,
  timers: [],
  loops: [],
  busy: [],
  animationsMs: [],
  imagesLoading: 0,
  sinceChangeMs: NEVER,
  sinceLoopChangeMs: NEVER,
  sinceProgressMs: NEVER,
};
const WAITING = { waitedMs: 0, afterAction: true, hasRequests: false, sinceWorkerMs: NEVER };

test.each([
  ["a still page", {}, {}, []],
  ["a timer that is soon due", { timers: [1000] }, {}, ["a timer"]],
  ["a timer further off", { timers: [3000] }, {}, []],
  ["the same, where nothing has happened yet", { timers: [3000], domChanged: false }, {}, ["a timer"]],
  ["a timer that the caller wants to watch", { timers: [10] }, { ignoreTimers: true }, []],
  ["a clock", { loops: [{ ambient: true, ageMs: 5000, periodMs: 1000 }] }, {}, []],
  ["a short animation", { animationsMs: [300] }, {}, ["an animation"]],
  ["a long animation", { animationsMs: [9000] }, {}, []],
  ["a spinner after the action", { busy: ["div.spin"] }, { waitedMs: 60_000 }, ["the busy indicator div.spin"]],
  ["a spinner at load that nothing could end", { busy: ["div.spin"], acting: false }, { waitedMs: 400 }, []],
])("in a document with %s", (_, activity, waiting, expected) => {
  expect(pendingInDocument({ ...STILL, ...activity }, { ...WAITING, ...waiting }).map(({ what }) => what)).toEqual(
    expected,
  );
});
