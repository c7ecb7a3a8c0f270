import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { endedJob } from "../support/until.ts";
import { evaluate, useBrowser } from "./harness.ts";

const web = useBrowser();
const ADMIN = "node_modules/startbootstrap-sb-admin-2";
const ADMIN_PAGES = readdirSync(ADMIN).filter((name) => name.endsWith(".html"));

async function urlOf(name) {
  if (name !== "swagger-ui") return web.site.folder("admin", ADMIN) + name;
  const dist = web.site.folder("swagger", "node_modules/swagger-ui-dist");
  const spec = await (await fetch(`${web.api.origin}/openapi.json`)).text();
  const url = web.site.route("/openapi.json", (_, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(spec),
  );
  return web.site.page(`<meta name=viewport content="width=device-width,initial-scale=1"><link rel=stylesheet href=${dist}swagger-ui.css><div id=ui></div>
    <script src=${dist}swagger-ui-bundle.js></script><script>SwaggerUIBundle({ dom_id: "#ui", url: "${url}", validatorUrl: null })</script>`);
}

/** Asks the DOM itself, which knows nothing of how the selectors were made. */
const placesOf = (
  selectors,
) => `${JSON.stringify(selectors)}.map((selector) => [...document.querySelectorAll(selector)].map((element) => {
  const { x, y } = element.getBoundingClientRect();
  return [element.localName, Math.round(x + scrollX), Math.round(y + scrollY)];
}))`;
const inGroupsOf = (size, items) => Object.values(Object.groupBy(items, (_, index) => Math.floor(index / size)));

describe("real pages", { concurrent: true, timeout: 300_000 }, () => {
  test.each([...ADMIN_PAGES, "swagger-ui"])(
    "every selector on %s means exactly its element after a reload",
    async (name) => {
      const url = await urlOf(name);
      const { elements, headings, links, images, forms } = await web.inspect(url, { limit: 1000 });
      expect(new Set(elements.map(({ selector }) => selector)).size).toBe(Math.max(elements.length, 4));
      const all = [
        ...new Set([...elements, ...headings, ...links, ...images, ...forms].map(({ selector }) => selector)),
      ];
      const once = inGroupsOf(50, all).map((some) => ({
        action: "expect",
        timeout: 0,
        expect: some.map((selector) => ({ type: "element", selector, count: 1 })),
      }));
      // A role and name that only one element has can mean no other. A hidden tick box is listed at its label's place.
      const byCss = elements.filter(({ selector, role }) => !selector.startsWith("role=") && role !== "checkbox");
      const steps = [evaluate(placesOf(byCss.map(({ selector }) => selector))), ...once];
      // Each role= selector names every element of its role, so a thousand of them do not fit in one call's time.
      const { job_id } = await web.sequence(url, steps, { async: true, totalTimeoutSec: 240 });
      const results = (await endedJob(web.api, job_id, 250)).output.step_results;
      expect(results.filter(({ status }) => status !== "ok")).toEqual([]);
      expect(results[0].result).toEqual(byCss.map(({ tag, rect }) => [[tag, rect.x, rect.y]]));
    },
  );

  // REPEATS=20 makes this the full check.
  test.each(process.env.REPEATS ? [...ADMIN_PAGES, "swagger-ui"] : ["index.html", "login.html", "swagger-ui"])(
    "screenshots of %s are identical",
    async (name) => {
      const [url, pictures] = [await urlOf(name), new Set()];
      for (let count = 0; count < Number(process.env.REPEATS ?? 3); count++)
        pictures.add((await web.api.ok("/screenshot", { url })).toString("base64"));
      expect(pictures.size).toBe(1);
    },
  );
});
