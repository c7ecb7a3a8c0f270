import { expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const click = { action: "click", selector: "button", timeout: 700 };
const verify = (html, expectations, more = {}) =>
  api.ok("/verify", { url: site.page(html), steps: [click], expect: expectations, timeoutSec: 0.3, ...more });
const onClick = (script, rest = "") => `<button onclick="${script}">Go</button>${rest}`;

test("requests are counted, and the console, storage, a script's value and the layout can be expected", async () => {
  const page = onClick(
    `window.cart = { items: [1, 2] }; localStorage.theme = JSON.stringify('dark'); document.cookie = 'sid=fir-cone-7215';
     console.warn('Rows need a key'); for (const status of [200, 200, 500]) fetch('/reply?status=' + status); fetch('/a/reply')`,
    "<script>console.error('At load')</script><p id=fine>Fine</p><p id=total>$NaN</p>",
  );
  const cases = [
    [{ type: "request", url: "/a/reply", count: 1 }, true],
    [{ type: "request", url: "/a/reply", count: 2 }, false],
    [{ type: "request", url: "/reply", count: 2 }, false],
    [{ type: "request", url: "/reply", status: "200", count: 2 }, true],
    [{ type: "request", url: "/reply", count: 0 }, false],
    [{ type: "console", text: "need a KEY" }, true],
    [{ type: "console", level: "error" }, false],
    [{ type: "storage", key: "theme", value: "dark" }, true],
    [{ type: "storage", key: "theme", in: "session" }, false],
    [{ type: "storage", key: "sid", value: "other" }, false],
    [{ type: "value", script: "cart", equals: { items: [1, 2] } }, true],
    [{ type: "value", script: "cart.items.length", equals: "2" }, false],
    [{ type: "value", script: "kart.items", equals: 2, not: true }, false],
    [{ type: "layout" }, false],
    [{ type: "layout", within: "#fine" }, true],
    [{ type: "layout", within: "#absent" }, false],
  ];
  const answer = await verify(
    page,
    cases.map(([expectation]) => expectation),
  );
  expect(answer.checks.map(({ expectation, passed }) => [expectation, passed])).toEqual(cases);
  expect(JSON.stringify(answer)).not.toContain("fir-cone");
});

test("what was so before a dead click proves nothing", async () => {
  const held = [{ type: "storage", key: "theme" }, { type: "value", script: "1", equals: 1 }, { type: "layout" }];
  const { verdict, checks } = await verify(onClick("", "<script>localStorage.theme = 'dark'</script>"), held);
  expect([verdict, checks.map(({ heldBefore }) => heldBefore)]).toEqual(["uncertain", [true, true, true]]);
});

test("a logged error is a note with its source, and can be expected not to come, even after a flood", async () => {
  const page = onClick(
    "for (let i = 0; i < 1100; i++) console.log(i); console.error('Chart has no data'); this.after(' Opened')",
  );
  const opened = { type: "text", text: "Opened" };
  expect(await verify(page, [opened], { timeoutSec: 5 })).toMatchObject({
    verdict: "pass",
    notes: [{ rule: "logged-error", message: expect.stringContaining("Chart has no data"), source: { line: 1 } }],
  });
  expect((await verify(page, [opened, { type: "console", level: "error", not: true }])).verdict).toBe("fail");
});

test.each([
  ["nobody can see fails", "button { opacity: 0 }", "fail"],
  ["shows on hover passes", "button { opacity: 0; transition: .1s } button:hover { opacity: 1 }", "pass"],
  [
    "is laid over a card passes",
    "div { position: relative } button { position: absolute; inset: 0; opacity: 0 }",
    "pass",
  ],
])("a click on a transparent button that %s", async (_, css, verdict) => {
  const page = `<style>${css}</style><div>Card ${onClick("o.textContent = 'Signed in'")}</div><p id=o>`;
  expect((await verify(page, [{ type: "text", text: "Signed in" }], { timeoutSec: 3 })).verdict).toBe(verdict);
});

test.each([
  [{ state: "accepted" }, "POST /page to be accepted, but POST /page answered 200, which does not say whether"],
  [{ operation: "Rename" }, "POST /page (Rename) answered 2xx, but the page made no such request"],
  [{ not: true }, "Did not expect a request POST /page, but POST /page answered 200"],
])("the summary says all that was asked of a request with %j", async (asked, words) => {
  site.page("<h1>Welcome</h1>", { path: "/page" });
  const expectation = { type: "request", method: "POST", url: "/page", ...asked };
  expect((await verify(onClick("fetch('/page', { method: 'POST' })"), [expectation])).summary).toContain(words);
});
