// What went wrong while the current document loaded.
import { describeSource, type PageProblem } from "../../../contract/diagnosis/problems.ts";
import { shortUrl } from "../../../text/short-url.ts";
import { consoleOf } from "../../page/log/console.ts";
import type { ContextVisit } from "../../pool/context.ts";
import { locateLines } from "./sources.ts";
import { gistOf, standingProblem } from "./standing.ts";

const MOST_OF_A_KIND = 5;
/** A missing image is a layout fault, and the browser asks for an icon by itself. */
const MATTERS = /^(?:Script|Stylesheet|Font|Fetch|XHR|Document)$/;

export async function loadProblems(visit: ContextVisit, since: number): Promise<PageProblem[]> {
  const { tab, journal } = visit.page;
  const standing = await standingProblem(visit);
  const thrown = consoleOf(journal).lines.filter((line) => line.thrown && line.at >= Math.max(since, tab.arrivedAt));
  const errors = firstOfEach(thrown, (line) => line.thrown).filter(
    (line) => !standing?.message.includes(gistOf(String(line.thrown))),
  );
  await locateLines(visit, errors);
  const failed = journal.requests.filter(
    ({ startedAt, type, topLevel, tracker, status = 0, networkError = "" }) =>
      startedAt >= since && MATTERS.test(type) && !topLevel && !tracker && (status >= 400 || isFailure(networkError)),
  );
  const { status = 200 } = tab;
  return [
    ...(status >= 400 ? [{ code: "http_error", message: `The page answered ${status}` }] : []),
    ...(standing ? [standing] : []),
    ...errors.map(({ thrown, place }) => {
      const where = place?.source ? ` at ${describeSource(place.source)}` : "";
      return { code: "page_error", message: `A script threw${where}: ${thrown}`, ...place };
    }),
    ...firstOfEach(failed, ({ url }) => shortUrl(url)).map(({ method, url, status, networkError }) => ({
      code: "request_failed",
      message: `${method} ${shortUrl(url, tab.url)} ${status && status >= 400 ? `answered ${status}` : `failed: ${networkError}`}`,
    })),
  ];
}

/** What the caller asked to be blocked has not failed. */
const isFailure = (networkError: string): boolean => networkError !== "" && !networkError.includes("BLOCKED_BY_CLIENT");

const firstOfEach = <Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] =>
  [...Map.groupBy(items, keyOf).values()].flatMap((alike) => alike.slice(0, 1)).slice(0, MOST_OF_A_KIND);
