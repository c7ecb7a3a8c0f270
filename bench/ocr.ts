/** How many of the words that the DOM shows on real pages OCR finds, in the same place. */

import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hono } from "hono";
import type { FoundText, TextMatch } from "../lib/contract/browsing/find-text.ts";
import { startServer } from "../lib/local/server.ts";
import { localSettingsFrom } from "../lib/local/settings.ts";
import { fold } from "../lib/text/match.ts";
import { serveRealPages } from "./rig/real-pages.ts";

const GOAL = 0.95;
const WORD = "[\\pL\\pN]+(?:[.,][\\pN]+)*";
const SCREEN = { width: 1280, height: 720 };
const FIRST_SCREEN = "html { height: 100vh; overflow: clip; contain: paint }";
/** These pages have no dark theme of their own. */
const THEMES = { light: "", dark: "html { filter: invert(1) hue-rotate(180deg); background: #fff }" };

await using folder = await mkdtempDisposable(join(tmpdir(), "afterimage-bench-"));
await using service = await startServer({ ...localSettingsFrom(process.env), port: 0, dataDir: folder.path });
const openApi = await (await fetch(`${service.origin}/openapi.json`)).text();

const swagger = new Hono()
  .get("/openapi.json", (context) => context.body(openApi))
  .get("/swagger", (context) =>
    context.html(`<!doctype html><link rel="stylesheet" href="/swagger-ui-dist/swagger-ui.css"><div id="ui"></div>
      <script src="/swagger-ui-dist/swagger-ui-bundle.js"></script>
      <script>SwaggerUIBundle({ dom_id: "#ui", url: "/openapi.json", validatorUrl: null })</script>`),
  );
using site = await serveRealPages(swagger);
const { origin } = site;

const ADMIN_PAGES = ["index", "tables", "cards", "buttons", "charts", "register", "forgot-password", "utilities-other"];
const PAGES: [name: string, url: string][] = [
  ...ADMIN_PAGES.map((name): [string, string] => [
    `sb-admin-2 ${name}`,
    `${origin}/startbootstrap-sb-admin-2/${name}.html`,
  ]),
  ...["vanillajs", "react", "vue"].map((name): [string, string] => [
    `todomvc ${name}`,
    `${origin}/todomvc/examples/${name}/`,
  ]),
  ["swagger-ui", `${origin}/swagger`],
];

async function wordsOn(url: string, theme: string, scale: number, ocr: boolean): Promise<TextMatch[]> {
  const region = { x: 0, y: 0, width: SCREEN.width * scale, height: SCREEN.height * scale };
  const page = { url, ...SCREEN, deviceScaleFactor: scale, injectCss: FIRST_SCREEN + theme };
  const response = await fetch(`${service.origin}/api/v1/find-text`, {
    method: "POST",
    headers: { "x-api-key": service.operatorKey },
    body: JSON.stringify({ ...page, query: WORD, regex: true, region, ocr }),
  });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  const { matches } = (await response.json()) as FoundText;
  return matches.filter(({ x, y, width, height }) => x + width <= region.width && y + height <= region.height);
}

function liesOn(read: TextMatch, shown: TextMatch): boolean {
  const middle = read.y + read.height / 2;
  const shared = Math.min(read.x + read.width, shown.x + shown.width) - Math.max(read.x, shown.x);
  return middle > shown.y && middle < shown.y + shown.height && shared > Math.min(read.width, shown.width) / 2;
}

const tallies = new Map<string, { shown: number; found: number }>();
for (const [name, url] of PAGES)
  for (const [theme, css] of Object.entries(THEMES))
    for (const scale of [1, 2]) {
      const shown = await wordsOn(url, css, scale, false);
      const read = await wordsOn(url, css, scale, true);
      const missed = shown.filter(
        (word) => !read.some((other) => fold(other.text) === fold(word.text) && liesOn(other, word)),
      );
      console.log(
        `${name}, ${theme}, scale ${scale}: ${shown.length} words; missed ${missed.map(({ text }) => text).join(" ") || "none"}`,
      );
      for (const key of [`${theme}, scale ${scale}`, "all"]) {
        const tally = tallies.get(key) ?? { shown: 0, found: 0 };
        tallies.set(key, { shown: tally.shown + shown.length, found: tally.found + shown.length - missed.length });
      }
    }

const rows = [...tallies].map(([pages, { shown, found }]) => ({ pages, shown, found, share: found / shown }));
console.table(rows.map((row) => ({ ...row, share: `${(row.share * 100).toFixed(1)}%` })));
if (!rows.every(({ share }) => share >= GOAL)) process.exitCode = 1;
