import { expect, test } from "vitest";
import { replayFrames } from "./replay.ts";

const frameOf = (value) => (typeof value === "string" || value instanceof Uint8Array ? value : JSON.stringify(value));
const replay = (sent, ...received) =>
  replayFrames([{ sent: frameOf(sent) }, ...received.map((each) => ({ received: frameOf(each) }))]).join();

test.each([
  [{ id: 7, result: {} }, "accepted"],
  [{ id: 7 }, "accepted"],
  [{ type: "ack", id: 7 }, "accepted"],
  [{ reply_to: 7, ok: true }, "accepted"],
  [{ type: "added", item: { id: 91, title: "Milk", count: 2 } }, "accepted"],
  [{ id: 7, error: "denied" }, "refused: denied"],
  [{ seq_reply: 7, status: "FAIL" }, "refused: status: FAIL"],
  [{ type: "error", message: "Too fast" }, "failed: Too fast"],
  [{ type: "ack", revision: 9 }, "accepted"],
  [{ ok: true }, "accepted"],
  [{ type: "ack", id: 8 }, "unanswered"],
  [{ type: "saved", by: "kim" }, "unanswered"],
  [{ id: 8, result: {} }, "unanswered"],
  [{ id: 8, type: "error", message: "Too fast" }, "unanswered"],
  [{ id: 7, status: "queued" }, "unanswered"],
  [{ id: 7, type: "changed", title: "Bread" }, "unanswered"],
  [{ id: 7, type: "cursor", x: 4 }, "unanswered"],
  [{ type: "typing", title: "Milk", count: 2 }, "unanswered"],
  [{ type: "added", item: { title: "Milk", count: 1 } }, "unanswered"],
  [{ type: "online", room: "kitchen" }, "unanswered"],
  ["pong", "unanswered"],
])("of a message with an id, %j says: %s", (received, ending) => {
  expect(replay({ id: 7, op: "add", room: "kitchen", title: "Milk", count: 2 }, received)).toBe(`add ${ending}`);
});

test("a refusal counts after an acknowledgement, and an error about something else does not", () => {
  expect(replay({ id: 7, op: "add" }, { id: 7, type: "ack" }, { id: 7, error: "denied" })).toBe("add refused: denied");
  expect(replay({ id: 7, op: "add" }, { id: 7, type: "ack" }, { type: "error" })).toBe("add accepted");
});

test("an echo that comes with an error is a refusal", () => {
  expect(replay({ type: "add", title: "Milk" }, { type: "error", message: "Taken", title: "Milk" })).toBe(
    "add refused: Taken",
  );
  expect(replay({ type: "add", title: "Milk" }, { type: "add_failed", title: "Milk" })).toBe("add refused: add_failed");
  expect(replay("Oat milk", "Error: Oat milk is taken")).toMatch(/^refused/);
});

test("a removal is not echoed by a list that still has the item", () => {
  const removal = { type: "remove", title: "Milk" };
  expect(replay(removal, { type: "list", items: [{ title: "Milk" }] })).toBe("remove unanswered");
  expect(replay(removal, { type: "removed", title: "Milk" })).toBe("remove accepted");
});

test("text and bytes are answered by their echo alone", () => {
  const bytes = new Uint8Array([200, 1, 2, 3]);
  expect([replay("Payment failed", "kim: Payment failed"), replay("Hello all", "kim has joined")]).toEqual([
    "accepted",
    "unanswered",
  ]);
  expect([replay(bytes, new Uint8Array([9, ...bytes])), replay(bytes, new Uint8Array([9, 200, 3]))]).toEqual([
    "accepted",
    "unanswered",
  ]);
});

test.each([
  "ping",
  "2",
  "\n",
  "{}",
  { type: "ping", ts: 4 },
  { event: "cursor_move", x: 4 },
  { type: "subscribe", channel: "news" },
])("%j is no write", (sent) => {
  expect(replay(sent)).toBe("");
});

test.each([
  { type: "subscribe", email: "kim@shop.test" },
  { type: "complete", id: "7" },
  { type: "stop", id: "7" },
  { method: "ping", params: { text: "Lunch?" } },
  { a: "s", title: "Milk" },
])("%j is a write, though it looks like control", (sent) => {
  expect(replay(sent)).toMatch(/unanswered$/);
});

// LiveView cannot be had from a registry that we use. The replies follow the channel in its source.
test.each([
  [{}, "accepted"],
  [{ live_redirect: { kind: "push", to: "/items" } }, "accepted"],
  [{ redirect: { to: "/users/log-in" } }, "refused: Redirected to /users/log-in"],
  [{ diff: { r: { error: "Too long" } } }, "refused: Too long"],
  [{ diff: { 0: "has already been taken" } }, "unreadable"],
])("LiveView's ok with %j is %s", (response, ending) => {
  const event = ["4", "9", "lv:phx-a", "event", { type: "form", event: "save", value: "title=Milk" }];
  expect(replay(event, ["4", "9", "lv:phx-a", "phx_reply", { status: "ok", response }])).toBe(`save ${ending}`);
});
