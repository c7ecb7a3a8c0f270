/**
 * An agent that edits a React app under Vite makes five bugs, and must locate each from the answers alone.
 * Alone: npm run bench:agent -- --skip-install --only coding
 */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Plugin } from "vite";
import { startDevServer } from "../../test/support/dev-server.ts";
import type { Player, Tally } from "./player.ts";

const FILES = {
  "index.html": `<!doctype html><meta name=viewport content="width=device-width"><link rel=icon href=data:,>
<link rel=stylesheet href=/style.css><div id=root></div><script type=module src=/main.tsx></script>`,
  "style.css": `body { margin: 1rem; font: 16px/1.5 sans-serif }
.plans { display: flex; flex-wrap: wrap; gap: 1rem }
.plans > div { padding: 1rem; border: 1px solid #ccc }
.orders button { padding: 4px 12px }`,
  "main.tsx": `import { createRoot } from "react-dom/client";
import { Orders } from "./orders.tsx";

const Plans = () => <section id="plans" className="plans">{["Basic", "Team", "Firm"].map((name) => <div key={name}><h2>{name}</h2><p>For your next shop</p></div>)}</section>;
const Account = () => <><h1>Account</h1><button id="sign-out">Sign out</button></>;
const Page = { "/plans": Plans, "/account": Account }[location.pathname] ?? Orders;
createRoot(document.getElementById("root")!).render(<><nav><a href="/">Orders</a> <a href="/plans">Plans</a> <a href="/account">Account</a></nav><Page /></>);`,
  "orders.tsx": `import { useState } from "react";

interface Order {
  customer: { name: string };
  total: number;
}

const order: Order = { customer: { name: "Kim" }, total: 54 };

export function Orders() {
  const [said, say] = useState("");
  async function save() {
    const { ok } = await fetch("/api/orders", { method: "POST", body: JSON.stringify({ total: order.total }) });
    say(ok ? "Saved" : "Something went wrong");
  }
  return (
    <main className="orders">
      <h1>Orders of {order.customer.name}</h1>
      <button onClick={save}>Save</button>
      <p role="status">{said}</p>
    </main>
  );
}`,
};

const api: Plugin = {
  name: "api",
  configureServer: ({ middlewares }) =>
    void middlewares.use("/api/orders", async (request, response) => {
      const { total } = JSON.parse(String(Buffer.concat(await request.toArray())));
      const isValid = typeof total === "number";
      response.writeHead(isValid ? 201 : 422, { "content-type": "application/json" });
      response.end(
        JSON.stringify(isValid ? { id: 1 } : { detail: [{ loc: ["body", "total"], msg: "must be a number" }] }),
      );
    }),
};

/** Makes a call, and gives its answer's text. */
type Ask = (tool: string, input?: Record<string, unknown>) => Promise<string>;
type Look = (ask: Ask, page: { session_id: string; urls: string[]; earlier: string }) => Promise<unknown>;

interface Bug {
  edit: [file: keyof typeof FILES, from: string, to: string];
  /** All of these must be in the answers after the edit. */
  place: RegExp[];
  ours: { before?: Look; after: Look };
  peer: { before?: Look; after: Look };
}

/** The peer has no tool for layout or styles, so its agent writes these, without knowing what it will find. */
const WIDE = `() => [...document.querySelectorAll("body *")].filter((e) => e.getBoundingClientRect().right > innerWidth).map((e) => e.tagName + "#" + e.id + " in #" + e.parentElement.id)`;
const STYLES = `() => [...document.querySelectorAll("body *")].map((e) => { const s = getComputedStyle(e); return [e.tagName + "#" + e.id, s.color, s.backgroundColor, s.fontSize, s.padding, s.margin].join(" ") })`;
const onEachPage =
  (script: string): Look =>
  async (ask, { urls }) => {
    for (const url of urls)
      await ask("browser_navigate", { url }).then(() => ask("browser_evaluate", { function: script }));
  };

