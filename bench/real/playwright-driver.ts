// Cases through Playwright's own actions and assertions, on the same Chromium.
import { type Browser, type BrowserContextOptions, chromium, expect } from "@playwright/test";
import { peerLaunchOptions } from "../rig/peers.ts";
import { holds, PATIENCE_MS, perform } from "../rig/playwright-steps.ts";
import { VIEWPORT, verdictIn } from "../rig/playwright-verdict.ts";
import type { SignIn } from "./app.ts";
import { CONDITIONS, isPlain } from "./conditions.ts";
import type { Driver } from "./driver.ts";
import { scorePlaywright } from "./score.ts";

export async function startPlaywright(): Promise<Driver> {
  const browser = await chromium.launch(await peerLaunchOptions());
  return {
    judge: "Playwright",
    conditions: CONDITIONS.filter(isPlain),
    score: scorePlaywright,
    async openSession(origin, signIn) {
      let storageState = signIn && (await signedInState(browser, origin, signIn));
      return {
        async attempt({ path, dialogs, setup, steps, expect: expectations }, _condition, { writes }) {
          await using context = await browser.newContext({ viewport: VIEWPORT, storageState });
          const test = { dialogs, setup, steps, expect: expectations, timeoutSec: PATIENCE_MS / 1000 };
          const { asserted, guarded, failure } = await verdictIn(context, test, origin + path);
          // A Playwright user's page stays open after the assertions, so a save that is put off still leaves.
          if (asserted)
            await holds(() => expect.poll(() => writes.length, { timeout: 2 * PATIENCE_MS }).toBeGreaterThan(0));
          await Promise.all(writes);
          storageState = await context.storageState();
          const answer = { verdict: asserted ? "pass" : "fail", guarded, summary: failure };
          return { request: { url: origin + path, ...test }, answer };
        },
        async [Symbol.asyncDispose]() {
          storageState = undefined;
        },
      };
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}

export async function signedInState(
  browser: Browser,
  origin: string,
  { path, steps }: SignIn,
): Promise<BrowserContextOptions["storageState"]> {
  await using context = await browser.newContext({ viewport: VIEWPORT });
  const page = await context.newPage();
  await page.goto(origin + path);
  for (const step of steps) await perform(step, page);
  return await context.storageState();
}
