import type { FindTextOptions, TextMatch } from "../../contract/browsing/find-text.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Box } from "../../contract/values.ts";
import type { Product } from "../../contract/workers/browser-task.ts";
import type { Workspace } from "../../contract/workers/work.ts";
import { textMatcher } from "../../text/match.ts";
import { area, intersection, rounded } from "../../vision/boxes.ts";
import { keepInline } from "../capture/keep.ts";
import { shoot } from "../capture/shoot.ts";
import { askFrames, fromFrame, qualify, reread, topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { inkOf } from "./ink-test.ts";
import { interestOf } from "./interest.ts";
import { lookAt, toImage } from "./look.ts";

const MOST_MATCHES = 1000;
const MOST_INK_TESTS = 5;
const LONGEST_TEXT = 200_000;

/** Boxes are in the pixels of a full-page image, from the DOM as by OCR. */
export async function findText(visit: Visit, workspace: Workspace, options: FindTextOptions): Promise<Product> {
  if (!options.ocr) return reread(visit, () => findInDom(visit, options));
  const tallest = Math.floor(LIMITS.ocrPixels / (visit.page.screen.width * visit.page.screen.scale));
  const { height, viewHeight } = await reread(visit, async () => (await topFrame(visit)).call("extent"));
  return {
    kind: "to-read",
    image: keepInline(workspace, (await shoot(visit, { fullPage: height > viewHeight, tallest })).image),
  };
}

async function findInDom(visit: Visit, { query, regex, region }: FindTextOptions): Promise<Product> {
  const view = await lookAt(visit, interestOf([]));
  const { scrollX, scrollY } = await (await topFrame(visit)).call("extent");
  const toPage = { x: scrollX * view.scale, y: scrollY * view.scale, scale: 1 };
  const inRegion = (box: Box) => !region || area(intersection(region, box)) > 0;
  const passages = view.look.passages.filter(({ box }) => inRegion(fromFrame(toPage, box)));
  const spansIn =
    query === undefined ? (text: string) => [{ start: 0, end: text.length }] : textMatcher(query, { regex });
  const found = passages.flatMap((passage) => spansIn(passage.text).map((span) => ({ passage, span })));
  for (const { passage, span } of found.filter((each) => each.passage.doubtful).slice(0, MOST_INK_TESTS))
    if ((await inkOf(visit, view, passage, span)) === "seen") passage.doubtful = undefined;

  const seen = found.filter(({ passage }) => !passage.doubtful);
  const byFrame = Map.groupBy(
    seen.slice(0, MOST_MATCHES),
    ({ passage }) => view.sources.get(passage)?.placed ?? view.frames[0],
  );
  const answers = await askFrames(
    [...byFrame.keys()].filter((placed) => placed !== undefined),
    async (placed) => {
      const own = byFrame.get(placed) ?? [];
      const places = await placed.frame.call(
        "locateSpans",
        own.map(({ passage, span }) => ({ ...span, index: view.sources.get(passage)?.index ?? -1 })),
      );
      const matches = own.flatMap(({ passage: { text: line }, span }, index): TextMatch[] => {
        const place = places[index];
        if (!place) return [];
        const box = rounded(fromFrame(toPage, toImage(placed, place.box, view.scale)));
        return [
          {
            text: line.slice(span.start, span.end),
            line: line.slice(Math.max(0, span.start - 500), span.end + 500),
            ...box,
            source: "dom",
            selector: place.selector,
          },
        ];
      });
      await qualify(view.frames, placed, matches);
      return matches.filter(inRegion);
    },
  );
  const matches = answers.flatMap(({ answer }) => answer);
  const text = passages
    .filter(({ doubtful }) => !doubtful)
    .map((passage) => passage.text)
    .join("\n");
  if (seen.length > MOST_MATCHES || text.length > LONGEST_TEXT || view.look.truncated)
    visit.page.journal.warn(
      "truncated",
      `An answer lists at most ${MOST_MATCHES} matches and ${LONGEST_TEXT} characters of text.`,
    );
  return {
    kind: "text",
    found: {
      matchCount: seen.length > MOST_MATCHES ? seen.length : matches.length,
      matches,
      text: text.slice(0, LONGEST_TEXT),
    },
  };
}
