// Turns runs of text into passages: the text, with what its markup and colour say about it.
import type { Passage } from "../../contract/evidence.ts";
import { changes, isAmbient, originOf } from "../changes/changes.ts";
import type { Appearances } from "../dom/appearance.ts";
import { hueName, rgba } from "../dom/colour.ts";
import { keyOf } from "../dom/handles.ts";
import { toBox } from "../dom/rect.ts";
import { BUTTON_INPUTS, FIELDS, TICKABLE } from "../dom/roles.ts";
import { contains, lineage, parentOf } from "../dom/tree.ts";
import type { Piece, Run } from "./text-runs.ts";

export interface Surroundings {
  appearanceOf: Appearances;
  dialogs: Element[];
  scopes: { selector: string; elements: Element[] }[];
}

type Markup = Pick<Passage, "role" | "markedAs" | "colour"> & {
  written?: boolean;
  levels: number;
  /** The box that sets it apart as a message. */
  message?: Element;
};

const ROLES: [Passage["role"], string][] = [
  [
    "control",
    `button, a[href], summary, [role=button], [role=link], [role=menuitem], [role=tab], [role=option], ${BUTTON_INPUTS}`,
  ],
  ["alert", "[role=alert], [role=alertdialog], [aria-live=assertive]"],
  ["status", "[role=status], [aria-live=polite], output"],
  ["cell", "td, th, [role=cell], [role=gridcell], nav, pre, code, article"],
  ["heading", "h1, h2, h3, [role=heading]"],
];
const ERROR_MARK =
  /(?:^|[^a-z])(?:err(?:ors?|or(?:list|note|msg|message|text|box))?|danger|invalid|fail(?:ed|ure)?|negative|destructive|critical)(?![a-z])|[a-z](?:Error|Danger)(?![a-z])/;
const WARNING_MARK = /(?:^|[^a-z])warn(?:ing)?(?![a-z])|[a-z]Warning/;
const SUCCESS_MARK = /(?:^|[^a-z])(?:success|positive)|[a-z]Success/;
const MARKS = [
  ["error", ERROR_MARK],
  ["warning", WARNING_MARK],
  ["success", SUCCESS_MARK],
] as const;
const MESSAGE_NAME = /toast|snack|flash|notification|notice|alert|feedback|callout/i;
/** A message's styling sits on its own element or a close wrapper; higher up it is the page's. */
const MESSAGE_LEVELS = 4;
const MESSAGE_HEIGHT = 260;
/** A red asterisk or a cross that deletes is no error, unless its markup says so. */
const ERROR_SIGNS = "[class*=error i], [class*=fail i]";

export const holderOf = ({ pieces }: Run): Element => {
  const [first, last] = [pieces[0] as Piece, pieces.at(-1) as Piece];
  return lineage(first.element).find((at) => at === last.element || contains(at, last.element)) ?? first.element;
};

export function passageReader({ appearanceOf, dialogs, scopes }: Surroundings): (run: Run) => Passage {
  // A selector may match every row of a table, so text looks up its own ancestors and does not ask each match.
  const matched = scopes.map(({ selector, elements }) => ({ selector, elements: new Set(elements) }));
  const known = new Map<Element, Markup>();
  function markupOf(element: Element | null): Markup {
    if (!element || element === document.body) return { levels: 0, written: !changes.acting };
    let markup = known.get(element);
    if (!markup) {
      const outer = markupOf(parentOf(element));
      const own = styling(element, appearanceOf);
      const near = outer.levels > 0 ? outer : undefined;
      const named = ROLES.find(([, css]) => element.matches(css))?.[0];
      const role = named === "cell" && isOnlyLayout(element, own) ? undefined : named;
      markup = {
        role: overrules(outer.role, role) ? outer.role : role,
        markedAs: own.markedAs ?? near?.markedAs,
        colour: own.colour ?? near?.colour,
        message: messageBox(element, outer.message, own, appearanceOf),
        levels: own.markedAs || own.colour ? MESSAGE_LEVELS : outer.levels - 1,
        written: outer.written || changes.written.has(element),
      };
      known.set(element, markup);
    }
    return markup;
  }

  const isStruckOut = (element: Element) => appearanceOf(element).style.textDecorationLine.includes("line-through");

  return (run) => {
    const worded = run.pieces.filter(
      ({ element, start, end }) => /\p{L}/u.test(run.text.slice(start, end)) || element.matches(ERROR_SIGNS),
    );
    const markups = worded.map(({ element }) => markupOf(element));
    // A link or a label inside a sentence, however it is coloured, neither colours the sentence nor makes it a message.
    const plain = worded.filter(({ element }) => worded.length === 1 || markupOf(element).role !== "control");
    const ends = plain.filter((_, index) => index === 0 || index === plain.length - 1);
    const holder = holderOf(run);
    const dialog = dialogs.findLast((each) => contains(each, holder));
    const message = markupOf(holder).message ?? ends.map(({ element }) => markupOf(element).message).find(Boolean);
    const written = run.pieces.some(
      ({ element, node }) => markupOf(element).written || (node && changes.written.has(node)),
    );
    const inks = ends.map(({ element }) =>
      isStruckOut(element) ? undefined : hueName(rgba(appearanceOf(element).style.color), 45),
    );
    const origins = run.pieces.flatMap(({ element, node }) => originOf(node ?? element) ?? []);
    const inScopes = matched.flatMap(({ selector, elements }) =>
      mergeNeighbours(run.pieces.filter(({ element }) => lineage(element).some((at) => elements.has(at)))).map(
        (span) => ({ selector, ...span }),
      ),
    );
    return {
      key: keyOf(holder),
      text: run.text,
      box: toBox(run.edges),
      role: markupOf(holder).role ?? roleOfParts(markups),
      markedAs: plain.map(({ element }) => markupOf(element).markedAs).find(Boolean),
      colour: inks.find(Boolean) ?? ends.map(({ element }) => markupOf(element).colour).find(Boolean),
      message: message && keyOf(message),
      dialog: dialog && keyOf(dialog),
      ambient: (run.pieces.some(({ element }) => isAmbient(element)) && !(written && changes.acting)) || undefined,
      written: written || undefined,
      mirrored: origins.some(({ mirrored }) => mirrored) || undefined,
      optimistic: (written && origins.length > 0 && origins.every(({ optimistic }) => optimistic)) || undefined,
      doubtful: run.doubtful || undefined,
      scopes: inScopes.length > 0 ? inScopes : undefined,
    };
  };
}

