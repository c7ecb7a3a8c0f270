// Which elements a person could act on.
import { ask, hear } from "../channel.ts";
import type { Appearances } from "../dom/appearance.ts";
import { aria, isCustom } from "../dom/components.ts";
import { faceOf, isSectioned, SECTION } from "../dom/drawn-widgets.ts";
import { selectWidgetAround, widgetOfSelect } from "../dom/enhanced-selects.ts";
import { hoverTrigger, revealOf } from "../dom/hover.ts";
import { isInert } from "../dom/inert.ts";
import { shareOfViewport } from "../dom/rect.ts";
import { BUTTON_INPUTS, FIELDS, isEditableRoot, standIns, TICKABLE } from "../dom/roles.ts";
import { isLaidOut, isShown } from "../dom/sight.ts";
import { childrenOf, closest, parentOf, rootOf } from "../dom/tree.ts";

const WIDGET_ROLES =
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox listbox slider spinbutton";
export const CONTROLS = `a[href], button, summary, ${FIELDS}, ${BUTTON_INPUTS}, ${WIDGET_ROLES.split(" ").map((role) => `[role=${role}]`)}`;

export const isControl = (element: Element): boolean =>
  element.matches(CONTROLS) || (isCustom(element) && WIDGET_ROLES.split(" ").includes(aria(element, "role") ?? ""));

export const ROWS = "tr, li, [role=row], [role=listitem]";

const DRESSING_PX = 24;

const scripted = new WeakSet<Element>();
hear("clickable", (element) => scripted.add(element));

/** As of the last time that the page's own world was asked to `listClickable`. */
export const listensToClicks = (element: Element): boolean => scripted.has(element) || element.hasAttribute("onclick");

/** `alsoList` is asked of each element that is drawn, and may add it. */
export function actionable(appearanceOf: Appearances, alsoList?: (element: Element) => boolean): Element[] {
  ask("listClickable");
  const found: Element[] = [];
  const visit = (element: Element, inControl: boolean): void => {
    const isGone = appearanceOf(element).style.display === "none";
    if (isGone && standIns(element).length === 0 && !revealOf(element, "display", appearanceOf)) return;
    if (isInnerPart(element)) return;
    const control = isControl(element) || isEditableRoot(element) || isSectioned(element);
    const listed =
      alsoList?.(element) ||
      control ||
      (!inControl && (isEditableCell(element) || (isClickableByScript(element, appearanceOf) && !isDressing(element))));
    if (listed && canBeUsed(element, appearanceOf) && !isInert(element) && !isFaceOfSelect(element))
      found.push(element);
    if (element.localName !== "select")
      for (const child of childrenOf(element)) if (child instanceof Element) visit(child, inControl || control);
  };
  if (document.body) visit(document.body, false);
  return found;
}

/** A cell of a grid that takes the focus, or that has no words by which a selector could find it. */
function isEditableCell(cell: Element): boolean {
  if (cell.role !== "gridcell" && cell.localName !== "td") return false;
  const takesFocus = cell.hasAttribute("tabindex");
  if (!takesFocus && (cell.childElementCount > 1 || /\S/.test(cell.textContent))) return false;
  const grid = cell.closest("table, [role$=grid]");
  const isEditable = grid?.role?.endsWith("grid") ? (cell.ariaReadOnly ?? grid.ariaReadOnly) !== "true" : takesFocus;
  return isEditable && !cell.querySelector(CONTROLS);
}

/** A widget keeps it for its own use, or it is one number of a date. */
function isInnerPart(element: Element): boolean {
  if (element.matches(SECTION)) return isSectioned(closest(element, "[role=group]") ?? element);
  return element.matches('textarea[aria-hidden=true][tabindex="-1"]') || !!widgetOfSelect(element);
}

/** It shows the choice of a select that is closed. The cross of a tag is a control of its own. */
function isFaceOfSelect(element: Element): boolean {
  const widget = element.matches("button") ? undefined : selectWidgetAround(element);
  return !!widget && widget !== element && widget.ariaExpanded !== "true";
}

/** The rail of a slider, the box of a select or a switch, or the label that names one. The control itself is listed. */
function isDressing(element: Element): boolean {
  if (element.localName === "label" && element.id)
    return !!rootOf(element).querySelector(`[role=combobox][aria-labelledby~="${CSS.escape(element.id)}"]`);
  const held = element.textContent.trim()
    ? "[role=combobox]"
    : `[role=combobox], [role=slider], [type=range], ${TICKABLE}`;
  const control = element.querySelector(held);
  if (!control) return false;
  const [own, inner] = [element, faceOf(control) ?? control].map((each) => each.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
  ];
  return (
    own.height <= inner.height + DRESSING_PX &&
    (own.width <= inner.width + 2 * DRESSING_PX || !control.matches(`[role=combobox], ${TICKABLE}`))
  );
}

function isClickableByScript(element: Element, appearanceOf: Appearances): boolean {
  if (element.matches("body, form") || (element instanceof HTMLLabelElement && element.control)) return false;
  const parent = parentOf(element);
  const pointer =
    appearanceOf(element).style.cursor === "pointer" && (!parent || appearanceOf(parent).style.cursor !== "pointer");
  if (pointer || element.matches('[onclick], [draggable=true], [tabindex]:not([tabindex^="-"])')) return true;
  // A listener on a large container, or one that holds controls, is delegation.
  return (
    scripted.has(element) && !element.querySelector(CONTROLS) && shareOfViewport(element.getBoundingClientRect()) < 0.5
  );
}

export const canBeUsed = (element: Element, appearanceOf: Appearances): boolean =>
  [element, ...standIns(element)].some((each) => isShown(each, appearanceOf)) ||
  (element.matches(TICKABLE) && isLaidOut(element) && isShown(element.parentElement ?? element, appearanceOf)) ||
  hoverTrigger(element, appearanceOf) !== undefined;

export const surfaceOf = (element: Element, appearanceOf: Appearances): Element =>
  [element, ...standIns(element)].find((each) => isShown(each, appearanceOf)) ??
  (isLaidOut(element) ? element : (hoverTrigger(element, appearanceOf) ?? element));
