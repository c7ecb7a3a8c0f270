// The corpus, driven by Playwright's own clicks with site isolation on, beside the verdicts of the service's recordings.
// Arguments narrow it by theme and name. EVERY=10 takes a sample, and WATCH=1 calls `watch` before each page loads.
import { chromium, devices } from "@playwright/test";
import { verify, watch } from "../lib/own-browser/playwright.ts";
import { judge } from "../lib/verdict/judge.ts";
import { corpus } from "../test/verdict/corpus/index.ts";
import type { Scenario } from "../test/verdict/corpus/scenario.ts";
import { serveScenario } from "../test/verdict/corpus/site.ts";
import { evidenceFor } from "../test/verdict/recordings.ts";
import { isolatedLaunchOptions } from "./rig/peers.ts";
import { perform } from "./rig/playwright-steps.ts";
import { VIEWPORT } from "./rig/playwright-verdict.ts";

const AT_ONCE = Number(process.env.AT_ONCE ?? 2);
const EVERY = Number(process.env.EVERY ?? 1);
const LEAST_AGREEMENT = 0.97;

const parts = process.argv.slice(2);
const chosen = corpus
  .filter(({ id, steps }) => steps.length > 0 && (parts.length === 0 || parts.some((part) => id.includes(part))))
  .filter((_, index) => index % EVERY === 0);
await using browser = await chromium.launch(await isolatedLaunchOptions());

async function verifyInPlaywright(scenario: Scenario) {
  const { setup, steps, expect, mask, timeoutSec, dialogs, viewportDevice } = scenario;
  using site = await serveScenario(scenario);
  await using context = await browser.newContext(viewportDevice ? devices["iPhone 13"] : { viewport: VIEWPORT });
  context.on("dialog", (dialog) =>
    dialogs === "accept" || dialog.type() === "beforeunload" ? dialog.accept(dialog.defaultValue()) : dialog.dismiss(),
  );
  const page = await context.newPage();
  if (process.env.WATCH) await watch(page);
  await page.goto(site.url);
  const run = (list: Scenario["steps"]) => async () => {
    for (const step of list) await perform(step, context.pages().at(-1) ?? page);
  };
  return await verify(page, run(steps), { setup: setup && run(setup), expect, mask, timeoutSec });
}

const counts = { done: 0, same: 0, wrongPasses: 0 };
const waiting = chosen.values();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const scenario of waiting) {
      const service = judge(evidenceFor(scenario)).verdict;
      const { verdict, summary } = await verifyInPlaywright(scenario).catch((error: unknown) => ({
        verdict: "error",
        summary: String(error),
      }));
      const isWrongPass = verdict === "pass" && service !== "pass" && !scenario.verdicts.includes("pass");
      if (++counts.done % 100 === 0) console.error(`${counts.done} of ${chosen.length}`);
      counts.same += Number(verdict === service);
      counts.wrongPasses += Number(isWrongPass);
      if (verdict !== service)
        console.log(`${isWrongPass ? "WRONG PASS" : verdict}, not ${service}: ${scenario.id}\n  ${summary}`);
    }
  }),
);

const agreement = counts.same / chosen.length;
console.log(
  `The service's verdict in ${counts.same} of ${chosen.length} (${(100 * agreement).toFixed(1)}%); wrong passes: ${counts.wrongPasses}`,
);
if (agreement < LEAST_AGREEMENT || counts.wrongPasses > 0) process.exitCode = 1;
