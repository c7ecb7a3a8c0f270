// A check as a test that needs only @playwright/test.
import { DEVICES } from "../../contract/browsing/devices.ts";
import type { Expectation } from "../../contract/browsing/expectations.ts";
import { leftOutNote } from "./as-request.ts";
import type { Check, CheckedAction } from "./check.ts";
import { assertionLines, waiterOf } from "./playwright-expectations.ts";
import { HELPERS } from "./playwright-helpers.ts";
import { literal } from "./playwright-locators.ts";
import { stepLine, type Text } from "./playwright-steps.ts";

function textWith(names: string[]): Text {
  return (value) => {
    const pieces = value.split(/(\$\$?\{\s*\w+\s*\})/).map((piece) => {
      const name = /^\$\{\s*(\w+)\s*\}$/.exec(piece)?.[1];
      return name && names.includes(name) ? `secret(${literal(name)})` : literal(piece);
    });
    return pieces.filter((piece) => piece !== '""').join(" + ") || '""';
  };
}

type Folded = Partial<CheckedAction["steps"][number]> & { expect: Expectation[] };

/** An `expect` step is about the step before it. */
function withExpectStepsFolded({ steps, expect }: CheckedAction): Folded[] {
  const folded: Folded[] = [{ expect: [] }];
  for (const each of steps)
    if (each.step.action === "expect") folded.at(-1)?.expect.push(...each.step.expect, ...each.expect);
    else folded.push({ ...each, expect: [...each.expect] });
  folded.at(-1)?.expect.push(...expect);
  return folded;
}

function linesOf(action: CheckedAction, text: Text): string[] {
  return withExpectStepsFolded(action).flatMap(({ step, expect, opensTab }) => {
    if (!step) return expect.flatMap(assertionLines);
    const waiters = new Set(expect.flatMap((each) => waiterOf(each) ?? []));
    if (opensTab) waiters.add('page.waitForEvent("popup").then((tab) => (page = tab))');
    const doing = stepLine(step, text).split("\n");
    const last = doing.pop()?.replace(/^await |;$/g, "");
    const together = ["await Promise.all([", ...[...waiters, last].map((call) => `  ${call},`), "]);"];
    const assertions = expect.filter((each) => !waiterOf(each)).flatMap(assertionLines);
    const arrival = expect.some(({ type }) => type === "url") ? ["await loaded(page);"] : [];
    return [...doing, ...(waiters.size > 0 ? together : [`await ${last};`]), ...assertions, ...arrival];
  });
}

function settingsOf({ options }: Check): object {
  const { darkMode, timeZone: timezoneId, locale, userAgent, geolocation, bypassCSP, ignoreHTTPSErrors } = options;
  const device = DEVICES.find(({ id }) => id === options.viewportDevice);
  const [width = 1280, height = 720] = [options.width ?? device?.width, options.height ?? device?.height];
  const isMobile = options.viewportMobile ?? device?.mobile;
  const place = geolocation && { geolocation, permissions: ["geolocation"] };
  const screen = {
    viewport: options.viewportLandscape && height > width ? { width: height, height: width } : { width, height },
    isMobile,
    hasTouch: options.viewportHasTouch ?? isMobile,
  };
  return {
    ...screen,
    colorScheme: darkMode ? "dark" : undefined,
    timezoneId,
    locale,
    userAgent,
    bypassCSP,
    ignoreHTTPSErrors,
    ...place,
  };
}

export function playwrightOf(check: Check): string {
  const { url = "", html, dialogs, promptText } = check.options;
  const text = textWith(check.variables.map(({ name }) => name));
  const accepts = dialogs === "accept" || promptText !== undefined;
  const opening = [
    ...(accepts
      ? [
          `page.context().on("dialog", (dialog) => dialog.accept(${promptText === undefined ? "" : literal(promptText)}));`,
        ]
      : []),
    html === undefined ? `await page.goto(${text(url)});` : `await page.setContent(${literal(html)});`,
    "await loaded(page);",
  ];
  const blocks = [opening, ...check.actions.map((action) => linesOf(action, text))];
  const body = blocks.map((lines) => lines.map((line) => `  ${line}`).join("\n")).join("\n\n");
  const address = URL.parse(url);
  const title = address ? `a session at ${address.host}${address.pathname}` : "a session";
  const parts = [`test(${literal(title)}, async ({ page }) => {\n${body}\n});`];
  // Later helpers are used by earlier ones.
  for (const [name, source] of Object.entries(HELPERS))
    if (parts.some((part) => part.includes(`${name}(`))) parts.push(source);
  const needs =
    check.variables.length > 0
      ? [`It needs ${check.variables.map(({ name }) => name).join(", ")} in the environment.`]
      : [];
  const header = ["@ts-nocheck", "What a session did, as Afterimage saw it.", ...needs, ...leftOutNote(check)]
    .map((line) => `// ${line}\n`)
    .join("");
  return `${header}${['import { expect, test } from "@playwright/test";', `test.use(${literal(settingsOf(check))});`, ...parts].join("\n\n")}\n`;
}
