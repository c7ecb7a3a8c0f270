// A scenario as a careful engineer would write it with Playwright's own auto-waiting assertions.
import { type Browser, type BrowserContext, expect, type Locator, type Page, type Request } from "@playwright/test";
import type { Expectation, ExpectationOf } from "../../lib/contract/browsing/expectations.ts";
import { matchesUrl } from "../../lib/text/url-pattern.ts";
import type { Scenario } from "../../test/verdict/corpus/scenario.ts";
import { failureOf, holds, PATIENCE_MS, perform, unsupported } from "./playwright-steps.ts";

export interface PlaywrightVerdict {
  /** The steps ran and the assertions held. */
  asserted: boolean;
  /** So, and once the network was idle there had been no uncaught error and no failed request. */
  guarded: boolean;
  /** What Playwright said of the step or assertion that failed. */
  failure?: string;
}

export interface Test extends Pick<Scenario, "setup" | "steps" | "expect" | "mask" | "dialogs" | "timeoutSec"> {
  opensTab?: boolean;
  /** Whoever tests for a refusal would allow its 4xx. */
  expectsRefusal?: boolean;
}

export const VIEWPORT = { width: 1280, height: 720 };

/** Playwright's measure of an idle network. */
const IDLE_MS = 500;
const ANALYTICS = /\/(?:analytics|collect|events|track|metrics|telemetry)(?:\/|$)/;

/** What the test has heard since the steps began. */
interface Heard {
  dialogs: string[];
  answers: { request: Request; status: number }[];
  faults: string[];
  open: Set<Request>;
  lastTrafficAt: number;
}

interface Trial {
  page: Page;
  heard: Heard;
  timeout: number;
  shoot(within?: string): Promise<Buffer>;
  before: Map<Expectation, Buffer>;
}

export async function playwrightVerdict(browser: Browser, scenario: Scenario, url: string): Promise<PlaywrightVerdict> {
  await using context = await browser.newContext({ viewport: VIEWPORT });
  const opensTab = typeof scenario.page === "string" && scenario.page.includes("target=_blank");
  const expectsRefusal = /^an expected|as expected/.test(scenario.name);
  return await verdictIn(context, { ...scenario, opensTab, expectsRefusal }, url);
}

/** Leaves its pages open. */
export async function verdictIn(context: BrowserContext, test: Test, url: string): Promise<PlaywrightVerdict> {
  const first = await context.newPage();
  const current = () => context.pages().at(-1) ?? first;
  const heard: Heard = { dialogs: [], answers: [], faults: [], open: new Set(), lastTrafficAt: 0 };
  const shoot = (within?: string) =>
    (within ? current().locator(within) : current()).screenshot({
      mask: test.mask?.map((selector) => current().locator(selector)),
    });
  const timeout = Math.min(test.timeoutSec * 1000, PATIENCE_MS);
  const before = new Map<Expectation, Buffer>();

  if (test.steps.length === 0) listen(first, test, heard);
  await first.goto(url);
  if (test.steps.length > 0) listen(first, test, heard);
  const failure = await failureOf(async () => {
    for (const step of test.setup ?? []) await perform(step, current());
    for (const each of test.expect) if (each.type === "changed") before.set(each, await shoot(each.within));
    const opened = test.opensTab ? context.waitForEvent("page") : undefined;
    for (const step of test.steps) await perform(step, current());
    await opened;
    for (const each of test.expect) await assert(each, { page: current(), heard, timeout, shoot, before });
  });
  const asserted = failure === undefined;
  heard.lastTrafficAt = Date.now();
  const isIdle = () => heard.open.size === 0 && Date.now() - heard.lastTrafficAt >= IDLE_MS;
  // A page that polls is never idle, and that is not held against it.
  if (asserted) await holds(() => expect.poll(isIdle, { timeout: PATIENCE_MS, intervals: [50] }).toBe(true));
  return { asserted, guarded: asserted && heard.faults.length === 0, failure };
}

