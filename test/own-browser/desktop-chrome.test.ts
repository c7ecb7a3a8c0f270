import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { click, evaluate } from "../pages/harness.ts";
import { serviceAndSite } from "../support/running.ts";
import { until } from "../support/until.ts";
import { hasDesktopChrome, startDesktopChrome } from "./desktop-chrome.ts";

const { api, site } = await serviceAndSite();
const text = (words) => [{ type: "text", text: words }];
const SAVE = `<button onclick="fetch('/reply', { method: 'POST' }).then(() => this.after(' Saved'))">Save</button>`;
const saving = { steps: [click("text=Save")], expect: text("Saved") };

const ALLOW_BUTTON = ["762", "306"];

/** What pages have reported with `tell(word)`. */
const told = new Set();
site.route("/tell", (request, response) => response.end(void told.add(request.url.split("?")[1])));
const TELL = `<script>tell = (word) => fetch("/tell?" + word)</script>`;

async function attach(cdpUrl, url) {
  const { session_id } = await api.ok("/sessions", { cdpUrl, tab: url });
  onTestFinished(() => api.call(`/sessions/${session_id}`, undefined, { method: "DELETE" }));
  return (path, request) => api.ok(path, { session_id, ...request });
}

describe.runIf(hasDesktopChrome)("in a desktop Chrome", () => {
  let started: ReturnType<typeof startDesktopChrome> | undefined;
  const shared = () => {
    started ??= startDesktopChrome();
    return started;
  };
  afterAll(async () => (await started)?.[Symbol.asyncDispose]());

  test("back leads to a page that the cache kept from before the session", async () => {
    const chrome = await shared();
    const second = site.page(`${TELL}<h1>Second</h1><script>tell("second")</script>`);
    const first = site.page(`${TELL}<h1>First</h1><iframe srcdoc="Framed"></iframe>${SAVE}<script>
      onpageshow = ({ persisted }) => persisted ? tell("restored") : setTimeout(() => navigation.navigate("${second}", { history: "push" }), 100)</script>`);
    await chrome.openTab(first);
    await until(() => told.has("second"));
    const ask = await attach(chrome.cdpUrl, second);
    const back = await ask("/act", { steps: [{ action: "back" }], expect: text("First") });
    expect(back).toMatchObject({ verdict: "pass", url: first, outline: expect.stringContaining("Framed") });
    expect([(await ask("/act", saving)).verdict, told.has("restored")]).toEqual(["pass", true]);
  });

  test("a link to a prerendered page passes, and that page can be used, also by a later session", async () => {
    const chrome = await shared();
    const next = site.page(
      `${TELL}<h1>Details</h1>${SAVE}<script>early = document.prerendering; tell("prerendered")</script>`,
    );
    const url = site.page(
      `<script type=speculationrules>{"prerender":[{"urls":["${next}"]}]}</script><a href=${next}>Open</a>`,
    );
    await chrome.openTab(url);
    await until(() => told.has("prerendered"));
    const ask = await attach(chrome.cdpUrl, url);
    const expected = [...text("Details"), { type: "url", url: next }];
    expect(await ask("/act", { steps: [click("a")], expect: expected })).toMatchObject({ verdict: "pass" });
    const later = await attach(chrome.cdpUrl, next);
    expect(await later("/act", saving)).toMatchObject({ verdict: "pass" });
    expect((await later("/sequence", { steps: [evaluate("early")] })).step_results[0].result).toBe(true);
  });

  test("a tab in the background is used where it is", async () => {
    const chrome = await shared();
    const url = site.page(`${TELL}${SAVE}<script>tell("behind")</script>`);
    await chrome.openTab(url);
    await until(() => told.has("behind"));
    await chrome.openTab(
      site.page(`${TELL}<script>tell("front"); document.onvisibilitychange = () => tell("disturbed")</script>`),
    );
    await until(() => told.has("front"));
    const ask = await attach(chrome.cdpUrl, url);
    expect([(await ask("/verify", saving)).verdict, told.has("disturbed")]).toEqual(["pass", false]);
  });

  test("debugging that was switched on at chrome://inspect is used once the person allows it", async () => {
    const url = site.page(`${TELL}${SAVE}<script>tell("opted-in")</script>`);
    await using chrome = await startDesktopChrome({ optIn: true, url });
    await until(() => told.has("opted-in"));
    let isAnswered = false;
    const attaching = attach(chrome.cdpUrl, url).finally(() => (isAnswered = true));
    await until(() => isAnswered || void chrome.person("mousemove", ...ALLOW_BUTTON, "click", "1"));
    expect((await (await attaching)("/act", saving)).verdict).toBe("pass");
  });
});
