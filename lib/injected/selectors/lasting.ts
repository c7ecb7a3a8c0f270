// A selector for a saved check. It must find the same control on another day, among other records, and in Playwright.
// So it goes by what a control is called and by the words of its row, and by an id or a position only where nothing else will do.
import { elementOf } from "../dom/handles.ts";
import { nameOf, roleOf } from "../dom/roles.ts";
import { lineage, squeeze } from "../dom/tree.ts";
import { INTO } from "../names.ts";
import { describer, marksOf, NAMED_BY_TEXT, quote } from "./describe.ts";
import { query } from "./query.ts";
import { plain } from "./selector-text.ts";

const LONGEST_NAME = 60;
const MOST_ANCESTORS = 8;
const MOST_WORDS_TRIED = 4;

const isUsable = (words: string): boolean =>
  /\p{L}/u.test(words) && words.length <= LONGEST_NAME && !words.includes(INTO.trim());
const hasNumber = (selector: string): boolean => /\d/.test(selector.replace(/^h\d/, ""));

/** Best first. */
function candidatesFor(element: Element): string[] {
  const { strong, weak } = marksOf(element);
  const tag = CSS.escape(element.localName);
  if (element.matches("iframe, frame"))
    return [...strong.map((mark) => (mark.startsWith(tag) ? mark : tag + mark)), ...weak];
  const [role, name, text] = [roleOf(element), plain(nameOf(element)), squeeze(element.textContent)];
  const byRole = NAMED_BY_TEXT.test(role) && isUsable(name) ? [`role=${role}[name=${quote(name)}]`] : [];
  const byText =
    isUsable(text) && !element.matches("select, textarea, :read-write") ? [`${tag}:has-text(${quote(text)})`] : [];
  const isFor = (pattern: RegExp) => strong.filter((mark) => pattern.test(mark));
  // A password field has a role only by some readings of the standard.
  const named = element.matches("[type=password]")
    ? [...isFor(/\[(?:aria-label|placeholder)=/), "input[type=password]"]
    : byRole;
  return [
    ...new Set([
      ...isFor(/^\[data-/),
      ...isFor(/\[name=/),
      ...named,
      ...strong,
      ...byText,
      ...weak.filter((mark) => mark !== tag),
      tag,
    ]),
  ];
}

function* wordsOf(holder: Element, except: Element): Generator<string> {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const words = squeeze(node.nodeValue);
    if (isUsable(words) && !except.contains(node) && node.parentElement?.checkVisibility()) yield words;
  }
}

/** The rows, cards, forms and dialogs round an element, nearest first. */
function* scopesOf(element: Element): Generator<string> {
  for (const holder of lineage(element).drop(1).take(MOST_ANCESTORS)) {
    if (holder.matches("body, html")) return;
    const { strong, weak } = marksOf(holder);
    const kind = weak[1] ?? weak[0];
    const isRecord = [holder.previousElementSibling, holder.nextElementSibling].some(
      (each) => each?.localName === holder.localName && each.classList[0] === holder.classList[0],
    );
    const words = isRecord || holder.matches("tr, li") ? [...wordsOf(holder, element).take(MOST_WORDS_TRIED)] : [];
    yield* strong;
    yield* words.map((each) => `${holder.matches("tr, li") ? weak[0] : kind}:has-text(${quote(each)})`);
    if (words.length === 0) yield* weak.slice(holder.matches("form, dialog, nav, header, footer, main") ? 0 : 1);
  }
}

export function lastingSelector(id: number): string {
  const element = elementOf(id);
  const findsIt = (selector: string) => {
    const { elements } = query(selector);
    return elements.length === 1 && elements[0] === element;
  };
  const own = candidatesFor(element);
  const { plain: steady = [], numbered = [] } = Object.groupBy(own, (each) => (hasNumber(each) ? "numbered" : "plain"));
  // A bare tag is unique only by chance, until the page has a second.
  const alone = steady.filter(
    (each) => each !== element.localName || element.matches("iframe, frame, textarea, select"),
  );
  const within = (isSteady: boolean) =>
    scopesOf(element)
      .filter((scope) => hasNumber(scope) !== isSteady)
      .flatMap((scope) => steady.map((each) => scope + INTO + each))
      .find(findsIt);
  return alone.find(findsIt) ?? within(true) ?? numbered.find(findsIt) ?? within(false) ?? describer()(element);
}