function listen(page: Page, { expectsRefusal, dialogs }: Test, heard: Heard): void {
  const context = page.context();
  const matters = (request: Request) =>
    /^(?:fetch|xhr|document|script)$/.test(request.resourceType()) && !ANALYTICS.test(request.url());
  const lowestFault = expectsRefusal ? 500 : 400;
  const close = (request: Request) => {
    if (heard.open.delete(request)) heard.lastTrafficAt = Date.now();
  };
  context.on("dialog", (dialog) => {
    heard.dialogs.push(dialog.message());
    return dialogs === "accept" ? dialog.accept() : dialog.dismiss();
  });
  context.on("weberror", (error) => heard.faults.push(error.error().message));
  context.on("request", (request) => matters(request) && heard.open.add(request));
  context.on("response", (response) => {
    const [request, status] = [response.request(), response.status()];
    heard.answers.push({ request, status });
    if (matters(request) && status >= lowestFault) heard.faults.push(response.url());
    close(request);
  });
  context.on("requestfailed", (request) => {
    if (matters(request) && request.failure()?.errorText !== "net::ERR_ABORTED") heard.faults.push(request.url());
    close(request);
  });
}

/** Whole words in any case, so that "Saved" is not found in "Unsaved". */
const wordsPattern = (text: string, regex?: boolean): RegExp =>
  new RegExp(regex ? text : `(?<![a-z0-9])${text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}(?![a-z0-9])`, "i");

async function assert(expectation: Expectation, { page, heard, timeout, shoot, before }: Trial): Promise<void> {
  const eventually = (test: () => boolean | Promise<boolean>) =>
    expect.poll(test, { timeout, intervals: [50] }).toBe(!expectation.not);
  const visible = (locator: Locator) => locator.filter({ visible: true });
  const wasSaid = (pattern: RegExp) => heard.dialogs.some((message) => pattern.test(message));
  switch (expectation.type) {
    case "text": {
      const { text, regex, within, not } = expectation;
      const pattern = wordsPattern(text, regex);
      // The engineer knows which frame to look in, and whether the words come in a native alert.
      const shows = () =>
        page.frames().map((frame) =>
          visible((within ? frame.locator(within) : frame).getByText(pattern))
            .count()
            .catch(() => 0),
        );
      return eventually(async () => (!not && wasSaid(pattern)) || (await Promise.all(shows())).some(Boolean));
    }
    case "url":
      return expect(page).toHaveURL((url) => matchesUrl(expectation.url, url.href) !== !!expectation.not, { timeout });
    case "title":
      return (expectation.not ? expect(page).not : expect(page)).toHaveTitle(
        wordsPattern(expectation.text, expectation.regex),
        { timeout },
      );
    case "element":
      return assertElement(expectation, visible(page.locator(expectation.selector)), timeout);
    case "dialog": {
      const hasText = wordsPattern(expectation.text ?? ".", !expectation.text);
      const dialogs = page.getByRole("dialog").or(page.getByRole("alertdialog")).or(page.locator("[style*='inset:0']"));
      return eventually(async () => wasSaid(hasText) || (await visible(dialogs).filter({ hasText }).count()) > 0);
    }
    case "changed":
      return eventually(async () => !before.get(expectation)?.equals(await shoot(expectation.within)));
    case "request": {
      const wanted = String(expectation.status ?? (expectation.not ? "" : "[23]")).replace(/xx$/, "");
      const isIt = ({ request, status }: Heard["answers"][number]) =>
        matchesUrl(expectation.url, request.url()) &&
        (expectation.method ?? request.method()) === request.method() &&
        new RegExp(`^${wanted}`).test(String(status));
      return eventually(() => heard.answers.some(isIt));
    }
    case "looksLike":
      return unsupported("looksLike");
  }
}

async function assertElement(expectation: ExpectationOf<"element">, all: Locator, timeout: number): Promise<void> {
  const { text, count, value, checked, disabled, not } = expectation;
  const found = text === undefined ? all : all.filter({ hasText: wordsPattern(text) });
  if (not || count !== undefined) return expect(found).toHaveCount(count ?? 0, { timeout });
  const first = found.first();
  await expect(first).toBeVisible({ timeout });
  if (value !== undefined) await expect(first).toHaveValue(value, { timeout });
  if (checked !== undefined) await expect(first).toBeChecked({ checked, timeout });
  if (disabled !== undefined) await expect(first).toBeEnabled({ enabled: !disabled, timeout });
}
