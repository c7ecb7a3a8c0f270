import { text as bodyOf } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { click, fill } from "../pages/harness.ts";
import { serviceAndSite } from "../support/running.ts";
import { corpus } from "../verdict/corpus/index.ts";
import { serveScenario } from "../verdict/corpus/site.ts";

const { api, site } = await serviceAndSite();

const error = (words) => `<p class=error style="color: red">${words}</p>`;
const REDRAWS = `<script>addEventListener("submit", async (event) => {
  event.preventDefault();
  const answer = await fetch(location, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
  document.body.innerHTML = await answer.text();
})</script>`;
let forms = 0;

/** Takes only names that begin with "free", and shows the name that was sent whether it took it or not. */
function renaming(style, banner = "") {
  const path = `/rename-${forms++}`;
  let [name, flash] = ["old", ""];
  return site.route(path, async (request, response) => {
    if (request.method === "POST") {
      name = new URLSearchParams(await bodyOf(request)).get("name");
      const isFree = name.startsWith("free");
      if (!isFree && style !== "an address") flash = error("That name is taken.");
      const location = !isFree && style === "an address" ? `${path}?error=taken` : path;
      if (style === "a redirect" || style === "an address") return response.writeHead(303, { location }).end();
    }
    const form = "<form method=post><input name=name><button>Save</button></form>";
    const html = `${banner}<h1>Team ${name}</h1><p>Give the team a name</p>${flash}${form}`;
    flash = "";
    response.writeHead(200, { "content-type": "text/html" }).end(style === "a redrawn page" ? html + REDRAWS : html);
  });
}

async function opened(url) {
  const { session_id } = await api.ok("/open", { url });
  onTestFinished(() => api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" }));
  return (path, request = {}) => api.ok(path, { session_id, ...request });
}

const stepsFor = (name) => [fill("input", name), click("button")];
const renameTo = (name) => ({ steps: stepsFor(name), expect: [{ type: "text", text: `Team ${name}` }] });

describe.each(["its answer", "a redirect", "a redrawn page", "an address"])("a form that refuses in %s", (style) => {
  test("is refused each time, though it says the same, until it is corrected", async () => {
    const page = await opened(renaming(style));
    await page("/sequence", { steps: stepsFor("red") });
    await page("/observe");
    for (const name of ["green", "blue"])
      expect(await page("/act", renameTo(name))).toMatchObject({ verdict: "uncertain", outcome: "refused" });
    expect(await page("/act", renameTo("free"))).toMatchObject({ verdict: "pass", outcome: "accepted" });
  });

  test("is not doubted for an error that stands on every page", async () => {
    const page = await opened(renaming(style, error("Your licence could not be checked.")));
    for (const name of ["free1", "free2", "free3"])
      expect(await page("/act", renameTo(name))).toMatchObject({ verdict: "pass", problems: [] });
  });
});

test.each([
  ["the row is expected", [{ type: "text", text: "Queue 2" }], { verdict: "pass", notes: [{ excuse: "retried" }] }],
  ["nothing is expected", [], { outcome: "unknown" }],
])("an error that an earlier try left is no refusal of a write that was taken, when %s", async (_, wanted, answer) => {
  const page = await opened(
    site.page(`<button>Create</button><script>let tries = 0;
      document.querySelector("button").onclick = async () => {
        const { ok } = await fetch("/reply?status=" + (tries++ ? 200 : 422), { method: "POST" });
        document.body.insertAdjacentHTML("beforeend", ok ? "<p>Queue " + tries : "<p role=alert>Failed to create the queue.");
      }</script>`),
  );
  expect((await page("/act", { steps: [click("button")] })).outcome).toBe("refused");
  expect(await page("/act", { steps: [click("button")], expect: wanted })).toMatchObject(answer);
});

test("another control is not blamed for an error that stands", async () => {
  const page = await opened(
    site.page(`<button id=a onclick="o.textContent = 'That did not work.'">Save</button><p id=o role=alert></p>
      <button id=b onclick="this.after('Opening hours')">Help</button>`),
  );
  expect((await page("/act", { steps: [click("#a")] })).outcome).toBe("refused");
  expect(await page("/act", { steps: [click("#b")] })).toMatchObject({ outcome: "changed", problems: [] });
});

test("a field that turned red refuses each try until it is corrected, and blames no other control", async () => {
  const page = await opened(
    site.page(`<input id=day><button id=save>Save</button><button id=help onclick="this.after('Opening hours')">Help</button>
      <script>save.onclick = async () => {
        await fetch("/reply", { method: "POST" });
        day.style.border = day.value === "Monday" ? "" : "1px solid red";
        document.body.insertAdjacentHTML("beforeend", "<p>Booked for " + day.value);
      }</script>`),
  );
  const book = (day) =>
    page("/act", { steps: [fill("#day", day), click("#save")], expect: [{ type: "text", text: `Booked for ${day}` }] });
  for (const day of ["Noday", "Someday"])
    expect(await book(day)).toMatchObject({ verdict: "uncertain", outcome: "refused" });
  expect(await page("/act", { steps: [click("#help")] })).toMatchObject({ outcome: "changed", problems: [] });
  expect(await book("Monday")).toMatchObject({ verdict: "pass", problems: [] });
});

test("text that a closing dialog uncovers is no new error", async () => {
  const page = await opened(
    site.page(`<p class=error style="color: red; margin: 100px">Two imports failed last week.</p>
      <dialog open style="position: fixed; inset: 0; margin: 0; width: 600px; height: 300px">
        <button onclick="this.parentNode.close()">Done</button></dialog>`),
  );
  expect(await page("/act", { steps: [click("button")] })).toMatchObject({ outcome: "changed", problems: [] });
});

describe("a failure of the corpus", () => {
  async function lastVerdict(id, callsOf) {
    const scenario = corpus.find((each) => each.id === id);
    using served = await serveScenario(scenario);
    const page = await opened(served.url);
    const answers = [];
    for (const call of callsOf(scenario)) answers.push(await page("/act", { ...call, timeoutSec: 1 }));
    return answers.at(-1).verdict;
  }

  test.each([
    "wording: half done",
    "wording: taken back as unsaved",
    "network: a socket that closes in place of an answer",
    "planners: cell edit is stranded when the sync socket drops",
    "everyday: a sign-up: a captcha follows",
    "phrasings: comment shows with a not delivered mark",
    "lookalikes: a field only gains a red border",
  ])("does not pass at the second try: %s", async (id) => {
    const twice = ({ setup, steps, expect }) => [
      { setup, steps, expect },
      { steps, expect },
    ];
    expect(["fail", "uncertain"]).toContain(await lastVerdict(id, twice));
  });

  test.each([
    "wording: typed, previewed and never posted",
    "wording: a row that is added and taken back",
    "shops: French coupon is refused in the page",
  ])("does not pass with a call for each step: %s", async (id) => {
    const oneByOne = ({ setup = [], steps, expect }) =>
      [...setup, ...steps].map((step) => ({ steps: [step], expect: step === steps.at(-1) ? expect : [] }));
    expect(["fail", "uncertain"]).toContain(await lastVerdict(id, oneByOne));
  });
});

test("a click that opens a file chooser asks for a file", async () => {
  const page = await opened(site.page(`<button onclick="f.click()">Attach</button><input id=f type=file hidden>`));
  const { outcome, summary } = await page("/act", { steps: [click("button")] });
  expect([outcome, summary]).toEqual(["asks", expect.stringContaining("Use an upload step")]);
});
