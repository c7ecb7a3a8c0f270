/**
 * How quiet /sweep is, and how many breaks it finds, at 375 and 1280 px.
 * npm run bench:sweep -- FOLDER... serves the HTML files at the top of each folder, from its parent.
 * npm run bench:sweep -- APP... takes the pages of the apps that bench:real has installed, and needs root as that does.
 */
import { existsSync, readdirSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { InspectAnswer } from "../../lib/contract/browsing/inspect.ts";
import { APPS } from "../real/apps/index.ts";
import { runOffline } from "../real/hosting/offline.ts";
import { startApp } from "../real/rows.ts";
import { serveRealPages } from "../rig/real-pages.ts";
import { type Caller, startService } from "../rig/service.ts";
import { measure, type Tally } from "./measure.ts";

const MOST_PAGES = Number(process.env.PAGES ?? 12);
const installed = resolve(process.env.REAL_APPS_DIR ?? join(tmpdir(), "afterimage-real-apps"));
const names = process.argv.slice(2);

/** Evenly spread, so that nobody chooses them. */
const sample = (all: string[]): string[] =>
  all.filter((_, index) => (index * MOST_PAGES) % Math.max(all.length, MOST_PAGES) < MOST_PAGES);

async function ofFolder(service: Caller, folder: string): Promise<Tally> {
  using site = await serveRealPages(undefined, dirname(folder));
  const files = readdirSync(folder).filter((name) => name.endsWith(".html"));
  return await measure(
    service,
    sample(files).map((name) => `${site.origin}/${basename(folder)}/${name}`),
  );
}

/** The pages on which its actions begin, and those that they link to. */
async function ofApp(service: Caller, name: string): Promise<Tally> {
  const app = APPS[name];
  if (!app) throw new Error(`${name} is neither a folder nor one of ${Object.keys(APPS).join(", ")}.`);
  await using cleanup = new AsyncDisposableStack();
  const { actions, gateway, signIn } = await startApp(name, app, installed, cleanup);
  const { session_id } = await service.json<{ session_id: string }>("/sessions", {});
  if (signIn) await service.json("/sequence", { session_id, url: gateway.origin + signIn.path, steps: signIn.steps });
  const urls = new Set<string>();
  for (const [index, { prepare }] of actions.entries())
    urls.add(gateway.origin + (await prepare(`sweep${index}`, false)).path);
  for (const url of [...urls].slice(0, 2)) {
    const { links } = await service.json<InspectAnswer>("/inspect", { session_id, url });
    const own = links.map(({ href }) => new URL(href, url)).filter(({ origin }) => origin === gateway.origin);
    for (const { href } of own.filter(({ href }) => !/log.?out|#$|feed|rss|export/i.test(href))) urls.add(href);
  }
  return await measure(service, sample([...urls]), { session_id });
}

if (names.some((name) => !existsSync(name)) && Object.keys(networkInterfaces()).join() !== "lo")
  runOffline(import.meta.filename, { apps: [], installed, skipInstall: true });
else {
  await using service = await startService();
  const tallies: Record<string, Tally> = {};
  for (const name of names)
    tallies[name] = await (existsSync(name) ? ofFolder(service, resolve(name)) : ofApp(service, name));
  console.table(tallies);
}
