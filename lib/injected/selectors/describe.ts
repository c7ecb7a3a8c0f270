// Writes the selector that we return for an element: short, unique, and still right after a reload.

import { indexNames, type NameIndex } from "../dom/aria-name.ts";
import { nameOf, roleOf } from "../dom/roles.ts";
import { isLaidOut } from "../dom/sight.ts";
import { lineage, type Root, rootOf, shadowRootsIn } from "../dom/tree.ts";
import { INTO, TOP } from "../names.ts";
import { plain } from "./selector-text.ts";

export type Describe = (element: Element) => string;

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const NAMING = ["name", "aria-label", "placeholder", "href", "for", "alt", "title", "action"];
export const NAMED_BY_TEXT = /^(?:button|link|tab|menuitem|option|checkbox|radio|switch|textbox|combobox|heading)$/;
/** Naming every element of a role is slow on a page with thousands of them. */
const MOST_TO_NAME = 1500;

const COUNTER =
  /\d{4}|[:«»]|^_r_|^(?:ember|mui-|radix-|headlessui-|react-|rc[-_]|ext-|ui-id-|mat-|cdk-|el-id-|v-|yui_|css-|sc-|jss|svelte-)\S*\d?/i;
const RANDOM = /\d[a-z]+\d|[a-z]\d+[a-z]{2}|(?:^|[-_])\d+[a-z]{3}|[^aeiouy\d\W_]{6}/i;
const PASSING_STATE =
  /^(?:ng-|is-|has-|js-focus)|active|focus|hover|open|show|select|current|check|valid|disabled|collapsed|loading|odd|even|sorting/i;

const SAYS_NOTHING = /^#?$|^javascript:/;
/** A model that repeats a selector drops the characters that it cannot see. */
const HARD_TO_COPY = /[\p{Cc}\p{Cf}\u00a0]|>>>/u;

const isStable = (token: string): boolean => token.length <= 60 && !COUNTER.test(token) && !RANDOM.test(token);
export const quote = (value: string): string => `"${value.replace(/["\\]/g, "\\$&")}"`;

/** The indexes it builds hold only while the page's scripts do not run. */
export function describer(): Describe {
  const indexes = new Map<Root, Index>();
  const indexOf = (root: Root): Index => {
    if (!indexes.has(root)) indexes.set(root, indexRoot(root));
    return indexes.get(root) as Index;
  };
  let shadowRoots: ShadowRoot[] | undefined;

  const chain = (element: Element): string => {
    const root = rootOf(element);
    const own = withinRoot(element, indexOf(root));
    return root instanceof ShadowRoot ? chain(root.host) + INTO + own : own;
  };
  return (element) => {
    if (!element.isConnected) return element.localName;
    const selector = chain(element);
    shadowRoots ??= shadowRootsIn(document);
    if (selector.includes(INTO) || shadowRoots.length === 0) return selector;
    const repeated = selector.startsWith("role=") || shadowRoots.some((root) => root.querySelector(selector));
    return repeated ? TOP + INTO + selector : selector;
  };
}

/** A few words for an error message: `div#veil`, `button.primary`. */
export function sketch(element: Element): string {
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  return `${element.localName}${element.id ? `#${element.id}` : classes.join("")}`.slice(0, 80);
}

function withinRoot(element: Element, index: Index): string {
  const own = marksOf(element);
  const unique =
    own.strong.find(index.isUnique(element)) ?? index.byRole(element) ?? own.weak.find(index.isUnique(element));
  if (unique) return unique;
  const path: string[] = [];
  for (const at of lineage(element).filter((each) => rootOf(each) === rootOf(element))) {
    const marks = marksOf(at);
    const anchor = at === element ? undefined : [...marks.strong, ...marks.weak].find(index.isUnique(at));
    if (anchor) {
      const inside = at.matches("html, body")
        ? undefined
        : [...own.strong, ...own.weak].find((mark) => at.querySelectorAll(mark).length === 1);
      return inside ? `${anchor} ${inside}` : [anchor, ...path].join(" > ");
    }
    path.unshift(position(at));
    if (!at.parentElement) break;
  }
  return [":host", ...path].join(" > ");
}

