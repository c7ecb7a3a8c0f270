import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { click, text } from "./corpus/scenario.ts";

const [service, site] = await Promise.all([startService(), startSite()]);
afterAll(() => Promise.all([service.stop(), site.close()]));

let lists = 0;
/** A list that shows a new item at once, whatever `onPost` does with it. */
function list(onPost, { items = [], script = "", onGet } = {}) {
  const state = { items, posts: 0, gets: 0 };
  state.url = site.route(`/list-${lists++}`, (request, response) => {
    if (request.method === "POST") {
      state.posts++;
      return onPost(response, () => state.items.push("Oat milk"));
    }
    response.writeHead(onGet?.(++state.gets) ?? 200, { "content-type": "text/html", "cache-control": "max-age=600" });
    response.end(`<h1>List</h1>${state.items.map((item) => `<p>${item}</p>`).join("")}<p id=out></p>
      <button id=go onclick="out.textContent = 'Oat milk'; fetch('', { method: 'POST' })">Add</button>${script}`);
  });
  return state;
}
const keeps = (status) => (response, keep) => {
  keep();
  response.writeHead(status).end();
};
const loses = (status) => (response) => response.writeHead(status).end();
const verify = (url, more) =>
  service.ok("/verify", { url, steps: [click("#go")], expect: [text("Oat milk")], recheck: true, ...more });

test.each([
  ["a 200 that was kept", keeps(200), "pass", "accepted", "lasted"],
  ["a 200 that kept nothing", loses(200), "fail", "unknown", "absent"],
  ["a 504 that was kept", keeps(504), "pass", "accepted", "lasted"],
  ["a 504 that was not kept", loses(504), "fail", "unknown", "absent"],
])("%s", async (_, onPost, verdict, outcome, result) => {
  const state = list(onPost);
  const answer = await verify(state.url, { timeoutSec: result === "lasted" ? 20 : 1 });
  expect(answer).toMatchObject({ verdict, outcome, recheck: { url: state.url, result } });
  expect(state.posts).toBe(1);
  expect((await fetch(answer.recheck.image.url)).headers.get("content-type")).toBe("image/png");
});

test("a dropped answer becomes a note once the write is seen to have landed, also a moment later", async () => {
  const state = list((response, keep) => {
    setTimeout(keep, 1200);
    response.destroy();
  });
  const answer = await verify(state.url, { timeoutSec: 20 });
  expect(answer).toMatchObject({ verdict: "pass", problems: [] });
  expect(answer.notes[0]).toMatchObject({ rule: "failed-write", excuse: "lasted" });
  expect(state.posts).toBe(1);
});

test("a switch that stays put after a lost answer passes if it lasted, unless steps were left undone", async () => {
  const script = `<input type=checkbox id=on onclick="event.preventDefault(); fetch('', { method: 'POST' })">`;
  const check = { action: "check", selector: "#on", timeout: 3000 };
  const answers = await Promise.all(
    [[check], [check, click("#go")]].map((steps) => verify(list(keeps(504), { script }).url, { steps })),
  );
  expect(answers.map(({ verdict, recheck }) => [verdict, recheck.result])).toEqual([
    ["pass", "lasted"],
    ["fail", "lasted"],
  ]);
});

test("what was there before the steps proves nothing", async () => {
  const answer = await verify(list(keeps(200), { items: ["Oat milk"] }).url);
  expect(answer).toMatchObject({
    verdict: "uncertain",
    recheck: { result: "unknown", checks: [{ heldBefore: true }] },
  });
});

/** The second pause looks like the turn of a loop, which a load does not wait for. */
const DRAWS_LATE = `<script>items = [...document.querySelectorAll("p:not(#out)")];
  for (const item of items) item.remove();
  setTimeout(() => setTimeout(() => out.before(...items), 900), 900)</script>`;

test.each([
  ["a write that was kept", keeps(504), [], "lasted"],
  ["an item that was there before", loses(504), ["Oat milk"], "unknown"],
])("a page that draws its list late is waited for, and shows %s", async (_, onPost, items, result) => {
  const answer = await verify(list(onPost, { items, script: DRAWS_LATE }).url);
  expect(answer.recheck.result).toBe(result);
});

test.each([
  ["holds the text may hold a draft", keeps(504), "document.querySelector('p').textContent", "unknown"],
  ["holds what it held before", loses(504), "'Oat milk'", "absent"],
])("a field on the fresh page that %s", async (_, onPost, value, result) => {
  const script = `<input id=field><style>p:not(#out) { display: none }</style><script>field.value = ${value}</script>`;
  expect((await verify(list(onPost, { script }).url, { timeoutSec: 1 })).recheck.result).toBe(result);
});

test("a page that cannot be opened proves nothing", async () => {
  const answer = await verify(list(keeps(200)).url, { recheck: { url: "/reply?status=500" }, timeoutSec: 1 });
  expect(answer).toMatchObject({ verdict: "uncertain", summary: expect.stringContaining("answered 500") });
});

test.each(["localStorage", "sessionStorage"])("a copy in %s does not outrank a failed write", async (store) => {
  const script = `<script>out.textContent = ${store}.item ?? "";
    go.addEventListener("click", () => (${store}.item = "Oat milk"))</script>`;
  expect((await verify(list(loses(500), { script }).url, { timeoutSec: 1 })).verdict).toBe("fail");
});

test("the fresh page is signed in by the tab's session storage, and may be judged by its own expectations", async () => {
  let kept = 0;
  site.route("/keep", (_, response) => response.end(String(++kept)));
  const url = site.page(`<button id=in onclick="sessionStorage.user = 'Ann'">In</button>
    <button id=go onclick="fetch('/keep', { method: 'POST' })">Add</button>`);
  site.route("/mine", (_, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "cache-control": "no-store" })
      .end(`<p id=out></p><script>out.textContent = sessionStorage.user + " has ${kept}"</script>`),
  );
  const recheck = { url: "/mine", expect: [text("Ann has 1")] };
  expect((await verify(url, { setup: [click("#in")], expect: [], recheck })).verdict).toBe("pass");
});

test("a link that acts is not followed twice", async () => {
  let votes = 0;
  site.route("/vote", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(`Vote ${++votes}`));
  await verify(site.page("<a id=go href=/vote>Vote</a>"), { expect: [text("Vote 1")], timeoutSec: 1 });
  expect(votes).toBe(1);
});

test.each([
  [{ steps: [] }, "needs steps"],
  [{ expect: [{ type: "changed" }] }, "is required"],
  [{ recheck: { expect: [{ type: "element", selector: "p[" }] } }, "recheck.expect[0].selector"],
])("%j is refused before a step runs", async (more, message) => {
  const state = list(keeps(200));
  await expect(verify(state.url, more)).rejects.toThrow(message);
  expect(state.posts).toBe(0);
});