/** A row of links is no message, whatever its words make when they are read together. */
const roleOfParts = (parts: Markup[]): Passage["role"] =>
  parts.length > 1 && parts.every(({ role }) => role === "control")
    ? "control"
    : parts.find(({ role }) => role === "alert" || role === "status")?.role;

/** Tables and articles hold data, unless they lay out a page or a form, or are themselves a message. */
function isOnlyLayout(element: Element, { markedAs }: Pick<Passage, "markedAs">): boolean {
  const hasField = (within: Element | null) => !!within?.querySelector(`:is(${FIELDS}):not(${TICKABLE})`);
  if (element.matches("article"))
    return markedAs !== undefined || (hasField(element) && !element.matches("article ~ *, :has(+ article)"));
  if (element.matches("td") && element.querySelector("h1, h2, h3, table")) return true;
  const table = element.matches("td, th") && hasField(element.parentElement) ? element.closest("table") : null;
  return !!table && !table.tHead && !table.rows[0]?.querySelector("th + th");
}

/** A heading inside an alert is still an alert, and nothing inside a control is anything else. */
const overrules = (outer: Passage["role"], inner: Passage["role"]): boolean =>
  !inner || outer === "control" || (outer === "alert" && inner !== "control");

/** The nearest alert or status. Failing that, the outermost small box that is named, coloured or floats as messages do. */
function messageBox(
  element: Element,
  outer: Element | undefined,
  { markedAs, colour }: Pick<Passage, "markedAs" | "colour">,
  appearanceOf: Appearances,
): Element | undefined {
  if (element.matches("[role=alert], [role=status], output")) return element;
  if (outer) return outer;
  const isSetApart =
    (markedAs ?? colour) ||
    MESSAGE_NAME.test(`${element.getAttribute("class")} ${element.id}`) ||
    (appearanceOf(element).style.position === "fixed" && !element.querySelector("nav, a ~ a"));
  return isSetApart && element.getBoundingClientRect().height <= MESSAGE_HEIGHT ? element : undefined;
}

function styling(element: Element, appearanceOf: Appearances): Pick<Passage, "markedAs" | "colour"> {
  const { style } = appearanceOf(element);
  const names = ["class", "id", "data-type", "data-variant", "data-status", "data-severity"]
    .map((name) => element.getAttribute(name) ?? "")
    .join(" ");
  // Utility classes such as `invalid:border-red` and `aria-invalid:ring` describe a state that may not hold.
  const plain = names.replace(/\S*[:[]\S*|\bng-\S+|\bno-?errors?\b/g, "");
  const markedAs = MARKS.find(([, pattern]) => pattern.test(plain))?.[0];
  const border = style.borderLeftWidth === "0px" ? undefined : hueName(rgba(style.borderLeftColor), 45);
  const fill = /gradient\(.*?(rgba?\([^)]*\))/.exec(style.backgroundImage)?.[1] ?? style.backgroundColor;
  const colour = hueName(rgba(fill), 11) ?? border;
  const isMessage =
    (markedAs ?? colour) && !element.matches("form, main") && element.getBoundingClientRect().height <= MESSAGE_HEIGHT;
  return isMessage ? { markedAs, colour } : {};
}

function mergeNeighbours(pieces: Piece[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of pieces) {
    const last = spans.at(-1);
    if (last && start - last.end <= 1) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}
