// Gives a page a clipboard of its own. Chromium's is shared by every context, so nothing may ever read that one.
import { z } from "zod";
import { clipboard as script } from "#injected";
import { LIMITS } from "../../contract/limits.ts";
import { type Clip, clip } from "../../contract/values.ts";
import { CLIPBOARD } from "../../injected/names.ts";
import { inBackground } from "../cdp/commands.ts";
import type { Page } from "../page/page.ts";

const clips = new WeakMap<Page, Clip>();
const storing = z.object({ clip });
const ANSWER = `(detail) => void performance.dispatchEvent(new CustomEvent("${CLIPBOARD}", { detail }))`;

/** Undefined for a page in somebody else's browser, which keeps that browser's clipboard. */
export const clipOf = (page: Page): Clip | undefined => clips.get(page);

export async function lendClipboard(page: Page, saved: Clip = {}): Promise<void> {
  if (!page.owner.mayEmulate || clips.has(page)) return;
  clips.set(page, saved);
  await page.setUpTabs("clipboard", ({ session }) => {
    session.on("Runtime.bindingCalled", ({ name, payload, executionContextId }) => {
      if (name !== CLIPBOARD) return;
      if (payload !== "{}") return store(page, payload);
      const reply = { executionContextId, functionDeclaration: ANSWER, arguments: [{ value: clips.get(page) }] };
      inBackground(session.send("Runtime.callFunctionOn", reply));
    });
    return [
      session.send("Runtime.addBinding", { name: CLIPBOARD }),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source: script }),
    ];
  });
}

function store(page: Page, payload: string): void {
  const fits = payload.length <= LIMITS.clipboardBytes;
  if (!fits) page.journal.warn("too_large", "The page copied more than 4 MB, so the clipboard is empty.");
  clips.set(page, (fits && storing.safeParse(fromJson(payload)).data?.clip) || {});
}

/** The page can reach the binding, and send anything. */
function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
