import { invalidRequest } from "../../contract/errors.ts";
import { REF } from "../../injected/names.ts";
import { reread, topFrame } from "../page/frames.ts";
import { waitsForRelease } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import type { Call } from "../steps/call.ts";

const SELECTOR_FIELDS = /^(?:selector(?:_[ab])?|within|to|click|mask|waitForSelector|hideSelectors)$/;

/** Only a browser can tell whether a selector is well formed. Asked before anything runs, a typo costs nothing and clicks nothing. */
export async function checkSelectors(call: Call): Promise<void> {
  const { page, steps, verify } = call.task;
  const setup = verify?.setupSteps ?? 0;
  const { expect, mask, recheck } = verify ?? {};
  const request = { ...page, setup: steps.slice(0, setup), steps: steps.slice(setup), expect, mask, recheck };
  const found = selectorsIn(request, "").filter(({ selector }) => !REF.test(selector));
  if (found.length === 0) return;
  const selectors = found.map(({ selector }) => selector);
  const ask = (visit: Visit) => reread(visit, async () => (await topFrame(visit)).call("selectorFaults", selectors));
  // A page whose form is held can be asked nothing.
  const faults = await (waitsForRelease(call.page.journal)
    ? call.context.withSidePage((side) => ask({ ...call, page: side }))
    : ask(call));
  const issues = found.flatMap(({ path, selector }, index) =>
    faults[index] ? [{ path, message: `${selector.slice(0, 200)} ${faults[index]}` }] : [],
  );
  if (issues.length > 0) throw invalidRequest(issues);
}

function selectorsIn(value: unknown, path: string, named = false): { path: string; selector: string }[] {
  if (typeof value === "string") return named ? [{ path, selector: value }] : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => selectorsIn(item, `${path}[${index}]`, named));
  if (typeof value !== "object" || value === null || path === "headers") return [];
  return Object.entries(value).flatMap(([name, item]) =>
    selectorsIn(item, path ? `${path}.${name}` : name, SELECTOR_FIELDS.test(name)),
  );
}
