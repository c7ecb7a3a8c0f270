// Whether the matches of a selector act on different records, such as the rows of a table or the cards of a list.
import { ask } from "../channel.ts";
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import { elementOf } from "../dom/handles.ts";
import { isInert } from "../dom/inert.ts";
import { centre } from "../dom/rect.ts";
import { FIELDS, nameOf } from "../dom/roles.ts";
import { allRoots, childrenOf, closest, contains, lineage, parentOf, squeeze, topmostAt } from "../dom/tree.ts";
import { openDialogs } from "../look/landmarks.ts";
import { CONTROLS, listensToClicks, ROWS } from "./actionable.ts";

/** `same`: all do one thing. `records`: some act on different records. `unrelated`: neither. */
export type Relation = "same" | "records" | "unrelated";

const ACTS = `${CONTROLS}, label, [onclick]`;
const SAYS_WHAT_IT_DOES = /^(?:href|name|value|form\w+|onclick|(?:data|hx)-.*|.+:.+)$/;
const NO_DESTINATION = /^#?$|^javascript:/;
const MOST_COMPARED = 200;
const LONGEST_CONTEXT = 80;

/** For each match: whether it is a control, and whether input can reach it. */
export function standingOfMatches(ids: number[]): { isControl: boolean; isLive: boolean }[] {
  ask("listClickable");
  const [elements, appearanceOf] = [ids.map(elementOf), readAppearances()];
  const dialog = modalOver(elements, appearanceOf);
  return elements.map((element) => ({
    isControl: !!closest(element, ACTS) || appearanceOf(element).style.cursor === "pointer" || listensToClicks(element),
    isLive: !isInert(element) && (!dialog || contains(dialog, element)),
  }));
}

/** The dialog in front, if it holds a match and keeps the pointer from the others. */
function modalOver(elements: Element[], appearanceOf: Appearances): Element | undefined {
  const isHit = (element: Element) => {
    const { x, y } = centre(element.getBoundingClientRect());
    const hit = topmostAt(x, y);
    return !!hit && contains(element, hit);
  };
  const corner = topmostAt(1, innerHeight / 2);
  const isVeiled = !corner || appearanceOf(corner).pinned;
  return openDialogs(allRoots(), appearanceOf).findLast((dialog) => {
    const { inside = [], outside = [] } = Object.groupBy(elements, (each) =>
      contains(dialog, each) ? "inside" : "outside",
    );
    const isModal = isVeiled || dialog.matches(":modal, [aria-modal=true]");
    return inside.length > 0 && isModal && !outside.slice(0, MOST_COMPARED).some(isHit);
  });
}

export function relationOf(ids: number[]): Relation {
  const controls = ids.slice(0, MOST_COMPARED).map((id) => closest(elementOf(id), CONTROLS) ?? elementOf(id));
  const [first, ...rest] = new Set(controls);
  if (!first) return "same";
  const relations = rest.flatMap((each, index) => [relate(first, each), relate(rest[index - 1] ?? first, each)]);
  return relations.includes("records") ? "records" : relations.includes("unrelated") ? "unrelated" : "same";
}

function relate(a: Element, b: Element): Relation {
  if (contains(a, b) || contains(b, a)) return "unrelated";
  if (destinationOf(a) && actionOf(a) === actionOf(b)) return "same";
  if (areInRows(a, b)) return "records";
  if (submitsPlainly(a) && submitsPlainly(b) && a.form === b.form)
    return actionOf(a) === actionOf(b) && nameOf(a) === nameOf(b) ? "same" : areInCards(a, b) ? "records" : "unrelated";
  const [form, otherForm] = [a, b].map((each) => closest(each, "form"));
  const areInForms = form && otherForm && form !== otherForm && nameOf(a) === nameOf(b);
  return areInForms || areInCards(a, b) ? "records" : "unrelated";
}

function destinationOf(element: Element): string | undefined {
  const href = element.matches("a[href]") ? (element.getAttribute("href") ?? "") : "";
  return NO_DESTINATION.test(href) ? undefined : href;
}

const actionOf = (element: Element): string =>
  [...element.attributes]
    .filter(({ name }) => SAYS_WHAT_IT_DOES.test(name))
    .map(({ name, value }) => `${name}=${value}`)
    .sort()
    .join();

