import { expect, onTestFinished, test } from "vitest";
import { click, evaluate, fill } from "../pages/harness.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const TERMS = site.page(
  "<title>Terms of use</title><h1>Terms</h1><button onclick=\"document.title = 'Wrong'\">Save</button>",
);
const TITLE = evaluate("document.title");
const tab = (tab, more = {}) => ({ action: "tab", tab, ...more });
const CLOSE = { action: "close_tab" };

async function opened(html) {
  const { session_id } = await api.ok("/open", { url: site.page(`<title>Claim</title>${html}`) });
  onTestFinished(() => api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" }));
  const act = (steps) => api.ok("/act", { session_id, steps });
  const results = async (steps) =>
    (await api.ok("/sequence", { session_id, steps })).step_results.flatMap(
      ({ error, result }) => error ?? result ?? [],
    );
  return { act, results };
}

test("a new tab is named and listed, and steps turn between tabs and close them", async () => {
  const { act, results } = await opened(`<input id=q aria-label=Sum><a target=_blank href="${TERMS}">Terms</a>`);
  const { summary, outline, step_results } = await act([fill("#q", "40"), click("a")]);
  expect(summary).toMatch(/^A new tab opened: tab 2 at /);
  expect(outline).toMatch(/^tabs: 1 "Claim", 2 "Terms of use" \(current\)\n# Terms/);
  expect(step_results[1].newTabs).toEqual([{ number: 2, url: TERMS }]);
  expect(await results([tab(1), fill("e1", "41"), tab("use terms"), TITLE, tab("1"), evaluate("q.value")])).toEqual([
    "Terms of use",
    "41",
  ]);
  const tries = [tab("127.0.0.1"), tab(7, { timeout: 0 }), tab(new URL(TERMS).pathname), CLOSE, TITLE, CLOSE];
  expect(await results(tries.map((step) => ({ ...step, optional: true })))).toEqual([
    expect.stringMatching(/^Several tabs fit/),
    'No tab fits 7. tabs: 1 "Claim" (current), 2 "Terms of use"',
    "Claim",
    expect.stringMatching(/only tab/),
  ]);
});

test("a tab that opens between calls is told of, and takes no click", async () => {
  const [released, loaded] = [Promise.withResolvers(), Promise.withResolvers()];
  const later = site.route("/later-tab", (_, response) => released.promise.then(() => response.end()));
  const offer = site.route("/offer", (_, response) =>
    loaded.resolve(response.writeHead(302, { location: TERMS }).end()),
  );
  const { act, results } = await opened(`<h1>Profile</h1><button onclick="document.title = 'Saved'">Save</button>
    <script>const source = new EventSource("${later}"); source.onerror = () => { source.close(); open("${offer}") }</script>`);
  await act([click("h1")]);
  released.resolve();
  await loaded.promise;
  const { warnings, outline } = await act([click("text=Save")]);
  expect([codesOf(warnings), await results([TITLE])]).toEqual([["tab_opened"], ["Saved"]]);
  expect(outline).toMatch(/^tabs: 1 "Saved" \(current\), 2 /);
});

test("promptText answers a prompt, and accepts no other dialog", async () => {
  const steps = [evaluate("[prompt('Name?', 'Untitled'), confirm('Delete?')]")];
  const { step_results } = await api.ok("/sequence", { html: "<p>Hi", steps, promptText: "Budget" });
  expect(step_results[0].result).toEqual(["Budget", false]);
});
