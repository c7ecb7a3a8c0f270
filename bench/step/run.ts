/** Times each save with every tool, turn by turn. main.ts starts it. */
import assert from "node:assert/strict";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { APPS } from "../real/apps/index.ts";
import { requireOffline } from "../real/hosting/offline.ts";
import { freePort } from "../real/hosting/server.ts";
import { readOptions } from "../real/options.ts";
import { serveRealPages } from "../rig/real-pages.ts";
import { type Contender, hardware, race, timed } from "../rig/turns.ts";
import { APP_SAVES, type Form, ORDER_SAVES, orders, type Saves } from "./saves.ts";
import { afterimage, agentBrowser, devtoolsMcp, playwrightMcp, type Tool } from "./tools.ts";

const TURNS = { rounds: Number(process.env.ROUNDS ?? 15), warmUp: 3, restMs: 200 };
const MOST_SNAPSHOTS = 200;

requireOffline("npm run bench:step");
const { installed, only } = readOptions();
await using folder = await mkdtempDisposable(join(tmpdir(), "afterimage-step-"));
await using started = new AsyncDisposableStack();
const packages = join(installed, "peers/node_modules");
const tools: Record<string, Tool> = {
  ours: started.use(await afterimage(folder.path)),
  "agent-browser": started.use(await agentBrowser(folder.path, packages)),
  "@playwright/mcp": started.use(await playwrightMcp(folder.path)),
  "chrome-devtools-mcp": started.use(await devtoolsMcp(folder.path, packages)),
};

async function refOf(tool: Tool, control: RegExp): Promise<string> {
  const shown = await tool.snapshot();
  const line = shown.split("\n").find((each) => control.test(each)) ?? "";
  const ref = tool.ref.exec(line.slice(line.search(control)))?.[1] ?? tool.ref.exec(line)?.[1];
  assert(ref, `There is no ${control} in:\n${shown}`);
  return ref;
}

/** Only the click is timed, with the snapshots that it takes until the result shows. */
async function submit(tool: Tool, origin: string, { path, fields, button, shows }: Form): Promise<number> {
  if (path) await tool.goTo(origin + path);
  for (const [control, value] of fields) await tool.fill(await refOf(tool, control), value);
  const ref = await refOf(tool, button);
  await sleep(TURNS.restMs);
  return timed(async () => {
    let shown = await tool.click(ref, shows);
    for (let snapshots = 0; !shown.includes(shows); snapshots++) {
      assert(snapshots < MOST_SNAPSHOTS, `"${shows}" is not in:\n${shown}`);
      // A snapshot fails while the next page is on its way.
      shown = await tool.snapshot().catch(String);
    }
  });
}

const rows: Record<string, object> = {};
let saves = 0;

async function compare(name: string, origin: string, app: Saves): Promise<void> {
  for (const tool of Object.values(tools)) await submit(tool, origin, app.first);
  const contenders = Object.entries(tools).map(([who, tool]): [string, Contender] => [
    who,
    () => submit(tool, origin, app.save(`n${++saves}`)),
  ]);
  const { ours = 0, ...peers } = await race(Object.fromEntries(contenders), TURNS);
  const ratios = Object.entries(peers).map(([who, ms]) => [who, `${Math.round(ms)} ms: ${(ours / ms).toFixed(2)}`]);
  rows[name] = { ours: `${Math.round(ours)} ms`, ...Object.fromEntries(ratios) };
}

using site = await serveRealPages(orders);
if (only.test("60 rows")) await compare("60 rows", site.origin, ORDER_SAVES);

for (const [name, app] of Object.entries(APP_SAVES).filter(([each]) => only.test(each))) {
  await using cleanup = new AsyncDisposableStack();
  const data = cleanup.use(await mkdtempDisposable(join(tmpdir(), `afterimage-${name}-`))).path;
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  await APPS[name]?.start({ home: join(installed, name), data, port, origin, cleanup });
  await compare(name, origin, app);
}

console.log(`${hardware()}. Each peer's median, and ours as a share of it.`);
console.table(rows);
