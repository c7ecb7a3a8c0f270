// Expectations as lines of a Playwright test.
import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Expected } from "./check.ts";
import { escaped } from "./patterns.ts";
import { literal, locatorOf, patternLiteral, wordsIn } from "./playwright-locators.ts";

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
export function waiterOf(expectation: Expected): string | undefined {
  if (expectation.not) return undefined;
  if (expectation.type === "download")
    return `downloaded(page, ${patternLiteral(`^${wild(expectation.name ?? "*")}$`, "i")})`;
  if (expectation.type !== "request" || /^wss?:/.test(expectation.url)) return undefined;
  const { method, url, operation, status, redirect, except = [] } = expectation;
  // An accepted write with no method went over a socket.
  if (expectation.state && !method) return undefined;
  const options = Object.entries({
    method: method && literal(method),
    operation: operation && literal(operation.split(",")[0]),
    status: status && literal(String(status).replace(/x+$/i, "")),
    redirect: redirect && addressLike(redirect),
    except: except.length > 0 && `[${except.map(addressLike).join(", ")}]`,
  }).flatMap(([name, source]) => (source ? `${name}: ${source}` : []));
  return `answered(page, ${addressLike(url)}${options.length > 0 ? `, { ${options.join(", ")} }` : ""})`;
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
