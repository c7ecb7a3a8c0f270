// Content that does not fit: it makes the page scroll sideways, or its text is cut off.
import { area, type Edges, intersect, shareOfViewport } from "../dom/rect.ts";
import { pageScroller } from "../dom/scrolling.ts";
import { contains, lineage, parentOf } from "../dom/tree.ts";
import { sketch } from "../selectors/describe.ts";
import { excerpt, type Found, heightOf, isReadable, type Line, type Survey, widthOf } from "./survey.ts";

const CLIPS = /hidden|clip/;
const SLACK_PX = 2;
const RIGID = "img, video, canvas, iframe, svg, table, input, select, textarea";
const SLIDES = /carousel|slider|slick|swiper|marquee|ticker/i;

export function findOverflow(page: Survey): Found[] {
  return sidewaysScrollers(page).flatMap((scroller) => {
    const isPage = scroller === pageScroller();
    const left = (isPage ? 0 : scroller.getBoundingClientRect().left) - scroller.scrollLeft;
    const [port, spare] = [{ left, right: left + scroller.clientWidth }, scroller.scrollWidth - scroller.clientWidth];
    const isRtl = getComputedStyle(isPage ? document.body : scroller).direction === "rtl";
    const sticksOut = (edges: Edges) =>
      heightOf(edges) > 0 && widthOf(edges) > 0 && (isRtl ? port.left - edges.left : edges.right - port.right) > 1;
    const scrollsWith = (element: Element) =>
      element !== scroller && contains(scroller, element) && !isHeldWithin(element, scroller, page);
    const boxes = page.elements.filter((each) => sticksOut(each.getBoundingClientRect()) && scrollsWith(each));
    const texts = page.lines.filter(
      ({ whole, element }) => sticksOut(whole) && scrollsWith(element) && !clipsX(element, page),
    );
    const out = new Set([...boxes, ...texts.map(({ element }) => element)]);
    const outermost = [...out].filter((each) => !lineage(parentOf(each)).some((at) => out.has(at)));
    const culprits = outermost.length > 0 ? outermost.map((each) => culpritFor(each, page)) : [widest(scroller, page)];
    const detail = `It makes ${isPage ? "the page" : sketch(scroller)} scroll sideways by ${spare} px.`;
    return culprits.map((element): Found => ({ kind: "overflow", element, detail }));
  });
}

/** The page, or the pane that an app scrolls in its place. A table's own scroller is meant to scroll. */
function sidewaysScrollers({ elements, appearanceOf }: Survey): Element[] {
  const overflows = ({ scrollWidth, clientWidth }: Element) => scrollWidth > clientWidth + SLACK_PX;
  const root = getComputedStyle(document.documentElement);
  const { overflowX } = root.overflow === "visible" ? getComputedStyle(document.body) : root;
  const panes = elements.filter(
    (each) =>
      /auto|scroll/.test(appearanceOf(each).style.overflowX) &&
      each !== document.body &&
      overflows(each) &&
      shareOfViewport(each.getBoundingClientRect()) > 0.6 &&
      (each.matches("main") || each.querySelector("main, h1")),
  );
  return [...(overflows(pageScroller()) && !CLIPS.test(overflowX) ? [pageScroller()] : []), ...panes];
}

const clipsX = (element: Element, { appearanceOf }: Survey): boolean =>
  element !== document.body && appearanceOf(element).style.overflowX !== "visible";

/** It is fixed, or something between it and the scroller cuts it off or scrolls it. */
function isHeldWithin(element: Element, scroller: Element, page: Survey): boolean {
  let escapes = false;
  for (const at of lineage(element)) {
    if (at === scroller) break;
    const { position } = page.appearanceOf(at).style;
    if (position === "fixed") return true;
    if (position !== "static") escapes = false;
    if (at !== element && !escapes && clipsX(at, page)) return true;
    escapes ||= position === "absolute";
  }
  return false;
}

/** What sticks out may only be stretched by something inside it, or be the last of a row that does not wrap. */
function culpritFor(outermost: Element, { elements, appearanceOf }: Survey): Element {
  const parent = parentOf(outermost);
  const width = widthOf(outermost.getBoundingClientRect());
  const isSized = (element: Element) =>
    ["width", "min-width"].some((name) =>
      /\dpx$/.test(String(element.computedStyleMap().get(name)).replace(/^0px$/, "")),
    );
  const isRigid = (element: Element) =>
    element.matches("pre")
      ? appearanceOf(element).style.textWrapMode === "nowrap"
      : element.matches(RIGID) && appearanceOf(element).style.maxWidth === "none";
  const fitsAlone = parent && width < 0.9 * parent.clientWidth;
  const inFlow = appearanceOf(outermost).style.position === "static";
  if (parent && fitsAlone && inFlow && parent.children.length > 1 && parent !== document.body) return parent;
  const rigid = elements.find(
    (each) =>
      contains(outermost, each) &&
      widthOf(each.getBoundingClientRect()) > 0.75 * width &&
      (isSized(each) || isRigid(each)),
  );
  return rigid ?? outermost;
}