/** A button is a submit button by default, so one with a listener of its own counts only if it says that it is. */
const submitsPlainly = (element: Element): element is HTMLButtonElement | HTMLInputElement =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  element.type === "submit" &&
  element.form !== null &&
  (element.hasAttribute("type") || !listensToClicks(element));

/** Items of two menus are no records: each holds nothing but its control. */
function areInRows(a: Element, b: Element): boolean {
  const [row, other] = [closest(a, ROWS), closest(b, ROWS)];
  if (!row || !other || row === other) return false;
  return parentOf(row) === parentOf(other) || (saysMore(row, a) && saysMore(other, b));
}

/** Two parts of the page that are built alike, and that each say something of their own. */
function areInCards(a: Element, b: Element): boolean {
  const [path, otherPath] = [pathApart(a, b), pathApart(b, a)];
  const [card, other] = [path.at(-1) ?? a, otherPath.at(-1) ?? b];
  const sharesClass = [...card.classList].some((name) => other.classList.contains(name));
  const tags = (elements: Element[]) => elements.map(({ localName }) => localName).join();
  const isAlike = tags(path) === tags(otherPath) || (sharesClass && card.localName === other.localName);
  // One toolbar may be drawn both above and below what it acts on.
  const isRepeated = textsOf(card).length > 1 && String(textsOf(card)) === String(textsOf(other));
  if (!isAlike || (isRepeated && card.nextElementSibling !== other && actionOf(a) === actionOf(b))) return false;
  const [name = "", otherName = ""] = [a, b].map((each) => nameOf(each) || textsOf(each).join(" "));
  const hasContent = saysMore(card, a) && saysMore(other, b);
  if (name.split(" ")[0] !== otherName.split(" ")[0]) {
    const isCard = (each: Element) => textsOf(each).length > 1;
    return sharesClass && !a.matches(FIELDS) && isCard(card) && isCard(other);
  }
  const [before, otherBefore] = [captionOf(card), captionOf(other)];
  return (
    hasContent ||
    name !== otherName ||
    destinationOf(a) !== destinationOf(b) ||
    (!!before && before.nodeName === otherBefore?.nodeName)
  );
}

/** From an element up to the largest part of the page that holds it, and not the other. */
function pathApart(element: Element, other: Element): Element[] {
  const shared = new Set(lineage(other));
  return [...lineage(element).filter((at) => !shared.has(at))];
}

const saysMore = (holder: Element, control: Element): boolean => textsOf(holder, control).length > 0;

/** In a flat list or grid, nothing holds a record together: its words come before its control. */
function captionOf(element: Element): Node | undefined {
  let before = element.previousSibling;
  while (before && (before instanceof Comment || !before.textContent?.trim())) before = before.previousSibling;
  return before && !(before instanceof Element && before.matches(CONTROLS)) ? before : undefined;
}

/** Its first few texts, with what its text fields hold and its images' names. */
function textsOf(holder: Element, except?: Element): string[] {
  function* textsIn(node: Node): Generator<string> {
    if (node instanceof Text) yield node.data;
    if (!(node instanceof Element) || node === except || node.matches("script, style, select, textarea")) return;
    if (node instanceof HTMLImageElement) yield node.alt || "(image)";
    if (node instanceof HTMLInputElement && node.type === "text") yield node.defaultValue;
    for (const child of childrenOf(node)) yield* textsIn(child);
  }
  return [...textsIn(holder).map(squeeze).filter(Boolean).take(4)];
}

/** For each match, its name and the words of its row. */
export function describeMatches(ids: number[]): string[] {
  const elements = ids.map(elementOf);
  return elements.map((element, index) => {
    const paths = [elements[index - 1], elements[index + 1]].flatMap((other) =>
      other ? [pathApart(element, other)] : [],
    );
    const card = paths.toSorted((a, b) => a.length - b.length)[0]?.at(-1);
    const holder = closest(element, ROWS) ?? card ?? document.body;
    const context = textsOf(holder, element).join(" | ") || squeeze(captionOf(holder)?.textContent);
    const name = nameOf(element) || textsOf(element).join(" | ");
    return [name && quoted(name), context && quoted(context)].filter(Boolean).join(" in ") || element.localName;
  });
}

/** Cut between words, so that no secret is left in a part that would not be known for one. */
const quoted = (text: string): string =>
  JSON.stringify(text.length > LONGEST_CONTEXT ? text.slice(0, LONGEST_CONTEXT).replace(/\S*$/, "…") : text);
