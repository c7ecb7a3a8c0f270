// The selector language: CSS that reaches into open shadow roots, ref=, text=, role=, xpath=, and Playwright's pseudo-classes for text.

import { indexNames } from "../dom/aria-name.ts";
import { BUTTON_INPUTS, nameOf, roleOf } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { childrenOf, type Root, shadowRootsIn } from "../dom/tree.ts";
import { INTO, REF, TOP } from "../names.ts";
import { elementOfRef } from "../outline/refs.ts";
import { alternativesOf, chainOf, descendantsOf, plain, QUOTED, unquote, wordsPattern } from "./selector-text.ts";

export interface Found {
  elements: Element[];
  /** Where the selector goes on inside a frame, which only Node can enter. */
  inFrames: { frame: Element; rest: string }[];
}

type Scope = Root | Element;

/** Throws a `SyntaxError` for a selector that cannot be read. */
export function query(selector: string): Found {
  const parts = chainOf(selector);
  if (parts.length > 1) return follow(parts[0] === TOP ? parts.slice(1) : parts, [document]);
  const elements = match(selector, document, true);
  return elements.length > 0 || ENGINE.test(selector) ? { elements, inFrames: [] } : acrossBoundaries(selector);
}

/** Each part looks in one tree first, so that a chain we return means one element; only failing that does it look deeper. */
function follow([part = "", ...rest]: string[], scopes: Scope[]): Found {
  const near = scopes.flatMap((scope) => match(part, scope, false));
  const elements = [...new Set(near.length > 0 ? near : scopes.flatMap((scope) => match(part, scope, true)))];
  if (rest.length === 0) return { elements, inFrames: [] };
  const inside = follow(
    rest,
    elements.map((element) => element.shadowRoot ?? element),
  );
  const frames = elements.filter((element) => element.matches("iframe, frame"));
  return {
    ...inside,
    inFrames: [...inside.inFrames, ...frames.map((frame) => ({ frame, rest: [TOP, ...rest].join(INTO) }))],
  };
}

/** `my-card button` and `iframe button`: a space may stand for a step into a shadow root or a frame. */
function acrossBoundaries(selector: string): Found {
  const parts = descendantsOf(selector);
  return parts.length > 1 && alternativesOf(selector).length === 1
    ? follow(parts, [document])
    : { elements: [], inFrames: [] };
}

