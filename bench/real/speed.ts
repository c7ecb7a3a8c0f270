/** Times /verify on one action of each app, turn by turn beside Playwright and beside our own answer to a 502. */
import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { captureActIdleCapture, peerLaunchOptions } from "../rig/peers.ts";
import { perform } from "../rig/playwright-steps.ts";
import { VIEWPORT } from "../rig/playwright-verdict.ts";
import { hardware, race, timed } from "../rig/turns.ts";
import { startAfterimage } from "./afterimage-driver.ts";
import type { App } from "./app.ts";
import type { Condition } from "./conditions.ts";
import { requireOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";
import { signedInState } from "./playwright-driver.ts";
import { newId, startApp, tryCase } from "./rows.ts";

const TURNS = { rounds: Number(process.env.ROUNDS ?? 5), warmUp: 1, restMs: 250 };

requireOffline("npm run bench:real -- --speed");
const { apps, installed } = readOptions();
await using afterimage = await startAfterimage({ evidence: false });
await using browser = await chromium.launch(await peerLaunchOptions());

async function timeApp(name: string, app: App): Promise<object> {
  await using cleanup = new AsyncDisposableStack();
  const { actions, gateway, signIn } = await startApp(name, app, installed, cleanup);
  const action = actions.find(({ asVisitor }) => !asVisitor);
  assert(action, `${name} has no action for a user who is signed in.`);
  await using session = await afterimage.openSession(gateway.origin, signIn);
  const storageState = signIn && (await signedInState(browser, gateway.origin, signIn));

  const ours = (condition: Condition) => async () => {
    const { ms, answer } = await tryCase(await action.prepare(newId(), false), condition, session, gateway);
    assert.equal(answer.verdict === "pass", !condition.fault, answer.summary);
    return ms;
  };
  const peer = async () => {
    const { path, setup = [], steps, dialogs, happened } = await action.prepare(newId(), false);
    await using cleanup = new AsyncDisposableStack();
    const ms = await timed(async () => {
      const page = await cleanup.use(await browser.newContext({ viewport: VIEWPORT, storageState })).newPage();
      if (dialogs) page.on("dialog", (dialog) => dialog.accept());
      await page.goto(gateway.origin + path);
      for (const step of setup) await perform(step, page);
      await captureActIdleCapture(page, async () => {
        for (const step of steps) await perform(step, page);
      });
    });
    if (!(await happened())) console.log(`${name}: the network was idle before the action had landed.`);
    return ms;
  };

  const ms = await race({ pass: ours({ name: "works" }), peer, failure: ours({ name: "502", fault: "502" }) }, TURNS);
  return {
    action: `${name}: ${action.name}`,
    ms: ms.pass,
    "/ Playwright": Number((ms.pass / ms.peer).toFixed(2)),
    "a 502 / our pass": Number((ms.failure / ms.pass).toFixed(2)),
  };
}

const rows: object[] = [];
for (const [name, app] of apps) rows.push(await timeApp(name, app));
console.log(hardware());
console.table(rows);