function position(element: Element): string {
  const tag = CSS.escape(element.localName);
  let place = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling)
    place += Number(at.localName === element.localName);
  let next = element.nextElementSibling;
  while (next && next.localName !== element.localName) next = next.nextElementSibling;
  return place > 1 || next ? `${tag}:nth-of-type(${place})` : tag;
}

function namesIt(attribute: string, value: string): boolean {
  if (value.length > 80 || SAYS_NOTHING.test(value) || HARD_TO_COPY.test(value)) return false;
  const refersElsewhere = /href|for|action/.test(attribute);
  return !refersElsewhere || isStable(value.replace(/^\w+:\/\/[^/]*/, ""));
}

/** Simple selectors that match the element: those that name it, and those that only happen to fit. */
export function marksOf(element: Element): { strong: string[]; weak: string[] } {
  const tag = CSS.escape(element.localName);
  const attribute = (name: string): string[] => {
    const value = element.getAttribute(name) ?? "";
    return namesIt(name, value) ? [`[${name}=${quote(value)}]`] : [];
  };
  const id = element.getAttribute("id");
  const choice = element.matches("[name]:is([type=radio], [type=checkbox])") ? attribute("value") : [];
  const strong = [
    ...(id && isStable(id) ? [`#${CSS.escape(id)}`] : []),
    ...TEST_IDS.flatMap(attribute),
    ...NAMING.flatMap(attribute).map((mark) => tag + mark),
    ...choice.flatMap((value) => attribute("name").map((name) => tag + name + value)),
  ];
  const classes = [...element.classList].filter((name) => isStable(name) && !PASSING_STATE.test(name));
  return {
    strong,
    weak: [tag, ...classes.map((name) => `${tag}.${CSS.escape(name)}`), ...attribute("type").map((mark) => tag + mark)],
  };
}

interface Index {
  isUnique(element: Element): (mark: string) => boolean;
  byRole(element: Element): string | undefined;
}

/** Counts marks in one pass for each tag: asking the DOM about every candidate takes seconds on a large page. */
function indexRoot(root: Root): Index {
  const tallies = new Map<string, Map<string, number>>();
  const tally = (group: string, list: () => string[]) => {
    const counts = tallies.get(group) ?? new Map<string, number>();
    if (!tallies.has(group))
      for (const key of list()) counts.set(key.toLowerCase(), (counts.get(key.toLowerCase()) ?? 0) + 1);
    tallies.set(group, counts);
    return (key: string) => counts.get(key.toLowerCase()) === 1;
  };
  const allMarks = (css: string) =>
    [...root.querySelectorAll(css)].flatMap((element) => Object.values(marksOf(element)).flat());
  let names: NameIndex | undefined;
  let byRoles: Map<string, Element[]> | undefined;
  return {
    isUnique: (element) => (mark) => {
      const group = /^[#[]/.test(mark)
        ? ["id", ...TEST_IDS].map((name) => `[${name}]`).join()
        : CSS.escape(element.localName);
      return tally(group, () => allMarks(group))(mark);
    },
    byRole(element) {
      const role = roleOf(element);
      if (!NAMED_BY_TEXT.test(role) || !isLaidOut(element)) return undefined;
      byRoles ??= Map.groupBy(
        root.querySelectorAll(
          "a, button, input, select, textarea, summary, option, h1, h2, h3, h4, h5, h6, [role], [contenteditable]",
        ),
        roleOf,
      );
      const peers = byRoles.get(role) ?? [];
      const name = plain(nameOf(element));
      if (!name || name.length > 50 || name.includes(">>>") || peers.length > MOST_TO_NAME) return undefined;
      names ??= indexNames();
      return tally(`role ${role}`, () => peers.map((peer) => plain(nameOf(peer, names))))(name)
        ? `role=${role}[name=${quote(name)}]`
        : undefined;
    },
  };
}
