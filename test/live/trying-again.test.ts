import { text as bodyOf } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { click, fill } from "../pages/harness.ts";
import { serviceAndSite } from "../support/running.ts";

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

test("a click that opens a file chooser asks for a file", async () => {
  const page = await opened(site.page(`<button onclick="f.click()">Attach</button><input id=f type=file hidden>`));
  const { outcome, summary } = await page("/act", { steps: [click("button")] });
  expect([outcome, summary]).toEqual(["asks", expect.stringContaining("Use the step upload")]);
});
