// Runs autoconsent's rules in one frame.
import type { IndexedCMPRuleset } from "@duckduckgo/autoconsent";
import { consent } from "#injected";
import type { Turn } from "../../injected/entries/consent.ts";
import { CONSENT } from "../../injected/names.ts";
import type { Frame } from "../page/frame.ts";

const OPTS_OUT_WITHIN_MS = 3000;

/** Returns whether a rule knew the banner and turned it down. */
export async function optOut(frame: Frame, mainFrame: boolean): Promise<boolean> {
  const [{ filterCompactRules }, { default: all }, url] = await Promise.all([
    import("@duckduckgo/autoconsent"),
    import("@duckduckgo/autoconsent/rules/compact-rules.json", { with: { type: "json" } }),
    frame.evaluate<string>(`${consent}; location.href`),
  ]);
  const compact = filterCompactRules(all as unknown as IndexedCMPRuleset, { url, mainFrame });
  const take = (name: string, ...args: unknown[]) =>
    frame.evaluate<Turn>(`${CONSENT}.${name}(...${JSON.stringify(args)})`);
  let turn = await take("begin", { compact }, OPTS_OUT_WITHIN_MS);
  while ("code" in turn) turn = await take("reply", turn.id, await frame.holdsInPage(turn.code));
  return turn.answered;
}
