// What /inspect lists for one document. Boxes are in its own viewport.
import type { Inspection, PageElement } from "../../contract/browsing/inspect.ts";
import { type Appearances, readAppearances } from "../dom/appearance.ts";
import { elementOf } from "../dom/handles.ts";
import { boxOf, inViewport } from "../dom/rect.ts";
import {
  FIELDS,
  fieldValue,
  isChecked,
  isDisabled,
  isEditableRoot,
  isInvalid,
  isPassword,
  nameOf,
  roleOf,
} from "../dom/roles.ts";
import { isShown } from "../dom/sight.ts";
import { allRoots, contains, queryAll, rootOf, shadowRootsIn, squeeze } from "../dom/tree.ts";
import { pointOn } from "../input/aim.ts";
import { RANK } from "../names.ts";
import { actionable, canBeUsed, surfaceOf } from "../selectors/actionable.ts";
import { type Describe, describer } from "../selectors/describe.ts";
import { isModal, openDialogs, seenText } from "./landmarks.ts";

export type Inventory = Pick<
  Inspection,
  "headings" | "forms" | "links" | "images" | "alerts" | "dialogs" | "truncated"
> & {
  elements: (PageElement & { rank: number })[];
};

const MOST_LISTED = 500;
const ATTRIBUTES = [
  "id",
  "name",
  "type",
  "href",
  "placeholder",
  "aria-label",
  "title",
  "alt",
  "role",
  "data-testid",
  "required",
  "autocomplete",
  "target",
];

export function inventory(limit: number, filter: string | undefined): Inventory {
  const [appearanceOf, describe, roots] = [readAppearances(), describer(), allRoots()];
  const dialogs = openDialogs(roots, appearanceOf);
  const wanted = filter?.normalize().toLowerCase();
  // With several open, the one that nothing covers is the one to deal with.
  const inFront = dialogs.filter((dialog) => !isCovered(dialog, dialog));
  const rankOf = (element: Element): number => {
    const holds = (dialog: Element) => contains(dialog, element);
    if (dialogs.some(holds)) return inFront.some(holds) ? RANK.dialog : RANK.coveredDialog;
    return inViewport(surfaceOf(element, appearanceOf).getBoundingClientRect()) ? RANK.inView : RANK.elsewhere;
  };
  const ranked = [...new Set([...dialogs, ...actionable(appearanceOf)])]
    .filter((element) => !wanted || searchText(element).includes(wanted))
    .map((element) => ({ element, rank: rankOf(element) }))
    .sort((a, b) => a.rank - b.rank);

  let truncated = ranked.length > limit;
  const list = <Found extends Element = HTMLElement>(css: string): Found[] => {
    const shown = [
      ...queryAll<Found>(css, roots)
        .values()
        .filter((element) => isShown(element, appearanceOf))
        .take(MOST_LISTED + 1),
    ];
    truncated ||= shown.length > MOST_LISTED;
    return shown.slice(0, MOST_LISTED);
  };
  const text = (element: Element) => squeeze(seenText(element, appearanceOf)).slice(0, 500);
  return {
    elements: ranked
      .slice(0, limit)
      .map(({ element, rank }) => ({ ...factsFor(element, appearanceOf, describe), rank })),
    headings: list("h1, h2, h3, h4, h5, h6, [role=heading]").map((heading) => ({
      level: Number(heading.ariaLevel ?? heading.localName[1]) || 2,
      text: shortText(heading),
      selector: describe(heading),
    })),
    forms: list<HTMLFormElement>("form").map((form) => ({
      selector: describe(form),
      // Attributes, since a field named "action" or "method" hides the form's own property.
      method: (form.getAttribute("method") ?? "get").toUpperCase(),
      action: URL.parse(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "",
      fields: fieldsOf(form)
        .filter((field) => canBeUsed(field, appearanceOf))
        .slice(0, 200)
        .map(describe),
    })),
    links: list<HTMLAnchorElement>("a[href]:not(svg *)").map((link) => ({
      text: shortText(link) || nameOf(link),
      href: link.href.slice(0, 2000),
      selector: describe(link),
    })),
    images: list<HTMLImageElement>("img").map((image) => ({
      alt: image.alt,
      src: (image.currentSrc || image.src).slice(0, 2000),
      selector: describe(image),
    })),
    alerts: list("[role=alert], [role=status], [aria-live=assertive], [aria-live=polite], .alert, .toast")
      .map((alert) => ({ text: text(alert), selector: describe(alert) }))
      .filter((alert) => alert.text),
    dialogs: dialogs.map((dialog) => ({
      kind: isModal(dialog, appearanceOf) ? "modal" : "dialog",
      text: text(dialog),
      selector: describe(dialog),
    })),
    truncated,
  };
}

/** What a frame's place in this document means for everything inside it. */
export function standingOfFrame(owner: number): { inDialog: boolean; covered: boolean } {
  const frame = elementOf(owner);
  const inDialog = openDialogs(allRoots(), readAppearances()).some((dialog) => contains(dialog, frame));
  return { inDialog, covered: isCovered(frame, frame) };
}

function isCovered(surface: Element, element: Element): boolean {
  if (!inViewport(surface.getBoundingClientRect())) return false;
  const aimed = pointOn(surface, element, element.matches(FIELDS) ? "field" : "point");
  return "obstacle" in aimed && aimed.obstacle.startsWith("is covered");
}

/** Also those that name the form from outside it, and those in shadow roots inside it. */
function fieldsOf(form: HTMLFormElement): Element[] {
  const id = form.getAttribute("id");
  const outside = id ? queryAll(`:is(${FIELDS})[form="${CSS.escape(id)}"]`, [rootOf(form)]) : [];
  return [...new Set([...form.querySelectorAll(FIELDS), ...queryAll(FIELDS, shadowRootsIn(form)), ...outside])];
}

function shortText(element: Element): string {
  if (element.matches(FIELDS) || isEditableRoot(element)) return "";
  return squeeze(element instanceof HTMLElement ? element.innerText : element.textContent).slice(0, 200);
}

function searchText(element: Element): string {
  const labels = [...((element as HTMLInputElement).labels ?? [])].map((label) => label.textContent);
  const name = element.matches("[aria-labelledby], :has(img, svg, slot), input") ? nameOf(element) : "";
  const words = [
    element.localName,
    roleOf(element),
    name,
    element.matches(FIELDS) ? "" : element.textContent,
    ...labels,
    ...ATTRIBUTES.map((each) => element.getAttribute(each)),
  ];
  return squeeze(words.join(" ")).normalize().toLowerCase();
}

function factsFor(element: Element, appearanceOf: Appearances, describe: Describe): PageElement {
  const name = nameOf(element).slice(0, 200);
  const surface = surfaceOf(element, appearanceOf);
  const expanded =
    element.ariaExpanded ?? (element.matches("details > summary") ? String(element.matches("[open] > *")) : null);
  return {
    tag: element.localName,
    role: roleOf(element),
    text: shortText(element) || name,
    name,
    selector: describe(element),
    attributes: Object.fromEntries(
      ATTRIBUTES.filter((each) => element.hasAttribute(each)).map((each) => [
        each,
        (element.getAttribute(each) ?? "").slice(0, 300),
      ]),
    ),
    rect: boxOf(surface),
    state: {
      disabled: isDisabled(element),
      checked: isChecked(element),
      expanded: expanded === null ? undefined : expanded === "true",
      invalid: element.matches(FIELDS) || isInvalid(element) ? isInvalid(element) : undefined,
      covered: isCovered(surface, element),
      value: isPassword(element) ? undefined : fieldValue(element)?.slice(0, 1000),
    },
  };
}
