import { expect, test } from "vitest";
import { logAnswer } from "../../lib/contract/diagnosis/log.ts";
import { secretsInText } from "../../lib/secrets/gather.ts";
import { serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const click = { action: "click", selector: "button" };
const TOKENS = ["4f9a1c7e2b8d6053", "larch cone", "n3w-t0ken-8812"];

site.route("/orders", (request, response) =>
  response.writeHead(422, { "content-type": "application/json" }).end(
    JSON.stringify({
      errors: { total: "must be a number", password: "is too short" },
      echo: request.headers.authorization,
      refresh_token: TOKENS[2],
    }),
  ),
);
site.route("/app.js", (_, response) => response.end(""));
const url = site.page(`<script src=/app.js></script><script>console.log("%cbooted in %d ms", "color: red", 5)</script>
<button onclick="for (const _ of [1, 2]) console.warn('Rows need a key'); fetch('/orders', { method: 'POST',
  headers: { authorization: 'Bearer ${TOKENS[0]}' }, body: JSON.stringify({ total: 'ten', password: '${TOKENS[1]}' }) })">Add</button>`);
const { session_id } = await api.ok("/open", { url });
const acted = await api.ok("/act", { session_id, steps: [click] });
const log = async (query) => logAnswer.parse(await api.ok("/log", { session_id, ...query }));
const listed = async (query) => {
  const { console, requests } = await log(query);
  return [
    ...console.map(({ text, count }) => `${text} ×${count}`),
    ...requests.map(({ url }) => new URL(url).pathname),
  ];
};

test("the console and the requests are listed, by level, by time and by text", async () => {
  const ofAction = ["Rows need a key ×2", "/orders"];
  expect(await listed({})).toEqual(["booted in 5 ms ×1", ofAction[0], new URL(url).pathname, "/orders"]);
  expect([await listed({ level: "warning" }), await listed({ since: "action" })]).toEqual([ofAction, ofAction]);
  expect(await listed({ query: "APP.js" })).toEqual(["/app.js"]);
});

test("one request is given whole, without its credentials", async () => {
  const { request } = await log({ id: acted.requests[0].id });
  expect(request).toMatchObject({
    status: 422,
    requestHeaders: { authorization: "[hidden]" },
    requestBody: '{"total":"ten","password":"[hidden]"}',
    responseBody: expect.stringContaining('{"total":"must be a number","password":"is too short"}'),
  });
  for (const token of TOKENS) expect(JSON.stringify(request)).not.toContain(token);
});

test("an unknown request and a session without a page are refused, and the page stays open", async () => {
  const plain = await api.ok("/sessions", {});
  expect((await api.call("/log", { session_id, id: "r999" })).json.code).toBe("not_found");
  expect((await api.call("/log", { session_id: plain.session_id })).json.error).toContain("no open page");
  expect((await api.ok("/observe", { session_id })).outline).toContain("Add");
});

test("a flood of lines is cut, says so, and loses no error", async () => {
  const script =
    "console.error('The first'); for (let i = 0; i < 1500; i++) console.log(i); console.error('The last'); fetch('/reply?body=' + 'x'.repeat(12000))";
  await api.ok("/sequence", { session_id, steps: [{ action: "evaluate", script }] });
  const { console, requests, truncated } = await log({});
  expect([console.length, console[0].text, console.at(-1).text, truncated]).toEqual([
    50,
    "The first",
    "The last",
    true,
  ]);
  const whole = await log({ id: requests.at(-1).id });
  expect([whole.request.responseBody.length, whole.truncated]).toEqual([10_001, true]);
});

test.each([
  ["user%5Bname%5D=kim&password=fir-cone-7&_csrf=abcdefgh12", ["fir-cone-7", "abcdefgh12"]],
  ['Content-Disposition: form-data; name="password"\r\n\r\nfir cone\r\n', ["fir cone"]],
  ['<input name="csrfmiddlewaretoken" type="hidden" value="abcdefgh12">', ["abcdefgh12"]],
  ['{"title":"Token ring","author":"shakespeare","count":12345678}', []],
])("the credentials in a body are found by their names: %j", (body, secrets) => {
  expect(secretsInText(body, { wasSent: true })).toEqual(secrets);
});
