import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { inertia as inertiaMiddleware, serializePage } from "@hono/inertia";
import { createAdaptorServer, getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { createRequestHandler, data, redirect } from "react-router";
import { bundle, pressEach, run, serve, writeApp } from "./hosts.ts";
import { capture, listen, versionsOf } from "./recorder.ts";

const each = (cases, write) =>
  Object.entries(cases)
    .map(([id, body]) => write(id, body))
    .join("\n");

export async function next() {
  const actions = {
    nothing: "",
    record: "return { id: 4 }",
    revalidated: 'revalidatePath("/"); return { message: "Workspace updated." }',
    message: 'return { message: "That name is reserved." }',
    error: 'return { error: "Too long" }',
    fieldErrors: 'return { email: "a@b", errors: { email: ["Use your work address"] } }',
    errorAfterText: 'return { draft: "é\\n".repeat(600), error: "Too long" }',
    thrown: 'throw new Error("Disk full")',
    redirected: 'redirect("/done")',
    signIn: 'redirect("/login")',
  };
  writeApp("next", {
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/done/page.js": 'export default () => "Done";',
    "app/login/page.js": 'export default () => "Sign in";',
    "app/actions.js": `"use server"; import { revalidatePath } from "next/cache"; import { redirect } from "next/navigation";
      ${each(actions, (id, body) => `export async function ${id}() { ${body} }`)}`,
    "app/page.js": `"use client"; import * as actions from "./actions";
      export default () => <>${each(actions, (id) => `<button id="${id}" onClick={() => actions.${id}("Milk")}>Go</button>`)}</>;`,
  });
  run("[ -d node_modules ] || npm install --prefix . next@16.5.0 react@19 react-dom@19", "next");
  run("NEXT_TELEMETRY_DISABLED=1 node_modules/.bin/next build", "next");
  const port = await serve("NEXT_TELEMETRY_DISABLED=1 node_modules/.bin/next start -H 127.0.0.1", "next");
  await capture("next", ["next@16.5.0"], port, (origin, record) => pressEach(origin, record, Object.keys(actions)));
}

export async function sveltekit() {
  const actions = {
    saved: "return { id: 4 }",
    nothing: "",
    failed: 'return fail(400, { name: "Milk", error: "Too long" })',
    returnedError: 'return { success: false, message: "No stock" }',
    thrown: 'throw new Error("Disk full")',
    redirected: 'redirect(303, "/")',
    signIn: 'redirect(303, "/login")',
  };
  const commands = { add: "return { id: 4 }", soft: 'return { error: "No stock" }', deny: 'error(403, "Not allowed")' };
  const forms = {
    valid: "return { id: 4 }",
    invalidForm: 'invalid("Too long")',
    formSignIn: 'redirect(303, "/login")',
  };
  const imports = 'import { error, fail, invalid, redirect } from "@sveltejs/kit";';
  writeApp("kit", {
    "package.json": '{ "type": "module" }',
    "vite.config.js": `import adapter from "@sveltejs/adapter-node"; import { sveltekit } from "@sveltejs/kit/vite";
      export default { plugins: [sveltekit({ adapter: adapter(), csrf: { trustedOrigins: ["*"] }, experimental: { remoteFunctions: true }, compilerOptions: { experimental: { async: true } } })] };`,
    "src/app.html": "<html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>",
    "src/routes/login/+page.svelte": "Sign in",
    "src/routes/+page.server.js": `${imports} export const actions = { ${each(actions, (id, body) => `${id}() { ${body} },`)} };`,
    "src/routes/list.remote.js": `${imports} import { command, form } from "$app/server";
      ${each(commands, (id, body) => `export const ${id} = command(() => { ${body} });`)}
      ${each(forms, (id, body) => `export const ${id} = form(() => { ${body} });`)}`,
    "src/routes/+page.svelte": `<script>import { enhance } from "$app/forms"; import * as remote from "./list.remote.js";</script>
      ${each(actions, (id) => `<form method="POST" action="?/${id}" use:enhance><button id="${id}">Go</button></form>`)}
      ${each(commands, (id) => `<button id="${id}" onclick={() => remote.${id}()}>Go</button>`)}
      ${each(forms, (id) => `<form {...remote.${id}}><button id="${id}">Go</button></form>`)}`,
  });
  run("../node_modules/.bin/vite build", "kit");
  const port = await serve("HOST=127.0.0.1 PROTOCOL_HEADER=x-scheme node build", "kit");
  const ids = Object.keys({ ...actions, ...commands, ...forms });
  await capture("sveltekit", versionsOf("@sveltejs/kit"), port, (origin, record) =>
    pressEach(origin, record, ids, { "x-scheme": "http" }),
  );
}

export async function reactRouter() {
  const actions = {
    saved: () => ({ id: 4, at: new Date(0) }),
    nothing: () => null,
    errors: () => ({ errors: { email: "Use your work address" } }),
    status: () => data({ message: "Too long" }, { status: 400 }),
    thrown: () => Promise.reject(new Error("Disk full")),
    redirected: () => redirect("/done"),
    signIn: () => redirect("/login"),
  };
  const action = async ({ request }) => actions[(await request.formData()).get("intent")]();
  const routes = { root: { id: "root", path: "list", module: { default: () => null, action } } };
  const build = {
    routes,
    entry: { module: { handleError() {} } },
    assets: { routes },
    future: {},
    ssr: true,
    prerender: [],
    routeDiscovery: { mode: "initial" },
  };
  const handle = createRequestHandler(build, "production");
  const port = await listen(createServer(getRequestListener((request) => handle(request))));
  await capture("react-router", versionsOf("react-router"), port, async (origin, record) => {
    for (const intent of Object.keys(actions))
      await record(intent, () =>
        fetch(`${origin}/list.data`, { method: "POST", body: new URLSearchParams({ intent }) }),
      );
  });
}

export async function inertia() {
  const ids = ["saved", "invalid", "expired", "external", "stale"];
  const script = bundle(`import { router } from "@inertiajs/core";
    router.init({ initialPage: JSON.parse(document.querySelector("[data-page]").textContent), resolveComponent: (name) => name, swapComponent: async () => {} });
    for (const button of document.querySelectorAll("button")) button.onclick = () => router.post("/" + button.id, { name: "Milk" });`);
  const buttons = ids.map((id) => `<button id="${id}">Go</button>`).join("");
  const rootView = (page) =>
    `<script data-page type="application/json">${serializePage(page)}</script>${buttons}<script src="/app.js"></script>`;
  let [errors, version] = [{}, "1"];
  const back = (context, change) => {
    change?.();
    return context.redirect("/");
  };
  const app = new Hono()
    .use((context, proceed) => inertiaMiddleware({ version, rootView })(context, proceed))
    .get("/app.js", (context) => context.body(script))
    .get("/login", (context) => context.render("Login"))
    .get("/checkout", (context) => context.text("Pay"))
    .get("/", (context) => {
      const props = { errors };
      errors = {};
      return context.render("List", props);
    })
    .post("/saved", (context) => back(context))
    .post("/invalid", (context) => back(context, () => Object.assign(errors, { name: "Taken" })))
    .post("/expired", (context) => context.redirect("/login"))
    .post("/external", (context) => context.body(null, 409, { "X-Inertia-Location": "/checkout" }))
    .post("/stale", (context) =>
      back(context, () => {
        version = "2";
      }),
    );
  const port = await listen(createAdaptorServer(app));
  await capture("inertia", versionsOf("@inertiajs/core", "@hono/inertia"), port, (origin, record) =>
    pressEach(origin, record, ids),
  );
}

/** These two have no server of their own. The answers are what their manuals ask for, and the clients act on them. */
export async function hypermedia() {
  const stream = (html) => [
    { "content-type": "text/vnd.turbo-stream.html" },
    `<turbo-stream action="append" target="list"><template>${html}</template></turbo-stream>`,
  ];
  const html = { "content-type": "text/html" };
  const answers = {
    turboAdded: stream("<li>Milk</li>"),
    turboInvalid: stream('<div class="field_with_errors"><input name="name"></div>'),
    turboAlert: stream('<p class="alert alert-danger">Out of stock</p>'),
    htmxFragment: [html, "<li>Milk</li>"],
    htmxRedirect: [{ ...html, "hx-redirect": "/done" }, "<p>Wait</p>"],
    htmxSignIn: [{ "hx-location": '{"path":"/login"}' }, ""],
    htmxTrigger: [{ "hx-trigger": '{"showMessage":{"level":"error","message":"No stock"}}' }, ""],
  };
  const files = { "/turbo.js": "@hotwired/turbo/dist/turbo.es2017-umd.js", "/htmx.js": "htmx.org/dist/htmx.js" };
  const page = `<head><script src="/turbo.js"></script><script src="/htmx.js"></script></head><ul id="list"></ul>${each(
    answers,
    (id) =>
      id.startsWith("turbo")
        ? `<form method="post" action="/${id}"><button id="${id}">Go</button></form>`
        : `<button id="${id}" hx-post="/${id}">Go</button>`,
  )}`;
  const server = createServer(({ url }, response) => {
    const [headers, body] = answers[url.slice(1)] ?? [html, url === "/" ? page : ""];
    response.writeHead(200, headers).end(files[url] ? readFileSync(`node_modules/${files[url]}`) : body);
  });
  await capture("hypermedia", versionsOf("@hotwired/turbo", "htmx.org"), await listen(server), (origin, record) =>
    pressEach(origin, record, Object.keys(answers)),
  );
}
