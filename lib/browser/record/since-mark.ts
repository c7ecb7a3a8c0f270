// A recording that began when the previous call on a live page ended, before anybody knew what would be asked of it.

import type { EarlierCalls, Look, Passage } from "../../contract/evidence.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import type { Interest } from "../read/interest.ts";
import { lookAndWatch, type Recording } from "./recorder.ts";

/** A live page at the end of a call. */
export interface Mark {
  look: Look;
  screen?: EncodedImage;
  memory?: EarlierCalls;
}

/** What earlier calls have left on a live page. */
export interface Earlier {
  /** This call takes the page in its current state, and opens nothing first. */
  keepsPage: boolean;
  mark?: Mark;
  /** The options that the page has been set up with, as JSON. */
  setUpWith?: string;
}

/** A verification with neither steps nor a page to open judges what has happened since the previous call. */
export const judgesInterval = ({ task, earlier }: { task: BrowserTask; earlier?: Earlier }): boolean =>
  earlier?.keepsPage === true && task.verify !== undefined && task.steps.length === 0;

/** A wait with no steps before it leaves what it waited for to the next call, which judges it with all that came before. */
export const onlyWaits = ({ task: { steps, verify }, earlier }: { task: BrowserTask; earlier?: Earlier }): boolean =>
  earlier?.keepsPage === true && !verify && steps.length === 1 && steps[0]?.action === "wait_for_change";

/** Whatever cannot be shown to be new is taken to have been there at the mark, so that it proves nothing. */
export async function recordingSince(visit: Visit, mark: Mark | undefined, interest: Interest): Promise<Recording> {
  const terms = { interest, firstStep: 0, stepCount: 1 };
  if (!mark) return { ...terms, before: await lookAndWatch(visit, interest) };
  if (interest.scopes.length + interest.elements.length === 0) return { ...terms, before: mark.look };
  const now = await lookAndWatch(visit, interest);
  const added = new Set((await inEveryFrame(visit, (frame) => frame.call("addedSinceMark"))).flat());
  const current = new Map(now.passages.map((passage) => [passage.key, passage]));
  const said = mark.look.passages.map(({ text }) => text).join("\n");

  function withScopes(passage: Passage): Passage {
    const { text, scopes } = current.get(passage.key) ?? {};
    if (text === passage.text) return { ...passage, scopes };
    const selectors = text === undefined ? interest.scopes : (scopes ?? []).map(({ selector }) => selector);
    return { ...passage, scopes: selectors.map((selector) => ({ selector, start: 0, end: passage.text.length })) };
  }

  const elements = now.elements.map(({ selector, count, matches }) => {
    const old = matches.filter(({ key }) => now.document === mark.look.document && !added.has(key));
    const asItWas = (text: string) => text.split("\n").filter((line) => said.includes(line));
    return {
      selector,
      count: count - (matches.length - old.length),
      matches: old.map((match) => ({ ...match, text: asItWas(match.text).join("\n") })),
    };
  });
  return { ...terms, before: { ...mark.look, passages: mark.look.passages.map(withScopes), elements } };
}
