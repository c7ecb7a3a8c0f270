/** Runs each task with both players, and then times single clicks, turn by turn. main.ts starts it. */
import assert from "node:assert/strict";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { APPS } from "../real/apps/index.ts";
import { requireOffline } from "../real/hosting/offline.ts";
import { freePort } from "../real/hosting/server.ts";
import { readOptions } from "../real/options.ts";
import { serveRealPages } from "../rig/real-pages.ts";
import { hardware, race } from "../rig/turns.ts";
import { afterimagePlayer } from "./afterimage.ts";
import { locateBugs } from "./coding.ts";
import type { Player, Tally } from "./player.ts";
import { playwrightPlayer } from "./playwright.ts";
import { createShop } from "./shop.ts";
import { APP_TASKS, type Click, SHOP_CLICKS, SHOP_TASKS } from "./tasks.ts";

const ROUNDS = 9;

requireOffline("npm run bench:agent");
const { installed, only } = readOptions();
await using ours = await afterimagePlayer();
await using peer = await playwrightPlayer();
const tasks: { name: string; ours: Tally; peer: Tally }[] = [];
const clicks: Record<string, object> = {};

async function tally(player: Player, task: (player: Player) => Promise<void>): Promise<Tally> {
  // The peer's close ends its browser, and starting one is no part of the task.
  if (player === peer) await peer.open("about:blank");
  player.takeTally();
  await task(player);
  await player.close();
  return player.takeTally();
}

/** Once to warm the app and the players, and once to count. */
async function compare(name: string, task: (player: Player) => Promise<void>): Promise<void> {
  if (!only.test(name)) return;
  await tally(ours, task);
  tasks.push({ name, peer: await tally(peer, task), ours: await tally(ours, task) });
}

async function timeClicks(app: string, origin: string, all: Record<string, Click>, signIn?: Click): Promise<void> {
  for (const [click, { path, screen }] of Object.entries(all)) {
    const name = `click, ${app}: ${click}`;
    if (!only.test(name)) continue;
    for (const player of [ours, peer]) {
      await player.open(origin + (signIn?.path ?? path));
      if (signIn) await player.work(signIn.screen).then(() => player.goTo(origin + path));
    }
    const clickBy = (player: Player) => async () => {
      player.takeTally();
      await player.work(screen);
      return player.takeTally().ms;
    };
    const ms = await race({ ours: clickBy(ours), peer: clickBy(peer) }, { rounds: ROUNDS, restMs: 200 });
    clicks[name] = { "ours, ms": Math.round(ms.ours), "peer, ms": Math.round(ms.peer), ratio: ratio(ms.ours, ms.peer) };
    for (const player of [ours, peer]) await player.close();
  }
}

const ratio = (a: number, b: number) => Number((a / b).toFixed(2));

const shop = createShop();
using site = await serveRealPages(shop.routes);
for (const [name, task] of Object.entries(SHOP_TASKS)) await compare(name, (player) => task(player, site.origin, shop));
await timeClicks("shop", site.origin, SHOP_CLICKS);

let tries = 0;
for (const [app, { action, signIn, work, clicks }] of Object.entries(APP_TASKS)) {
  const name = `${app}: ${action}`;
  if (![name, ...Object.keys(clicks).map((click) => `click, ${app}: ${click}`)].some((each) => only.test(each)))
    continue;
  await using cleanup = new AsyncDisposableStack();
  const data = cleanup.use(await mkdtempDisposable(join(tmpdir(), `afterimage-${app}-`))).path;
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const actions = await APPS[app]?.start({ home: join(installed, app), data, port, origin, cleanup });
  await compare(name, async (player) => {
    const id = `try${++tries}`;
    const prepared = await actions?.find((each) => each.name === action)?.prepare(id, false);
    assert(prepared && !(await prepared.happened()));
    await player.open(origin + signIn.path);
    await player.work(signIn.screen);
    await work(player, origin, id, prepared);
    assert(await prepared.happened(), `${name} was not done.`);
  });
  await timeClicks(app, origin, clicks, signIn);
}

const coding = only.test("coding") ? await locateBugs({ ours, peer }) : undefined;

function rowOf(chosen: typeof tasks): object {
  const both = (read: (tally: Tally) => number) => {
    const [a = 0, b = 0] = (["ours", "peer"] as const).map((who) =>
      chosen.reduce((sum, task) => sum + read(task[who]), 0),
    );
    return `${Math.round(a)} / ${Math.round(b)} = ${ratio(a, b)}`;
  };
  return {
    calls: both(({ calls }) => calls),
    "without reads of files": both(({ calls, reads }) => calls - reads),
    "tokens sent": both(({ sent }) => sent),
    "tokens received": both(({ received }) => received),
    ms: both(({ ms }) => ms),
  };
}

console.log(
  `${hardware()}. Ours / the peer's. Tokens are o200k's. Tool list: ${ours.toolTokens} / ${peer.toolTokens}.`,
);
if (tasks.length > 0)
  console.table({ ...Object.fromEntries(tasks.map((task) => [task.name, rowOf([task])])), all: rowOf(tasks) });
console.table(clicks);
if (coding) console.table(coding);
