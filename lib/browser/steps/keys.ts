import type { KeyInput } from "puppeteer-core";
import type { StepOf } from "../../contract/browsing/steps.ts";
import { invalidRequest } from "../../contract/errors.ts";
import type { Clip } from "../../contract/values.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import { unlessGone } from "../cdp/commands.ts";
import { KEY_NAMES, keyCodeOf } from "../cdp/puppeteer.ts";
import { clipOf } from "../open/clipboard.ts";
import { inEveryFrame } from "../page/frames.ts";
import { Obstacle, waitForElement } from "../page/locate.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { unlessLeaving } from "./leaving.ts";
import { bitsOf } from "./pointer/devices.ts";
import { spotOn, targetOf } from "./pointer/reach.ts";

// The page runs on Linux, where a Mac user's Command is Control.
const ALIASES = {
  ctrl: "Control",
  cmd: "Control",
  command: "Control",
  controlormeta: "Control",
  option: "Alt",
  esc: "Escape",
  return: "Enter",
  del: "Delete",
  up: "ArrowUp",
  down: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
};
const NAMES = new Map([...KEY_NAMES.map((name) => [name.toLowerCase(), name] as const), ...Object.entries(ALIASES)]);

/** Select all, copy, paste, cut and undo. Any other chord with Meta is the page's own. */
const MAC_EDITING = /^meta(?=\s*\+\s*[acvxz]$)/i;

function keysOf(chord: string): (KeyInput | undefined)[] {
  const onLinux = chord.trim().replace(MAC_EDITING, "Control");
  const parts = chord.length === 1 ? [chord] : onLinux.split(/\s*\+\s*(?=.)/);
  const shifted = /shift/i.test(chord);
  return parts.map((part) => {
    // Control+A means the key, not the capital letter.
    const inChord = shifted ? part.toUpperCase() : part.toLowerCase();
    const single = parts.length > 1 ? inChord : part;
    const name =
      part.length === 1 && KEY_NAMES.includes(single) ? single : NAMES.get(part.toLowerCase().replace(/[\s_]/g, ""));
    return name as KeyInput | undefined;
  });
}

/** Asked before anything runs, a misspelt key costs nothing and follows no click. */
export function checkKeys({ steps, verify }: BrowserTask): void {
  const setup = verify?.setupSteps ?? 0;
  const issues = steps.flatMap((step, index) => {
    if (step.action !== "press_key" || !keysOf(step.key).includes(undefined)) return [];
    const message = `"${step.key}" is not a key. Use names such as Enter, Tab, ArrowDown or Control+A, and type for text`;
    return { path: index < setup ? `setup[${index}].key` : `steps[${index - setup}].key`, message };
  });
  if (issues.length > 0) throw invalidRequest(issues);
}

export async function pressKey(
  { key, selector, nth, timeout }: StepOf<"press_key">,
  call: Call,
  index: number,
): Promise<undefined> {
  const keys = keysOf(key).filter((name) => name !== undefined);
  const spot =
    selector === undefined
      ? undefined
      : await waitForElement(call, { selector, nth, timeout, sendsInput: true }, 1, async (match) => {
          const reached = await spotOn(call, match, "field");
          // Keys sent to the body or a plain container go to whatever has the focus.
          if (!(reached instanceof Obstacle)) await match.placed.frame.call("focus", match.id);
          return reached;
        });
  const commits = keys.length > 1 || /^(?:Enter|NumpadEnter|Space| |Delete)$/.test(keys[0] ?? "");
  await beforeInput(call, { step: index, commits, target: spot && (await targetOf(call, spot)) });
  await pressChord(call, keys);
}

const [SHIFT, CONTROL, INSERT, V] = [16, 17, 45, 86];

export async function pressChord(call: Call, keys: KeyInput[]): Promise<void> {
  const { keyboard } = call.page.tab;
  const clip = clipOf(call.page);
  const held: KeyInput[] = [];
  for (const name of keys) {
    const [code, down] = [keyCodeOf(name), held.map(keyCodeOf)];
    const pastes = (code === V && down.includes(CONTROL)) || (code === INSERT && down.includes(SHIFT));
    if (pastes && clip) await pasteByKey(call, clip, code === V ? "v" : "Insert", down.includes(SHIFT));
    else {
      await unlessGone(keyboard.down(name));
      held.push(name);
    }
  }
  for (const name of held.reverse()) await unlessGone(keyboard.up(name));
}

/** The key goes without its code, by which Chromium would paste from the clipboard that all callers share. */
async function pasteByKey(call: Call, clip: Clip, key: "v" | "Insert", shifted: boolean): Promise<void> {
  const { session } = call.page.tab;
  const modifiers = bitsOf([...(key === "v" ? (["Control"] as const) : []), ...(shifted ? (["Shift"] as const) : [])]);
  const event = { key, code: key === "v" ? "KeyV" : key, modifiers };
  await unlessGone(session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...event }));
  const pasted = key === "v" && shifted ? { "text/plain": clip["text/plain"] ?? "" } : clip;
  await unlessLeaving(
    call,
    inEveryFrame(call, (frame) => frame.call("paste", pasted, true)),
  );
  await unlessGone(session.send("Input.dispatchKeyEvent", { type: "keyUp", ...event }));
}
