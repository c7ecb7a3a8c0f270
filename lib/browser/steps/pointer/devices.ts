// The mouse and the finger, as DevTools commands.
import type { Modifier, Point, PointerOptions } from "../../../contract/browsing/pointer.ts";
import { unlessGone } from "../../cdp/commands.ts";
import type { Visit } from "../../page/visit.ts";

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export const bitsOf = (modifiers: Modifier[] = []): number =>
  modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

/** A finger has no other button, and holds no key. */
export const isByTouch = ({ page }: Visit, { button = "left", modifiers = [] }: PointerOptions = {}): boolean =>
  page.screen.touch && button === "left" && modifiers.length === 0;

export function movePointer({ page: { tab } }: Visit, { x, y }: Point, how: PointerOptions = {}, held = false) {
  const { button = "left" } = how;
  tab.pointer = { x, y };
  return tab.session.send("Input.dispatchMouseEvent", {
    type: "mouseMoved",
    x,
    y,
    modifiers: bitsOf(how.modifiers),
    ...(held && { button, buttons: BUTTON_BITS[button] }),
  });
}

export function sendButton(
  { page: { tab } }: Visit,
  type: "mousePressed" | "mouseReleased",
  { x, y }: Point,
  { button = "left", modifiers }: PointerOptions = {},
  clickCount = 1,
): Promise<unknown> {
  const buttons = type === "mousePressed" ? BUTTON_BITS[button] : 0;
  const event = { type, x, y, button, buttons, clickCount, modifiers: bitsOf(modifiers) };
  return unlessGone(tab.session.send("Input.dispatchMouseEvent", event));
}

export function sendTouch({ page }: Visit, type: "touchStart" | "touchMove" | "touchEnd", { x, y }: Point) {
  const touchPoints = type === "touchEnd" ? [] : [{ x, y }];
  return unlessGone(page.tab.session.send("Input.dispatchTouchEvent", { type, touchPoints }));
}

export async function sendClicks(visit: Visit, at: Point, how: PointerOptions, clicks: number): Promise<void> {
  for (let count = 1; count <= clicks; count++)
    await Promise.all(
      isByTouch(visit, how)
        ? [sendTouch(visit, "touchStart", at), sendTouch(visit, "touchEnd", at)]
        : [sendButton(visit, "mousePressed", at, how, count), sendButton(visit, "mouseReleased", at, how, count)],
    );
}

/** Some pages follow the keys themselves, and do not read a pointer event's flags. */
export async function holding<T>(
  { page }: Visit,
  { modifiers = [] }: PointerOptions,
  act: () => Promise<T>,
): Promise<T> {
  const { keyboard } = page.tab;
  for (const name of modifiers) await unlessGone(keyboard.down(name));
  try {
    return await act();
  } finally {
    for (const name of modifiers) await unlessGone(keyboard.up(name));
  }
}
