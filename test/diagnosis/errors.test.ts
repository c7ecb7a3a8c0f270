import { transform } from "esbuild";
import { afterAll, describe, expect, test } from "vitest";
import { fileOf } from "../../lib/text/source-map.ts";
import { startDevServer } from "../support/dev-server.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite();
const click = { action: "click", selector: "button" };
const text = (text) => [{ type: "text", text }];

describe("under Vite's dev server", async () => {
  const app = (name) => `import "./spin.css";

type Order = { customer: { name: string } };
const order: Order = { customer: { name: "Kim" } };
const heading = () => \`<h1>Orders of \${${name}}</h1><i></i><b>.</b><button>Go</button>\`;
document.querySelector("main")!.innerHTML = heading();
document.querySelector("button")!.onclick = ({ target }) => (target as Element).after(" Gone");
(function turn(time = 0) {
  document.querySelector("b")!.style.marginLeft = \`\${time % 50}px\`;
  requestAnimationFrame(turn);
})();`;
  const server = await startDevServer({
    "index.html": "<!doctype html><main></main><script type=module src=/orders.ts></script>",
    "spin.css":
      "b { position: absolute } i { display: block; width: 9px; height: 9px; background: red; animation: spin 1s infinite } @keyframes spin { to { rotate: 1turn } }",
    "orders.ts": app("order.customer.name"),
  });
  afterAll(() => server[Symbol.asyncDispose]());
  const { session_id } = await api.ok("/open", { url: server.origin });
  const problemsAt = async (path, more = {}) => (await api.ok(path, { session_id, ...more })).problems;
  async function editUntil(name, words) {
    await server.edit("orders.ts", app(name));
    await expect
      .poll(async () => JSON.stringify(await api.ok("/observe", { session_id })), { timeout: 20_000 })
      .toMatch(words);
  }

  test("endless animations hold up no call, and a wait for stillness says what kept moving", async () => {
    expect((await api.ok("/act", { session_id, steps: [click], expect: text("Gone") })).verdict).toBe("pass");
    const { outcome, warnings } = await api.ok("/wait-for-change", { session_id, mode: "settle", timeoutSec: 1 });
    expect([outcome, warnings.map(({ message }) => message).join()]).toEqual([
      "timeout",
      expect.stringMatching(/\bi\b.*\bb\b|\bb\b.*\bi\b/),
    ]);
  });

  test("a crash is told at every look, with its line in the source, until it is mended", async () => {
    await editUntil("order.client.name", /page_error/);
    const crash = {
      code: "page_error",
      source: { file: "orders.ts", line: 5 },
      stack: [expect.stringContaining("heading (orders.ts:5:"), expect.stringContaining("orders.ts:6:")],
    };
    for (const path of ["/act", "/verify", "/observe"]) expect(await problemsAt(path), path).toMatchObject([crash]);
    expect(await problemsAt("/wait-for-change", { timeoutSec: 0 })).toMatchObject([crash]);
    await server.edit("orders.ts", app("order.customer.name + ' Lee'"));
    expect((await api.ok("/wait-for-change", { session_id, mode: "text", text: "Kim Lee" })).outcome).toBe("matched");
    expect(await problemsAt("/observe")).toEqual([]);
    expect(await problemsAt("/act")).toEqual([]);
  });

  test("a compile error stands, and what its overlay says does not pass for the page", async () => {
    await editUntil("order.customer.name +", /page_error/);
    for (const _ of ["once", "again"]) {
      const { verdict, problems } = await api.ok("/act", { session_id, expect: text("orders.ts"), timeoutSec: 0 });
      expect([verdict, problems[0].source]).toMatchObject([
        expect.not.stringMatching("pass"),
        { file: expect.stringMatching(/orders\.ts$/), line: 5 },
      ]);
    }
    const { pages } = await api.ok("/sweep", { urls: [server.origin], widths: [375] });
    expect(pages[0].problems[0].source.line).toBe(5);
  });
});

