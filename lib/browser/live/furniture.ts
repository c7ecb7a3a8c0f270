// Tells a live page's standing alerts from those that answered a write. A form that is refused twice says the same twice.
import type { Look } from "../../contract/evidence.ts";
import type { BrowserResult } from "../../contract/workers/browser-task.ts";
import { mayComplain } from "../../evidence/passages.ts";
import { isOwn, isWrite } from "../../evidence/requests.ts";
import type { Mark } from "../record/since-mark.ts";
import type { Call } from "../steps/call.ts";

const MOST_KEPT = 200;

const alertsIn = (look?: Look): string[] => look?.passages.filter(mayComplain).map(({ text }) => text) ?? [];

/** Reads the journal before it is turned, and gives the function that completes the call's mark. */
export function furnisher({ page: { journal, tab }, earlier }: Call, { gathered }: BrowserResult) {
  const wrote = journal.requests.some(
    (request) => request.step >= 0 && isWrite(request) && !request.onlyReads && isOwn(request, tab.url),
  );
  const last = earlier?.stands ? earlier.mark : undefined;
  const known = new Set(last ? last.furniture : alertsIn(gathered?.evidence.loaded ?? gathered?.evidence.before));
  return (mark?: Mark): Mark | undefined => {
    if (!mark) return undefined;
    const carriedOver = new Set(last?.look.document === mark.look.document ? alertsIn(last.look) : []);
    const furniture = alertsIn(mark.look).filter((text) => known.has(text) || (!wrote && !carriedOver.has(text)));
    return { ...mark, furniture: [...new Set(furniture)].slice(0, MOST_KEPT) };
  };
}