const BUGS: Record<string, Bug> = {
  "a crash": {
    edit: ["orders.tsx", "order.customer.name", "order.client.name"],
    place: [/orders\.tsx(?:\?t=\d+)?:18\b/],
    ours: { after: (ask, { session_id }) => ask("act", { session_id }) },
    peer: { after: (ask) => ask("browser_console_messages", { level: "error" }) },
  },
  "a compile error": {
    edit: ["orders.tsx", "order.customer.name", "order.customer.name +"],
    place: [/orders\.tsx:18\b/],
    ours: { after: (ask, { session_id }) => ask("act", { session_id }) },
    peer: { after: (ask) => ask("browser_snapshot") },
  },
  "a 422": {
    edit: ["orders.tsx", "total: order.total", "total: String(order.total)"],
    place: [/total/, /must be a number/],
    ours: {
      async after(ask, { session_id }) {
        const answer = await ask("act", { session_id, steps: [{ action: "click", selector: "text=Save" }] });
        await ask("log", { session_id, id: /"(r\d+)"/.exec(answer)?.[1] });
      },
    },
    peer: {
      async after(ask) {
        await ask("browser_click", { target: "button" });
        const index = Number(/(\d+)\. \[POST\]/.exec(await ask("browser_network_requests", { static: false }))?.[1]);
        await ask("browser_network_request", { index, part: "response-body" });
      },
    },
  },
  "an overflow on a phone": {
    edit: ["style.css", "flex-wrap: wrap;", "min-width: 640px;"],
    place: [/#plans/],
    ours: { after: (ask, { urls }) => ask("sweep", { urls }) },
    peer: {
      after: (ask, page) => ask("browser_resize", { width: 375, height: 720 }).then(() => onEachPage(WIDE)(ask, page)),
    },
  },
  "a style that leaked to another page": {
    edit: ["style.css", ".orders button {", "button { background: rgb(200, 0, 0) }\n.orders button {"],
    place: [/#sign-out.*rgb\(200, 0, 0\)/],
    ours: {
      before: (ask, { urls }) => ask("sweep", { urls }),
      after: (ask, { earlier }) => ask("sweep", { since: /swp_\w+/.exec(earlier)?.[0] }),
    },
    peer: { before: onEachPage(STYLES), after: onEachPage(STYLES) },
  },
};

/** A model takes at least this long between saving a file and its next call. */
const THINKS_MS = 2500;

export async function locateBugs(players: { ours: Player; peer: Player }): Promise<Record<string, object>> {
  await using server = await startDevServer(FILES, [api]);
  const urls = ["/", "/plans", "/account"].map((path) => server.origin + path);

  async function attempt(bug: Bug, who: "ours" | "peer"): Promise<Tally & { isLocated: boolean }> {
    const player = players[who];
    const [file, from, to] = bug.edit;
    let answers = "";
    const ask: Ask = async (tool, input = {}) => {
      const { text } = await player.call(tool, input);
      answers += `${text}\n`;
      return text;
    };
    await ask(who === "ours" ? "open" : "browser_navigate", { url: server.origin });
    const page = { session_id: /ses_\w+/.exec(answers)?.[0] ?? "", urls, earlier: "" };
    player.takeTally();
    await bug[who].before?.(ask, page);
    await server.edit(file, FILES[file].replace(from, to));
    await sleep(THINKS_MS);
    [page.earlier, answers] = [answers, ""];
    await bug[who].after(ask, page);
    const result = { ...player.takeTally(), isLocated: bug.place.every((part) => part.test(answers)) };
    assert(result.isLocated || who === "peer", `Our answers do not locate the bug:\n${answers}`);
    await ask(who === "ours" ? "close" : "browser_close", who === "ours" ? { session_id: page.session_id } : {});
    await server.edit(file, FILES[file]);
    await sleep(500);
    return result;
  }

  const rows: Record<string, object> = {};
  for (const [name, bug] of Object.entries(BUGS)) {
    const [ours, peer] = [await attempt(bug, "ours"), await attempt(bug, "peer")];
    const both = (read: (each: typeof ours) => unknown) => `${read(ours)} / ${read(peer)}`;
    rows[name] = {
      located: both(({ isLocated }) => (isLocated ? "yes" : "no")),
      calls: both(({ calls }) => calls),
      "tokens sent": both(({ sent }) => sent),
      "tokens received": both(({ received }) => received),
    };
  }
  return rows;
}