describe("a source map", async () => {
  const source =
    "type Cart = { items: string[] };\n\nexport const total = (cart: Cart) =>\n  cart.items.length;\nonclick = () => total({} as Cart);";
  const { code, map } = await transform(source, {
    loader: "ts",
    sourcefile: "src/cart.ts",
    sourcemap: true,
    minify: true,
    format: "iife",
  });
  async function failureWith(name, serveMap) {
    site.route(`/${name}.js`, (_, response) => response.end(`${code}//# sourceMappingURL=${name}.map`));
    site.route(`/${name}.map`, serveMap);
    return api.ok("/act", {
      url: site.page(`<button>Go</button><script src=/${name}.js></script>`),
      steps: [click],
      cookies: ["user=kim"],
    });
  }

  test("is fetched with the page's cookies, and only where there is a problem", async () => {
    let asked = 0;
    const serveMap = (request, response) => response.end(++asked && request.headers.cookie ? map : "");
    const { problems, summary } = await failureWith("mapped", serveMap);
    expect([problems[0].source, summary]).toEqual([
      { file: "src/cart.ts", line: 4, column: 14 },
      expect.stringContaining("src/cart.ts:4:14"),
    ]);
    await api.ok("/act", { url: site.page("<p>Fine</p><script src=/mapped.js></script>") });
    expect(asked).toBe(1);
  });

  test.each([
    ["missing", (_, response) => response.writeHead(404).end(), "answered 404"],
    ["invalid", (_, response) => response.end("<html>"), "not a valid source map"],
    ["huge", (_, response) => response.writeHead(200, { "content-length": 3e7 }).write("{"), "larger than 20 MB"],
  ])("that is %s leaves the served script's line, and says why", async (name, serveMap, why) => {
    const { problems, warnings } = await failureWith(name, serveMap);
    expect([problems[0].source, codesOf(warnings)]).toMatchObject([
      { file: `${name}.js`, line: 1 },
      ["source_map_unread"],
    ]);
    expect(warnings[0].message).toContain(why);
  });
});

test("a wait leaves what it waited for, and what was logged meanwhile, for the next call to judge", async () => {
  const answers = Promise.withResolvers();
  site.route("/news", (_, response) => answers.promise.then(() => response.end()));
  const script = `const poll = new EventSource("/news");
    poll.onerror = () => { poll.close(); console.error("Stale"); document.body.append("Updated") }`;
  const { session_id } = await api.ok("/open", { url: site.page(`<p>Orders</p><script>${script}</script>`) });
  answers.resolve();
  await api.ok("/wait-for-change", { session_id, mode: "text", text: "Updated" });
  const { checks } = await api.ok("/act", {
    session_id,
    expect: [...text("Updated"), { type: "console", text: "Stale" }],
  });
  expect(checks).toMatchObject([{ passed: true, heldBefore: false }, { passed: true }]);
});

test("what a dev server's client tells its server is no write of the app's", async () => {
  const url = site.page(
    `<button onclick="fetch('/__nextjs_original-stack-frames', { method: 'POST' }); this.after('!')">Go</button>`,
  );
  expect(await api.ok("/act", { url, steps: [click] })).toMatchObject({ outcome: "changed", requests: [] });
});

test.each([
  ["http://localhost:5173/src/App.tsx?t=17", "src/App.tsx"],
  ["http://localhost:5173/@fs/home/kim/lib/a%20b.ts", "/home/kim/lib/a b.ts"],
  ["webpack://shop/./src/cart.js?1a2b", "src/cart.js"],
  ["webpack-internal:///(app-pages-browser)/./app/page.tsx", "app/page.tsx"],
  ["turbopack:///[project]/app/page.tsx", "app/page.tsx"],
  ["file:///home/kim/app/page.tsx", "/home/kim/app/page.tsx"],
])("%s is the file %s", (address, file) => expect(fileOf(address)).toBe(file));
