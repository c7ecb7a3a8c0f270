// Editors keep their text to themselves and draw only some of it, so they are worked by their own commands.
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { pressChord } from "../keys.ts";
import { aFrameLater, nextFrame, unlessLeaving } from "../leaving.ts";
import { focusOn, type Recipient } from "./keystrokes.ts";

const SHOWS_WITHIN_MS = 1000;

const unspaced = (text: string): string => text.normalize().replace(/[\s\u200b]/g, "");

/** Pasted, since an editor would close the brackets and indent the lines of typed text. False if it has gone. */
export async function replaceInEditor(call: Call, to: Recipient, text: string): Promise<boolean> {
  if (!(await focusOn(to))) return false;
  await nextFrame(call);
  if (!(await focusOn(to))) return false;
  await pressChord(call, ["Control", "a"]);
  await nextFrame(call);
  // Paste goes to whatever has the focus.
  if (!(await focusOn(to))) return false;
  if (text) await unlessLeaving(call, to.frame.call("paste", { "text/plain": text }, false));
  else await pressChord(call, ["Delete"]);
  return true;
}

/** All of an editor's text, with the caret left at its end. Undefined if it has gone. */
export async function wholeText(call: Call, to: Recipient): Promise<string | undefined> {
  if ((await aFrameLater(call, () => to.frame.call("focus", to.id))) !== "focused") return undefined;
  await pressChord(call, ["Control", "a"]);
  const text = await aFrameLater(call, () => to.frame.call("selectedText"));
  await pressChord(call, ["Control", "End"]);
  return text;
}

/** In code every sign counts, so only white space may differ. */
export async function checkEditor(call: Call, to: Recipient, wanted: string): Promise<void> {
  for (const until = Date.now() + SHOWS_WITHIN_MS; ; ) {
    const held = await wholeText(call, to);
    if (held === undefined || unspaced(held) === unspaced(wanted)) return;
    if (Date.now() < until) continue;
    const holds = JSON.stringify(held.slice(0, 100));
    throw new StepFailure("value_rejected", `${to.selector} did not take the value: it contains ${holds}`);
  }
}