const ENGINE = /^(?:(text|role|xpath|css)\s*=|(?=\(?\/\/))/i;
const BY_TEXT = /:(has-text|text-is|text)\(/;
const TEXT_PART = new RegExp(String.raw`^(.*?)${BY_TEXT.source}\s*(${QUOTED}|[^)]*)\s*\)([^\s>+~]*)(.*)$`, "s");
/** Hidden matches are passed over anyway. */
const VISIBLE = new RegExp(String.raw`(${QUOTED}|\\.)|:visible(?![\w-])`, "g");
const ROLE = new RegExp(
  String.raw`^([a-z]+)\s*(?:\[\s*name\s*=\s*(${QUOTED}|[^\]]*?)(?:(?<=["'])\s*[is])?\s*\])?$`,
  "i",
);

function match(selector: string, scope: Scope, deep: boolean): Element[] {
  const ref = REF.exec(selector)?.[1];
  if (ref) return [elementOfRef(Number(ref)) ?? []].flat();
  if (/^ref\s*=/i.test(selector)) throw new SyntaxError("write a ref as the outline has it, such as ref=e12");
  const scopes = deep ? [scope, ...shadowRootsIn(scope)] : [scope];
  const engine = ENGINE.exec(selector);
  const body = selector.slice(engine?.[0].length).trim();
  switch (engine ? (engine[1]?.toLowerCase() ?? "xpath") : "css") {
    case "text":
      return byText(body, scopes);
    case "role":
      return byRole(body, scopes);
    case "xpath":
      return byXpath(body, scope);
    default:
      return inPageOrder(
        scopes.flatMap((each) => byCss(body.replace(VISIBLE, "$1"), each)),
        scopes.length > 1 || BY_TEXT.test(body),
      );
  }
}

function byCss(css: string, scope: Scope): Element[] {
  if (!BY_TEXT.test(css)) return [...scope.querySelectorAll(css)];
  return alternativesOf(css).flatMap((one) => {
    const [, before = "", kind, phrase, same = "", after = ""] = TEXT_PART.exec(one) ?? [];
    if (phrase === undefined) return [...scope.querySelectorAll(one)];
    const words = unquote(phrase);
    const has = kind === "text-is" ? new RegExp(`^${RegExp.escape(words)}$`, "iu") : wordsPattern(words);
    const holders = [...scope.querySelectorAll(`${before}${/(?:^|[\s>+~])$/.test(before) ? "*" : ""}${same}`)];
    const matching = holders
      .filter((element) => has.test(drawnText(element)))
      .filter((element, index, all) => kind === "has-text" || !element.contains(all[index + 1] ?? null));
    if (!after.trim()) return matching;
    return matching.flatMap((element) =>
      /^\s*[+~]/.test(after) ? siblings(element, after) : byCss(`:scope ${after}`, element),
    );
  });
}

function siblings(element: Element, rest: string): Element[] {
  const parent = element.parentElement;
  return parent ? byCss(`:scope > :nth-child(${[...parent.children].indexOf(element) + 1}) ${rest}`, parent) : [];
}

const squashed = (text: string): string => plain(text).replaceAll(" ", "").toLowerCase();

const NO_TEXT = "script, style, template, head, title, noscript, textarea, html";

const labelOf = (element: Element): string =>
  element.matches(BUTTON_INPUTS) ? (element as HTMLInputElement).value : (element.textContent ?? "");

/** Neighbouring cells run together in `textContent`, which would hide where a word ends. */
const spacedText = (element: Element): string =>
  plain(element.childElementCount > 0 && element instanceof HTMLElement ? element.innerText : labelOf(element));

/** Also what it draws through a shadow root or a slot. */
function drawnText(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches("style, script")) return "";
  const isComposed = node.shadowRoot || node.matches("slot, :has(slot)");
  return isComposed ? plain([...childrenOf(node)].map(drawnText).join(" ")) : spacedText(node);
}

/** The innermost elements that say exactly this or, failing that, that hold it as whole words. */
function byText(body: string, scopes: Scope[]): Element[] {
  const phrase = unquote(body);
  if (!phrase) throw new SyntaxError("text= needs a text");
  const wanted = squashed(phrase);
  const holders: Element[] = [];
  const descend = (scope: Scope): boolean => {
    const inside = [...scope.children].filter(
      (child) => !child.matches("script, style, head") && squashed(labelOf(child)).includes(wanted),
    );
    for (const child of inside) if (!descend(child) && !child.matches(NO_TEXT)) holders.push(child);
    return inside.some((child) => !child.matches(NO_TEXT));
  };
  for (const scope of scopes) {
    descend(scope);
    holders.push(...scope.querySelectorAll(BUTTON_INPUTS));
  }
  return closestInName(inPageOrder(holders, true), phrase, spacedText, phrase !== body);
}

function byRole(body: string, scopes: Scope[]): Element[] {
  const [, role, name] = ROLE.exec(body) ?? [];
  if (!role) throw new SyntaxError('write it as role=button or role=button[name="Save"]');
  const all = scopes.flatMap((scope) => [...scope.querySelectorAll("*")]);
  const elements = inPageOrder(
    all.filter((element) => roleOf(element) === role.toLowerCase()),
    scopes.length > 1,
  );
  if (name === undefined) return elements;
  const names = indexNames();
  return closestInName(elements, unquote(name), (element) => nameOf(element, names), false);
}

function closestInName(
  elements: Element[],
  phrase: string,
  read: (element: Element) => string,
  exactOnly: boolean,
): Element[] {
  const named = elements.map((element) => ({ element, name: plain(read(element)) }));
  const exact = named.filter(({ name }) => name.toLowerCase() === phrase.toLowerCase()).map(({ element }) => element);
  if (exactOnly || exact.some(isLaidOut)) return exact;
  const has = wordsPattern(phrase);
  return named.filter(({ name }) => has.test(name)).map(({ element }) => element);
}

function byXpath(path: string, scope: Scope): Element[] {
  const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes
    .map((node) => (node instanceof Text ? node.parentElement : node))
    .filter((node) => node instanceof Element);
}

function inPageOrder(elements: Element[], mixed: boolean): Element[] {
  if (!mixed) return elements;
  // Not a sort by compareDocumentPosition, which walks along the siblings for each pair.
  const wanted = new Set(elements);
  if (wanted.size < 2) return [...wanted];
  const inOrder = (root: Root): Element[] =>
    [...root.querySelectorAll("*")].flatMap((each) => (each.shadowRoot ? [each, ...inOrder(each.shadowRoot)] : each));
  return inOrder(document).filter((element) => wanted.has(element));
}
