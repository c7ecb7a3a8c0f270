// Steps as lines of a Playwright test.
import { offsetOf } from "../../contract/browsing/pointer.ts";
import type { Action, Step, StepOf } from "../../contract/browsing/steps.ts";
import { ApiError } from "../../contract/errors.ts";
import { literal, locatorOf, wordsIn } from "./playwright-locators.ts";

/** Writes a text in which `${NAME}` may stand for a secret. */
export type Text = (value: string) => string;

type Targeted = { selector?: string; nth?: number };

const KEYS: Record<string, string> = {
  ctrl: "Control",
  cmd: "ControlOrMeta",
  command: "ControlOrMeta",
  esc: "Escape",
  return: "Enter",
  del: "Delete",
  option: "Alt",
  up: "ArrowUp",
  down: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
};

/** In Playwright, `text=Delete` would also match "Deleted" or "Delete all", if either came first. */
const UNQUOTED_TEXT = /^text\s*=\s*(?!["'\s]|.*>>>)(.+)$/is;

function one({ selector = "body", nth }: Targeted): string {
  const words = UNQUOTED_TEXT.exec(selector)?.[1];
  if (words) return `(await byText(page, ${literal(wordsIn(words))})).nth(${nth ?? 0})`;
  return nth === undefined
    ? `shown(${locatorOf(selector)})`
    : `${locatorOf(selector)}.filter({ visible: true }).nth(${nth})`;
}

/** A file field, a checkbox or a select is often hidden behind a control of the page's own. */
const any = ({ selector = "body", nth = 0 }: Targeted): string => `${locatorOf(selector)}.nth(${nth})`;

function optionsOf(options: object): string {
  const text = literal(options);
  return text === "{}" ? "" : text;
}

function pointing(method: string) {
  return (step: StepOf<"click" | "dblclick" | "hover">): string => {
    const [position, clickCount] = [offsetOf(step), "clickCount" in step ? step.clickCount : undefined];
    const how = method === "hover" ? {} : { button: step.button, clickCount };
    if (step.selector) return `${one(step)}.${method}(${optionsOf({ ...how, position, modifiers: step.modifiers })})`;
    return `page.mouse.${method === "hover" ? "move" : method}(${position?.x}, ${position?.y}, ${literal(how)})`;
  };
}

function keyOf(chord: string): string {
  const named = (part: string) =>
    part.length === 1
      ? part
      : (KEYS[part.toLowerCase()] ??
        part.replace(/(?:^|[\s_]+|(?<=^arrow|^page))(\w)/gi, (_, letter) => letter.toUpperCase()));
  return chord.length === 1
    ? chord
    : chord
        .trim()
        .split(/\s*\+\s*(?=.)/)
        .map(named)
        .join("+");
}

function dragging(step: StepOf<"drag">): string {
  const { to, path } = step;
  if (typeof to === "string") return `${one(step)}.dragTo(${one({ selector: to })})`;
  const moves = (path ?? (to ? [to] : [])).map(({ x, y }) => `page.mouse.move(${x}, ${y}, { steps: 5 })`);
  if (path && step.selector)
    return inTurn([
      `${one(step)}.hover(${literal({ position: path[0] })})`,
      "page.mouse.down()",
      ...path.slice(1).map((position) => `${one(step)}.hover(${literal({ position, force: true })})`),
      "page.mouse.up()",
    ]);
  const start = path ? (moves.shift() ?? "") : pointing("hover")({ ...step, action: "hover" });
  return inTurn([start, "page.mouse.down()", ...moves, "page.mouse.up()"]);
}

const inTurn = (calls: string[]): string => calls.join(";\nawait ");

const opening = (call: string): string => `${call}.then(() => loaded(page))`;

const STEPS: { [Name in Action]?: (step: StepOf<Name>, text: Text) => string } = {
  navigate: ({ url }, text) =>
    opening(`page.goto(${url.startsWith("/") ? `new URL(${text(url)}, page.url()).href` : text(url)})`),
  reload: () => opening("page.reload()"),
  back: () => opening("page.goBack()"),
  click: pointing("click"),
  dblclick: pointing("dblclick"),
  hover: pointing("hover"),
  drag: dragging,
  check: (step) => `tick(${any(step)}, true)`,
  uncheck: (step) => `tick(${any(step)}, false)`,
  fill: (step, text) => `fillIn(page, ${one(step)}, ${text(step.value)})`,
  type: (step, text) =>
    inTurn([
      ...(step.selector ? [`${one(step)}.press("ControlOrMeta+End")`] : []),
      `page.keyboard.type(${text(step.value)})`,
    ]),
  select: (step) => `choose(page, ${any(step)}, ${literal([step.value].flat())})`,
  select_text: (step) =>
    `${step.text ? `shown(${one(step)}.getByText(${literal(step.text)}))` : one(step)}.selectText()`,
  press_key: (step) => `${step.selector ? one(step) : "page.keyboard"}.press(${literal(keyOf(step.key))})`,
  scroll(step) {
    const { selector, x = 0, y = 0, dx, dy } = step;
    if ((dx ?? dy) !== undefined)
      return inTurn([...(selector ? [`${one(step)}.hover()`] : []), `page.mouse.wheel(${dx ?? 0}, ${dy ?? 0})`]);
    return selector ? `${one(step)}.scrollIntoViewIfNeeded()` : `page.evaluate("scrollTo(${x}, ${y})")`;
  },
  upload(step) {
    const files = step.files.map(({ name, contentType = "", data, ...file }) =>
      "path" in file
        ? literal(file.path)
        : `{ name: ${literal(name)}, mimeType: ${literal(contentType)}, buffer: Buffer.from(${literal(data)}, "base64") }`,
    );
    return `upload(page, ${any(step)}, [${files.join(", ")}])`;
  },
  tab: ({ tab }) => `findTab(page, ${literal(tab)}).then((tab) => (page = tab))`,
  close_tab: () => "page.close().then(() => (page = page.context().pages().at(-1)))",
  wait: ({ ms }) => `page.waitForTimeout(${ms})`,
  wait_for: (step) => (step.nth === undefined ? `appeared(${locatorOf(step.selector)})` : `${one(step)}.waitFor()`),
  evaluate: ({ script }) => `run(page, ${literal(script)})`,
};

export function stepLine(step: Step, text: Text): string {
  const write = STEPS[step.action] as ((step: Step, text: Text) => string) | undefined;
  if (write) return `await ${write(step, text)};`;
  throw new ApiError("invalid_request", `format: the step ${step.action} has no form in Playwright. Use yaml.`);
}
