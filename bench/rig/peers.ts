// Puppeteer and Playwright in this process, on our own Chromium binary and fonts.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Page as PlaywrightPage, chromium as playwright } from "@playwright/test";
import lambdaChromium from "@sparticuz/chromium";
import puppeteer, { type Page } from "puppeteer-core";
import { openCacheFolder } from "../../lib/browser/chromium/cache-folder.ts";
import { prepareFonts } from "../../lib/browser/chromium/fonts.ts";
import { chromiumSettingsFrom } from "../../lib/browser/chromium/settings.ts";
import { unpackChromium } from "../../lib/browser/chromium/unpack.ts";
import { timed } from "./turns.ts";

const IDLE_MS = 500;
const viewport = { width: 1280, height: 720 };
const OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** Each answers with its time. Closing the context is left out of it, in the peers' favour. */
export interface Peers extends AsyncDisposable {
  puppeteer(url: string): Promise<number>;
  playwright(url: string): Promise<number>;
  lambdaRecipe(url: string): Promise<number>;
  puppeteerClick(url: string, selector: string): Promise<number>;
  /** Times only `use`, on a page that has loaded and come to rest. */
  inPlaywright(url: string, use: (page: PlaywrightPage) => Promise<unknown>): Promise<number>;
}

export async function peerLaunchOptions(): Promise<{
  executablePath: string;
  env: Record<string, string>;
  args: string[];
}> {
  const settings = chromiumSettingsFrom(process.env);
  await openCacheFolder(settings.cacheFolder);
  const [folder, fonts] = [await unpackChromium(settings), await prepareFonts(settings)];
  const env = {
    LD_LIBRARY_PATH: join(folder, "lib"),
    FONTCONFIG_FILE: join(fonts, "fonts.conf"),
    XDG_CACHE_HOME: fonts,
  };
  // Software compositing is the quickest here, so the peers get it too.
  const args = [...OFFLINE, "--disable-gpu", ...(settings.noSandbox ? ["--no-sandbox"] : [])];
  return { executablePath: join(folder, "chromium"), env, args };
}

/** As anybody's Chrome: a cross-site frame has a process of its own. `localhost` serves as the second site. */
export async function isolatedLaunchOptions(): ReturnType<typeof peerLaunchOptions> {
  const launch = await peerLaunchOptions();
  const args = launch.args.map((flag) => flag.replace("EXCLUDE 127.0.0.1", "$&, EXCLUDE localhost"));
  return { ...launch, args: [...args, "--site-per-process"] };
}

export async function startPeers(): Promise<Peers> {
  const launch = await peerLaunchOptions();
  const forPuppeteer = { ...launch, headless: "shell", pipe: true, defaultViewport: viewport } as const;
  const [warmPuppeteer, warmPlaywright] = await Promise.all([
    puppeteer.launch(forPuppeteer),
    playwright.launch(launch),
  ]);

  async function inNewContext(url: string, use: (page: Page) => Promise<unknown>): Promise<number> {
    const start = performance.now();
    await using context = await warmPuppeteer.createBrowserContext();
    const page = await context.newPage();
    await page.goto(url);
    await use(page);
    return performance.now() - start;
  }

  return {
    puppeteer: (url) => inNewContext(url, (page) => page.screenshot()),
    puppeteerClick: (url, selector) =>
      inNewContext(url, async (page) => {
        await page.screenshot();
        await page.click(selector);
        await page.waitForNetworkIdle();
        await page.screenshot();
      }),
    async playwright(url) {
      const start = performance.now();
      await using context = await warmPlaywright.newContext({ viewport });
      const page = await context.newPage();
      await page.goto(url);
      await page.screenshot();
      return performance.now() - start;
    },
    async inPlaywright(url, use) {
      await using context = await warmPlaywright.newContext({ viewport });
      const page = await context.newPage();
      await page.goto(url, { waitUntil: "networkidle" });
      return await timed(() => use(page));
    },
    lambdaRecipe: (url) =>
      timed(async () => {
        await using browser = await puppeteer.launch({ ...forPuppeteer, args: [...lambdaChromium.args, ...OFFLINE] });
        const page = await browser.newPage();
        await page.goto(url, { waitUntil: "networkidle2" });
        await page.screenshot();
      }),
    async [Symbol.asyncDispose]() {
      await Promise.all([warmPuppeteer.close(), warmPlaywright.close()]);
    },
  };
}

/** Playwright's own `networkidle` comes once for each document, so a click needs the same half second counted anew. */
export async function captureActIdleCapture(page: PlaywrightPage, act: () => Promise<unknown>): Promise<void> {
  let [open, busyAt] = [0, 0];
  const count = (change: number) => () => {
    open += change;
    busyAt = performance.now();
  };
  page.on("request", count(1)).on("requestfinished", count(-1)).on("requestfailed", count(-1));
  await page.screenshot();
  await act();
  busyAt = performance.now();
  while (open > 0 || performance.now() - busyAt < IDLE_MS) await sleep(5);
  await page.screenshot();
}
