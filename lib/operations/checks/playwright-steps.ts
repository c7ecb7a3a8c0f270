// Steps and expectations as lines of a Playwright test.
import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import { offsetOf } from "../../contract/browsing/pointer.ts";
import type { Action, Step, StepOf } from "../../contract/browsing/steps.ts";
import { ApiError } from "../../contract/errors.ts";
import { escaped } from "./patterns.ts";
import { literal, locatorOf, patternLiteral, wordsIn } from "./playwright-locators.ts";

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

const one = ({ selector = "body", nth }: Targeted): string =>
  nth === undefined ? `shown(${locatorOf(selector)})` : `${locatorOf(selector)}.filter({ visible: true }).nth(${nth})`;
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

const STEPS: { [Name in Action]?: (step: StepOf<Name>, text: Text) => string } = {
  navigate: ({ url }, text) =>
    `page.goto(${url.startsWith("/") ? `new URL(${text(url)}, page.url()).href` : text(url)})`,
  reload: () => "page.reload()",
  back: () => "page.goBack()",
  click: pointing("click"),
  dblclick: pointing("dblclick"),
  hover: pointing("hover"),
  drag: dragging,
  check: (step) => `tick(${any(step)}, true)`,
  uncheck: (step) => `tick(${any(step)}, false)`,
  fill: (step, text) => `${one(step)}.fill(${text(step.value)})`,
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
  wait_for: (step) => `${one(step)}.waitFor()`,
  evaluate: ({ script }) => `run(page, ${literal(script)})`,
};

export function stepLine(step: Step, text: Text): string {
  const write = STEPS[step.action] as ((step: Step, text: Text) => string) | undefined;
  if (write) return `await ${write(step, text)};`;
  throw new ApiError("invalid_request", `format: the step ${step.action} has no form in Playwright. Use yaml.`);
}

const wild = (pattern: string): string => pattern.split("*").map(escaped).join(".*");

function addressLike(pattern: string): string {
  const [path = "", rest] = pattern.split(/(?=[?#])/, 2);
  const start = pattern.startsWith("/") ? "^\\w+:\\/\\/[^/]+" : pattern.includes("://") ? "^" : "";
  const tail = rest === undefined ? "" : `(?:\\?[^#]*)??${wild(pattern.slice(path.length))}`;
  return patternLiteral(`${start}${wild(path.replace(/\/$/, "")).replaceAll(".*", "[^?#]+")}\\/?${tail}(?:[?#]|$)`);
}

const textLike = ({ text, regex }: { text: string; regex?: boolean }): string =>
  patternLiteral(regex ? text : wordsIn(text), "i");

function elementLines({ selector, count, text, value, checked, disabled, not }: ExpectationOf<"element">): string[] {
  const all = `${locatorOf(selector)}.filter({ visible: true${text ? `, hasText: ${literal(text)}` : ""} })`;
  const first = `await expect(${all}.first())${not ? ".not" : ""}`;
  const states = [
    ...(value === undefined ? [] : [`${first}.toHaveValue(${literal(value)});`]),
    ...(checked === undefined ? [] : [`${first}.toBeChecked({ checked: ${checked} });`]),
    ...(disabled === undefined ? [] : [`${first}.${disabled ? "toBeDisabled" : "toBeEnabled"}();`]),
  ];
  if (count !== undefined && states.length === 0)
    return [`await expect(${all})${not ? ".not" : ""}.toHaveCount(${count});`];
  return states.length > 0 ? states : [`${first}.toBeVisible();`];
}

/** What must be listened for from before the steps. Undefined for an expectation about the page's state. */
export function waiterOf(expectation: Expectation): string | undefined {
  if (expectation.not) return undefined;
  if (expectation.type === "download")
    return `downloaded(page, ${patternLiteral(`^${wild(expectation.name ?? "*")}$`, "i")})`;
  if (expectation.type !== "request" || /^wss?:/.test(expectation.url)) return undefined;
  const { method, url, operation, status } = expectation;
  // An accepted write with no method went over a socket.
  if (expectation.state && !method) return undefined;
  const more = optionsOf({ method, operation, status: status && String(status).replace(/x+$/i, "") });
  return `answered(page, ${[addressLike(url), more].filter(Boolean).join(", ")})`;
}

export function assertionLines(expectation: Expectation): string[] {
  const not = expectation.not ? ".not" : "";
  switch (expectation.type) {
    case "text": {
      const scope = expectation.within ? locatorOf(expectation.within) : "page";
      return [`await expect(shown(${scope}.getByText(${textLike(expectation)})))${not}.toBeVisible();`];
    }
    case "url":
      return [`await expect(page)${not}.toHaveURL(${addressLike(expectation.url)});`];
    case "title":
      return [`await expect(page)${not}.toHaveTitle(${textLike(expectation)});`];
    case "element":
      return elementLines(expectation);
    default:
      return [`// Playwright cannot check this ${expectation.type} expectation. The YAML form has it.`];
  }
}
