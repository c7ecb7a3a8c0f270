// Sends text to one field. A key that the page would let fall into another is swallowed, and sent again.
import { unlessGone } from "../../cdp/commands.ts";
import type { Frame } from "../../page/frame.ts";
import { StepFailure, type Visit } from "../../page/visit.ts";
import { unlessLeaving } from "../leaving.ts";

export interface Recipient {
  frame: Frame;
  id: number;
  selector: string;
}

const MOST_TRIES = 4;
/** These keys may take the focus elsewhere, and the rest of the text with it. */
const MOVES_ON = /[\n\t]/;

const losesFocus = ({ selector }: Recipient) =>
  new StepFailure("not_actionable", `${selector} does not keep the focus`);

/** False if the field is no longer on the page. */
export async function focusOn(to: Recipient, caret?: "all" | "end"): Promise<boolean> {
  const outcome = await unlessGone(to.frame.call("focus", to.id, caret));
  if (outcome === "refused") throw losesFocus(to);
  return outcome === "focused";
}

const strayed = (visit: Visit, { frame }: Recipient, last: boolean) =>
  unlessLeaving(visit, frame.call("keyStrayed", last));

/** Puts the text in as a phone's keyboard does: in one piece, between a key's going down and coming up. */
export async function replaceAtOnce(visit: Visit, to: Recipient, text: string): Promise<boolean> {
  const { session, keyboard } = visit.page.tab;
  const key = (type: "rawKeyDown" | "keyUp") => session.send("Input.dispatchKeyEvent", { type, key: "Unidentified" });
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    if (!(await focusOn(to, "all"))) return false;
    if (text) await unlessGone(key("rawKeyDown").then(() => keyboard.sendCharacter(text)));
    else await unlessGone(keyboard.press("Delete"));
    if (await strayed(visit, to, true)) continue;
    if (text) await unlessLeaving(visit, key("keyUp"));
    return true;
  }
  throw losesFocus(to);
}

/** For a field that has been focused with a caret. */
export async function typeKeys(visit: Visit, to: Recipient, text: string): Promise<void> {
  const whole = text.replaceAll("\r\n", "\n");
  const end = whole.search(MOVES_ON);
  const [guarded, rest] = end < 0 ? [whole, ""] : [whole.slice(0, end), whole.slice(end)];
  try {
    for (const key of guarded)
      for (let tries = 1; ; tries++) {
        visit.deadline.signal.throwIfAborted();
        await typeAtFocus(visit, key);
        if (!(await strayed(visit, to, false))) break;
        if (tries === MOST_TRIES || !(await focusOn(to, "end"))) throw losesFocus(to);
      }
  } finally {
    await strayed(visit, to, true);
  }
  await typeAtFocus(visit, rest);
}

export const typeAtFocus = (visit: Visit, text: string): Promise<unknown> =>
  unlessLeaving(visit, visit.page.tab.keyboard.type(text.replaceAll("\r\n", "\n")));
