// If the page shifts between aiming and clicking, the click is swallowed before the page receives it, and can safely be
// sent again.
import { targetOf } from "../dom/components.ts";
import { elementOf } from "../dom/handles.ts";
import { closest } from "../dom/tree.ts";
import { aimedAt, counts, type Purpose } from "./aim.ts";

const PRESSES = "pointerdown mousedown touchstart pointerup mouseup touchend click dblclick auxclick contextmenu".split(
  " ",
);

let press: { id: number; purpose: Purpose; missed?: boolean } | undefined;

function guard(event: Event): void {
  const hit = targetOf(event);
  if (!press || !event.isTrusted || !(hit instanceof Element)) return;
  press.missed ??= !counts(hit, aimedAt(press.id, press.purpose), press.purpose);
  if (!press.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardPresses(): void {
  for (const type of PRESSES) addEventListener(type, guard, { capture: true, passive: false });
}

const MOVES = ["mouse", "pointer"].flatMap((device) =>
  ["move", "over", "out", "enter", "leave"].map((how) => device + how),
);
const swallow = (event: Event): void => event.stopImmediatePropagation();

/** Meanwhile the page hears nothing of where the pointer goes. */
export function mutePointer(muted: boolean): void {
  for (const type of MOVES) (muted ? addEventListener : removeEventListener)(type, swallow, true);
}

export function expectPress(id: number, purpose: Purpose): { downloads: boolean } {
  press = { id, purpose };
  return { downloads: !!closest(elementOf(id), "a[download]") };
}

export function pressMissed(): boolean {
  const missed = press?.missed === true;
  press = undefined;
  return missed;
}
