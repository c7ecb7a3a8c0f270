// Problems that last until the page has recovered. They are read from the page at each look, and never remembered.
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { describeSource, type PageProblem, type Source } from "../../../contract/diagnosis/problems.ts";
import { guardedFetch } from "../../../egress/fetch.ts";
import { jsonIn } from "../../../protocols/values.ts";
import { shortUrl } from "../../../text/short-url.ts";
import { fileOf } from "../../../text/source-map.ts";
import { LATE, unlessGone, within } from "../../cdp/commands.ts";
import { type ConsoleLine, consoleOf } from "../../page/log/console.ts";
import { isHeldUp } from "../../page/tab.ts";
import type { ContextVisit } from "../../pool/context.ts";
import { locateLines } from "./sources.ts";

const ANSWERS_WITHIN_MS = 1000;
/** One fault throws several times over, and the first throw says most. */
const BURST_MS = 250;
const LONGEST_MESSAGE = 600;
const LARGEST_ERROR_PAGE = 1024 * 1024;
const viteError = z.object({
  message: z.string(),
  id: z.string().optional(),
  loc: z.object({ line: z.number(), column: z.number() }).optional(),
});
const PLACE = /([\w@./\\[\]()~-]{1,300}\.[a-z]{2,6})(?:\?\S*?)?(?::| \(| )(\d+):(\d+)/;

export async function standingProblem(visit: ContextVisit): Promise<PageProblem | undefined> {
  const { tab, journal } = visit.page;
  const frame = tab.frames.get(tab.id);
  if (!frame || isHeldUp(tab) || !tab.url.startsWith("http")) return undefined;
  const seen = await within(ANSWERS_WITHIN_MS, unlessGone(frame.call("breakdown")));
  if (!seen || seen === LATE || (!seen.overlay && !seen.isBlank)) return undefined;
  const { overlay } = seen;
  const errors = consoleOf(journal).lines.filter(({ thrown, at }) => thrown && at >= tab.arrivedAt);
  const shown = errors.filter(({ thrown = "" }) => !overlay || overlay.includes(gistOf(thrown)));
  const crash = firstOfLastBurst(shown);
  // A compile error is thrown too, from the bundle. Its own words say where it is.
  if (crash && !(overlay && PLACE.test(crash.thrown ?? ""))) {
    await locateLines(visit, [crash]);
    const lead = overlay ? "The dev server shows an error" : "The page is blank after a script threw";
    const where = crash.place?.source ? ` at ${describeSource(crash.place.source)}` : "";
    return { code: "page_error", message: `${lead}${where}: ${crash.thrown}`, ...crash.place };
  }
  if (overlay) return overlayProblem(overlay);
  const lost = journal.requests.findLast(
    ({ type, status = 0, networkError, startedAt, tracker }) =>
      type === "Script" && !tracker && startedAt >= tab.arrivedAt - BURST_MS && (status >= 400 || networkError),
  );
  const refusal = lost?.status === 500 ? await compileErrorAt(visit, lost.url) : undefined;
  if (refusal) return overlayProblem(refusal);
  const why = lost?.status ? `answered ${lost.status}` : "did not load";
  return (
    lost && { code: "page_error", message: `The page is blank, and its script ${shortUrl(lost.url, tab.url)} ${why}` }
  );
}

/** Vite shows its overlay only in the pages that were open at the time. Its answer to the others still has the error. */
async function compileErrorAt(visit: ContextVisit, url: string): Promise<string | undefined> {
  const options = { maxRedirects: 0, maxBytes: LARGEST_ERROR_PAGE, signal: AbortSignal.timeout(ANSWERS_WITHIN_MS) };
  // Without it, the problem still names the script.
  const answer = await guardedFetch(visit.context.guard, url, options).catch(() => undefined);
  const {
    message,
    id = "",
    loc,
  } = viteError.safeParse(jsonIn(/const error = (\{.*\})/.exec(String(answer?.body))?.[1] ?? "")).data ?? {};
  return message && `${stripVTControlCharacters(message)}\n${loc ? `${id}:${loc.line}:${loc.column}` : ""}`;
}

export const gistOf = (thrown: string): string =>
  (thrown.replace(/^\w*Error: /, "").split("\n")[0] ?? "").slice(0, 100);

function firstOfLastBurst(errors: ConsoleLine[]): ConsoleLine | undefined {
  const lastAt = errors.at(-1)?.at ?? 0;
  return errors.find(({ at }) => at > lastAt - BURST_MS);
}

function overlayProblem(overlay: string): PageProblem {
  const [, file, line, column] = PLACE.exec(overlay) ?? [];
  const source: Source | undefined = file
    ? { file: fileOf(file).replace(/^\.\//, ""), line: Number(line), column: Number(column) }
    : undefined;
  const text = overlay
    .replace(/^\s*(?:at .*:\d+:\d+\)?|Open in Editor)$|Import traces?[\s\S]*/gm, "")
    .replace(/[\u2500-\u257f×]+/g, " ")
    .replace(/\s+/g, " ")
    .slice(0, LONGEST_MESSAGE)
    .toWellFormed();
  const where = source ? ` at ${describeSource(source)}` : "";
  return { code: "page_error", message: `The dev server shows an error${where}: ${text}`, source };
}
