// Steps as words on the command line: fill e7 4242 click e12.
import type { Action } from "../../contract/browsing/steps.ts";
import { mistake } from "../terminal.ts";

const TAKES: Partial<Record<Action, string[]>> = {
  click: ["selector"],
  dblclick: ["selector"],
  hover: ["selector"],
  check: ["selector"],
  uncheck: ["selector"],
  scroll: ["selector"],
  wait_for: ["selector"],
  fill: ["selector", "value"],
  type: ["selector", "value"],
  select: ["selector", "value"],
  drag: ["selector", "to"],
  upload: ["selector", "path"],
  screenshot: ["path"],
  press_key: ["key"],
  navigate: ["url"],
  wait: ["ms"],
  reload: [],
  back: [],
  tab: ["tab"],
  close_tab: [],
};
const SHORT = new Map(Object.entries({ press: "press_key", goto: "navigate" }));

const usageOf = (action: string, fields: string[]) => [action, ...fields.map((name) => name.toUpperCase())].join(" ");

export const STEP_WORDS = Object.entries(TAKES)
  .map(([action, fields]) => usageOf(action, fields))
  .join(", ");

export function stepsIn(words: string[]): object[] {
  const left = [...words];
  const steps: object[] = [];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    const written = word.toLowerCase().replaceAll("-", "_");
    const action = SHORT.get(written) ?? written;
    const fields = Object.hasOwn(TAKES, action) ? TAKES[action as Action] : undefined;
    // The word is not repeated: it may be the second half of a password.
    if (!fields)
      throw mistake(
        `Step ${steps.length + 1} does not begin with an action. Put a value that has spaces in quotes.`,
        `The actions are: ${STEP_WORDS}. --steps takes any step, as JSON.`,
      );
    if (left.length < fields.length)
      throw mistake(`Step ${steps.length + 1} is incomplete: ${usageOf(action, fields)}`);
    const step = { action, ...Object.fromEntries(fields.map((name) => [name, left.shift()])) } as Record<
      string,
      unknown
    >;
    steps.push(action === "upload" ? { action, selector: step.selector, files: [{ path: step.path }] } : step);
  }
  return steps;
}
