// Which record a page is about. An app may show the next record in the same elements, with no new document.

import { closest, parentOf, queryAll, squeeze } from "../dom/tree.ts";
import { ROWS } from "../selectors/actionable.ts";

/** Where a control was when it got its ref. */
export interface Place {
  address: string;
  /** Of the smallest part of the page round it that has one. */
  heading?: string;
}

/** These do the same whichever record is open. */
const SITE_WIDE =
  'a[href]:not([href=""], [href="#"], [href^="javascript:"]), nav, [role=navigation], [role=tab], search, [role=search], [type=search]';
const BANNERS = "[role=banner], header:not(:is(main, [role=main], article, section, aside, dialog) *)";
const HEADINGS = "h1, h2, h3, [role=heading]";
/** Parameters that say how a record or a list is shown. Any other may name the record. */
const VIEW_PARAMETER = /^(?:sort|order|dir|page|per_?page|limit|offset|filter|tab$|view$|lang$|utm_)/i;
const ROUTE_IN_HASH = /[/=!]/;

/** What has been typed into fields. A parameter that only repeats it is a search. */
const typed = new Set<string>();
const MOST_TYPED = 500;

export function noteTyping(event: Event): void {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement) || !/^(?:text|search)$/.test(field.type)) return;
  if (typed.size >= MOST_TYPED) typed.clear();
  typed.add(squeeze(field.value));
}

/** Each part of the page is read once, so the answers hold only while the page's scripts do not run. */
export function placeReader() {
  const address = location.href;
  const nearest = new Map<Element, string | undefined>();
  const moves = new Map<string, Move>();
  let listed: Set<string> | undefined;

  function headingRound(part: Element | null): string | undefined {
    if (part && !nearest.has(part)) nearest.set(part, headingIn(part) ?? headingRound(parentOf(part)));
    return part ? nearest.get(part) : undefined;
  }

  const placeOf = (element: Element): Place => ({ address, heading: headingRound(element) });

  /** In a list beside its details, both the old heading and the new one are entries of the list. */
  function areListed(...names: (string | undefined)[]): boolean {
    listed ??= new Set(
      queryAll(`:is(${ROWS}, a, button, [role=option], [role=treeitem]), :is(${ROWS}, a) *`).map((each) =>
        each.childElementCount === 0 ? squeeze(each.textContent) : "",
      ),
    );
    return names.every((name) => name && listed?.has(name));
  }

  function hasLeft(earlier: Place, element: Element): boolean {
    const isRetitled = placeOf(element).heading !== earlier.heading;
    if ((earlier.address === address && !isRetitled) || closest(element, SITE_WIDE)) return false;
    const banner = closest(element, BANNERS);
    if (banner && !headingIn(banner)) return false;
    const move = moves.get(earlier.address) ?? moveBetween(new URL(earlier.address), new URL(address));
    moves.set(earlier.address, move);
    if (move === "route" && !banner) return true;
    if (!isRetitled) return false;
    return move !== "none" || (!closest(element, ROWS) && areListed(earlier.heading, placeOf(element).heading));
  }

  return { placeOf, hasLeft };
}

const headingIn = (part: Element): string | undefined =>
  squeeze(part.querySelector(HEADINGS)?.textContent) || undefined;

/** An `anchor` may be a place in the page, or the id of a record. */
type Move = "route" | "anchor" | "none";

function moveBetween(from: URL, to: URL): Move {
  const [a, b] = [routeOf(from), routeOf(to)];
  const namesRecord = (name: string) =>
    String(a.parameters.getAll(name)) !== String(b.parameters.getAll(name)) &&
    !VIEW_PARAMETER.test(name) &&
    !typed.has(squeeze(b.parameters.get(name)));
  if (a.path !== b.path || [...a.parameters.keys(), ...b.parameters.keys()].some(namesRecord)) return "route";
  return from.hash === to.hash || ROUTE_IN_HASH.test(to.hash) ? "none" : "anchor";
}

function routeOf({ pathname, search, hash }: URL): { path: string; parameters: URLSearchParams } {
  const [route = "", query = ""] = ROUTE_IN_HASH.test(hash) ? hash.slice(1).split("?") : [];
  return {
    path: `${pathname}/${route}`.replace(/\/+$/, ""),
    parameters: new URLSearchParams(`${search}&${query}`),
  };
}
