// If the page shifts between aiming and clicking, the click is swallowed before the page receives it, and can safely be
// sent again.
import { targetOf } from "../dom/components.ts";
import { elementOf } from "../dom/handles.ts";
import { closest } from "../dom/tree.ts";
import { aimedAt, counts, type Purpose } from "./aim.ts";

const CLICK_EVENTS =
  "pointerdown mousedown touchstart pointerup mouseup touchend click dblclick auxclick contextmenu".split(" ");

let click: { id: number; purpose: Purpose; missed?: boolean } | undefined;

function intercept(event: Event): void {
  const hit = targetOf(event);
  if (!click || !event.isTrusted || !(hit instanceof Element)) return;
  click.missed ??= !counts(hit, aimedAt(click.id, click.purpose), click.purpose);
  if (!click.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function interceptClicks(): void {
  for (const type of CLICK_EVENTS) addEventListener(type, intercept, { capture: true, passive: false });
}

const MOVES = ["mouse", "pointer"].flatMap((device) =>
  ["move", "over", "out", "enter", "leave"].map((how) => device + how),
);
const swallow = (event: Event): void => event.stopImmediatePropagation();

/** Meanwhile the page hears nothing of where the pointer goes. */
export function mutePointer(muted: boolean): void {
  for (const type of MOVES) (muted ? addEventListener : removeEventListener)(type, swallow, true);
}

export function expectClick(id: number, purpose: Purpose): { downloads: boolean } {
  click = { id, purpose };
  return { downloads: !!closest(elementOf(id), "a[download]") };
}

export function clickMissed(): boolean {
  const missed = click?.missed === true;
  click = undefined;
  return missed;
}
