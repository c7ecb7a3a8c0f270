// `afterimage mcp --writes`. What counts is what reaches the server.
import { text as bodyOf } from "node:stream/consumers";
import { beforeEach, expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";
import { click, fill, startMcp } from "./machine.ts";

const { api, site } = await serviceAndSite();
const arrived = [];
beforeEach(() => void arrived.splice(0));
site.route("/transfers", async (request, response) => {
  arrived.push(await bodyOf(request));
  response.writeHead(200, { "content-type": "application/json" }).end("{}");
});
const url = site.page(
  `<input id=sum><button id=pay onclick="fetch('/transfers?to=kim', { method: 'POST', body: sum.value })">Pay</button>`,
);
const paying = (sum) => [fill("#sum", sum), click("#pay")];
const YES = { action: "accept", content: { allow: true } };

test.for(["legacy", "auto"])("the person sees each write, and only a yes sends it (%s)", async (mode) => {
  const [questions, answers] = [[], [{ action: "cancel" }, { action: "accept", content: { allow: false } }, YES]];
  const person = (question) => answers[questions.push(question) - 1];
  const { use } = await startMcp(api, ["--writes", "hold"], { person, mode });
  const { session_id } = await use("open", { url });
  const held = await use("act", { session_id, steps: paying("900 EUR") });
  expect(held).toMatchObject({ outcome: "held", requests: [{ method: "POST", state: "held", body: "900 EUR" }] });
  expect((await use("act", { session_id, release: "send" })).isError).toBe(true);
  expect((await use("act", { session_id, Release: "SEND" })).summary).toContain("The user said no");
  await use("act", { session_id, steps: paying("9 EUR") });
  expect((await use("act", { session_id, release: "send" })).outcome).toBe("accepted");
  expect([arrived, questions.at(-1)]).toEqual([
    ["9 EUR"],
    expect.stringMatching(/POST \S+\/transfers\?to=kim\n {2}9 EUR$/),
  ]);
  await use("close", { session_id });
});

test("a yes does not cover a write that was held while the person read the question", async () => {
  const person = async () => {
    await use("sequence", { session_id, steps: paying("900 EUR") });
    return YES;
  };
  const { use } = await startMcp(api, ["--writes", "hold"], { person });
  const { session_id } = await use("open", { url });
  await use("act", { session_id, steps: paying("9 EUR") });
  const { requests } = await use("act", { session_id, release: "send" });
  expect([arrived, requests]).toMatchObject([["9 EUR"], [{ state: "held", body: "900 EUR" }]]);
  await use("close", { session_id });
});

test("no call can loosen it, and a client that cannot ask gets block", async () => {
  const { use } = await startMcp(api, ["--writes", "hold"]);
  const foreign = await api.ok("/open", { url });
  const refused = await Promise.all([
    use("open", { url, writes: "send" }),
    use("act", { sessionId: foreign.session_id, steps: paying("1") }),
    use("verify", { url, steps: paying("2"), fault: "lose-reply" }),
    use("verify", { url, steps: paying("3"), async: true }),
    use("screen_diff", { url_a: url, url_b: url, injectJs: "pay.click()" }),
  ]);
  expect(refused.map(({ code }) => code)).toEqual(Array(5).fill("forbidden"));
  expect((await use("verify", { url, setup: paying("4"), steps: [click("#sum")] })).outcome).toBe("held");
  const { session_id } = await use("open", { url });
  expect((await use("act", { session_id, steps: paying("5") })).requests).toMatchObject([{ state: "blocked" }]);
  expect(arrived).toEqual([]);
});