/** Where no box sticks out, a pseudo-element or a margin does. */
const widest = (scroller: Element, { elements }: Survey): Element =>
  elements.findLast((each) => contains(scroller, each) && each.scrollWidth >= scroller.scrollWidth - 40) ?? scroller;

export function findClipped(page: Survey): Found[] {
  const cutTexts = [...Map.groupBy(page.lines, ({ node }) => node).values()].flatMap((lines) => {
    const cut = lines.some(isReadable) ? lines.find((line) => isCut(line, page)) : undefined;
    return (cut && clippedBy(cut, page)) ?? [];
  });
  const cutButtons = page.elements
    .filter((each) => each.matches("input:is([type=submit], [type=button], [type=reset])"))
    .filter(
      (each) =>
        each.clientWidth > 10 &&
        each.scrollWidth > each.clientWidth + 8 &&
        each.checkVisibility({ opacityProperty: true }),
    )
    .filter((each) => page.appearanceOf(each).style.textIndent === "0px")
    .map((element): Found => ({ kind: "clipped", element, detail: "Its label is cut off." }));
  return [...cutTexts, ...cutButtons];
}

/** A line's box has room above and below its letters. */
function isCut({ whole, shown, element }: Line, { appearanceOf }: Survey): boolean {
  const size = Number.parseFloat(appearanceOf(element).style.fontSize);
  const lost = Math.max(shown.top - whole.top, whole.bottom - shown.bottom);
  return widthOf(whole) - widthOf(shown) > 0.5 * size || lost > (heightOf(whole) - size) / 2 + 0.3 * size;
}

function clippedBy({ element, whole, node }: Line, page: Survey): Found | undefined {
  const { appearanceOf } = page;
  const cuts = (at: Element) =>
    !at.matches("html, body") &&
    CLIPS.test(appearanceOf(at).style.overflow) &&
    area(intersect(whole, at.getBoundingClientRect())) < 0.99 * area(whole);
  const all = [...lineage(element)];
  const clipper = all.find(cuts);
  const between = clipper ? all.slice(0, all.indexOf(clipper) + 1) : all;
  if (between.some((at) => isMeantToCut(at, appearanceOf(at).style)) || (clipper && unfolds(clipper))) return undefined;
  const port = clipper?.getBoundingClientRect() ?? { left: -scrollX, right: pageScroller().clientWidth - scrollX };
  const isSideways = whole.left < port.left - SLACK_PX || whole.right > port.right + SLACK_PX;
  // What the screen's lower edge or a scroller cuts is reached by scrolling.
  const scrolls = between.some(
    (at) => at !== clipper && /auto|scroll/.test(appearanceOf(at).style.overflowX) && !at.matches("html, body"),
  );
  if (scrolls || (!clipper && !isSideways)) return undefined;
  const tooWide = between.findLast((at) => {
    const { left, right } = at.getBoundingClientRect();
    return (
      appearanceOf(at).style.display !== "inline" && (left < port.left - SLACK_PX || right > port.right + SLACK_PX)
    );
  });
  const text = excerpt(node.data);
  const by = clipper ? sketch(clipper) : "the edge of the screen";
  if (tooWide)
    return { kind: "clipped", element: culpritFor(tooWide, page), text, detail: `Its text is cut off by ${by}.` };
  const isFarOff = !clipper || (isSideways && widthOf(clipper.getBoundingClientRect()) > 0.6 * innerWidth);
  return isFarOff && element !== clipper
    ? { kind: "clipped", element, text, detail: `Its text is cut off by ${by}.` }
    : {
        kind: "clipped",
        element: clipper ?? element,
        text,
        detail: `It is too ${isSideways ? "narrow" : "short"} for its text.`,
      };
}

/** An ellipsis, a fade, or a slide that peeps in. */
function isMeantToCut(element: Element, style: CSSStyleDeclaration): boolean {
  const names = `${element.getAttribute("class")} ${element.ariaRoleDescription}`;
  return (
    style.textOverflow === "ellipsis" ||
    style.webkitLineClamp !== "none" ||
    style.maskImage !== "none" ||
    style.clipPath !== "none" ||
    SLIDES.test(names) ||
    element.getAnimations().length > 0
  );
}

/** A "Read more" stands by it. */
function unfolds(clipper: Element): boolean {
  const near = [clipper.nextElementSibling, clipper.lastElementChild].flatMap((each) =>
    each ? [each, ...each.querySelectorAll("a, button")].slice(0, 3) : [],
  );
  return near.some(
    (each) =>
      each.matches("[aria-expanded=false]") ||
      /^.{0,12}\b(?:more|expand|all)\b.{0,12}$/i.test(excerpt(each.textContent)),
  );
}
