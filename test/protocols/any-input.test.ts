import { readdirSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { endingOf, messagesIn, operationOf } from "../../lib/protocols/index.ts";
import { captured, exchangeOf, framesOf } from "./replay.ts";

const SEEDED = { seed: 23, numRuns: 1500 };
const cases = readdirSync(`${import.meta.dirname}/captured`).flatMap((file) =>
  Object.values(captured(file.slice(0, -5))),
);
const exchanges = cases
  .flat()
  .filter(({ request }) => request)
  .map(exchangeOf);
const sockets = cases.map(framesOf).filter((frames) => frames.some(({ url }) => url?.startsWith("ws")));

/** Values that break code which trusts their type. */
const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom({ toString: 1, valueOf: 1 }, [{ toString: 1 }], null, [], "", -1, "\ud800"),
);
const damage = fc.record({ place: fc.nat(), value: odd, byte: fc.nat(255), how: fc.nat(3) });

/** Real traffic with one thing wrong reaches deeper into a decoder than noise does. */
function damaged(frame, { place, value, byte, how }) {
  const bytes = Buffer.from(frame ?? "");
  const values = [
    ...bytes.toString("latin1").matchAll(/(?<=[:,[])(?:"[^"]*"|-?\d+|true|false|null|\{[^{}]*\}|\[[^[\]]*\])/g),
  ];
  const { index = 0, 0: old = "" } = values[place % values.length] ?? {};
  const replaced = Buffer.concat([
    bytes.subarray(0, index),
    Buffer.from(JSON.stringify(value)),
    bytes.subarray(index + old.length),
  ]);
  const flipped = bytes.map((each, at) => (at === place % bytes.length ? byte : each));
  const result = [bytes, replaced, flipped, bytes.subarray(0, place % (bytes.length + 1))][how];
  return typeof frame === "string" ? String(result) : result;
}

function expectSound(ending) {
  const said = ending?.said ?? "";
  expect(typeof said === "string" && said.length <= 500 && said.isWellFormed()).toBe(true);
}

test("damaged requests and answers are read without a fault, and no status of failure is accepted", async () => {
  const exchange = fc.constantFrom(...exchanges);
  await fc.assert(
    fc.property(
      exchange,
      fc.option(exchange, { freq: 2 }),
      damage,
      damage,
      fc.constantFrom(200, 200, 200, 404, 500),
      ([sent, own], other, first, second, status) => {
        const [request, response] = [{ ...sent, body: damaged(sent.body, first) }, other?.[1] ?? own];
        const ending = endingOf(request, { ...response, status, body: damaged(response.body, second) });
        expect(operationOf(request).isRead).toBeTypeOf("boolean");
        expectSound(ending);
        if (status >= 400) expect(ending.state).toMatch(/refused|failed|handshake/);
      },
    ),
    SEEDED,
  );
});

test("damaged frames are read without a fault", async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...sockets), damage, damage, (frames, first, second) => {
      const messages = frames
        .filter(({ sent }) => sent)
        .flatMap(({ url, sent }) => messagesIn(url, damaged(sent, first)));
      for (const { received } of frames)
        for (const message of messages) expectSound(message.endingIn(damaged(received, second)));
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 3 },
  );
});

test("noise is read without a fault, and does not answer a message", async () => {
  const noise = fc.oneof(fc.uint8Array(), fc.string({ unit: "binary" }), fc.json());
  await fc.assert(
    fc.property(fc.string(), noise, noise, (url, sent, received) => {
      const request = { method: "POST", url, headers: {}, body: Buffer.from(sent), isNavigation: false };
      expectSound(endingOf(request, { status: 200, headers: { "hx-redirect": url }, body: Buffer.from(received) }));
      for (const message of messagesIn(url, sent)) expectSound(message.endingIn(received));
      expect(messagesIn(url, '{"id":"k7","title":"Oat milk"}')[0].endingIn(received)?.state).not.toBe("accepted");
    }),
    SEEDED,
  );
});

const post = { method: "POST", url: "https://shop.test/?/save", headers: {}, isNavigation: false };
const stateOf = (body, type = "application/json") =>
  endingOf(post, { status: 200, headers: { "content-type": type }, body: Buffer.from(body) }).state;

test("an error that is nested deeper than the stack goes is still found", () => {
  expect(stateOf(`{"errors":${"[".repeat(100_000)}1${"]".repeat(100_000)}}`)).toBe("refused");
});

test("parts that refer to each other in circles, or many times over, are read to an end", () => {
  const fan = (next) => Array(200).fill(next);
  const table = [{ data: 1, error: 9 }, fan(2), fan(3), fan(4), fan(5), fan(6), fan(7), fan(8), fan(0), "Too long"];
  expect(stateOf(JSON.stringify({ type: "success", data: JSON.stringify(table) }))).toBe("refused");
  const rows = [1, 2, 3, 4, 5, 6].map((id) => `${id}:${JSON.stringify({ errors: fan(`$${(id % 6) + 1}`) })}\n`);
  expect(stateOf(`0:{"a":"$@1"}\n${rows.join("")}`, "text/x-component")).toBe("refused");
});
