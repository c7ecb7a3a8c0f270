// Our steps, carried out by Playwright.
import { stripVTControlCharacters } from "node:util";
import type { Page } from "@playwright/test";
import type { Step } from "../../lib/contract/browsing/steps.ts";

/** Playwright's default for an assertion. */
export const PATIENCE_MS = 5000;

export const failureOf = (assertion: () => Promise<unknown>): Promise<string | undefined> =>
  assertion().then(
    () => undefined,
    (error: unknown) => stripVTControlCharacters(String(error)),
  );

export const holds = async (assertion: () => Promise<unknown>): Promise<boolean> =>
  (await failureOf(assertion)) === undefined;

export async function perform(step: Step, page: Page): Promise<unknown> {
  const options = { timeout: step.timeout ?? 2 * PATIENCE_MS };
  const target = async (selector: string | undefined) => {
    if (selector === undefined) return unsupported("a step without a selector");
    const [, inner] = page.frames();
    const isInFrame = inner && (await page.locator(selector).count()) === 0;
    return (isInFrame ? inner : page).locator(selector).filter({ visible: true }).first();
  };
  if (step.optional) return holds(() => perform({ ...step, optional: false }, page));
  switch (step.action) {
    case "click":
      return (await target(step.selector)).click(options);
    case "dblclick":
      return (await target(step.selector)).dblclick(options);
    case "drag":
      if (typeof step.to !== "string") return unsupported("a drag to a point");
      return (await target(step.selector)).dragTo(page.locator(step.to), options);
    case "upload":
      return page.locator(step.selector).setInputFiles(
        step.files.map(({ name, contentType = "", data = "" }) => ({
          name,
          mimeType: contentType,
          buffer: Buffer.from(data, "base64"),
        })),
        options,
      );
    case "type":
      return (await target(step.selector)).pressSequentially(step.value, options);
    case "wait_for":
      return (await target(step.selector)).waitFor(options);
    case "back":
      return page.goBack();
    case "hover":
      return (await target(step.selector)).hover(options);
    case "check":
      return (await target(step.selector)).check(options);
    case "uncheck":
      return (await target(step.selector)).uncheck(options);
    case "fill":
      return (await target(step.selector)).fill(step.value, options);
    case "select":
      return (await target(step.selector)).selectOption(step.value, options);
    case "press_key":
      return step.selector ? (await target(step.selector)).press(step.key, options) : page.keyboard.press(step.key);
    case "reload":
      return page.reload();
    case "wait":
      return page.waitForTimeout(step.ms);
    default:
      return unsupported(`the step ${step.action}`);
  }
}

/** Not thrown, which would count as Playwright's verdict. */
export function unsupported(what: string): never {
  console.error(`The benchmark cannot say ${what} in Playwright; add it in ${import.meta.dirname}.`);
  process.exit(1);
}
