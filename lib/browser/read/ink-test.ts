// Asks the pixels whether text can be seen: switch its ink off, and see whether the screen changes where it stands.

import type { Passage } from "../../contract/evidence.ts";
import type { Box } from "../../contract/values.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import type { PassageSpan } from "../../injected/text/spans.ts";
import type { Span } from "../../text/match.ts";
import { clip, contains, whole } from "../../vision/boxes.ts";
import { decode, decodeAndKeep, type Pixels } from "../../vision/decode.ts";
import { grabViewport } from "../capture/pixels.ts";
import { unlessGone } from "../cdp/commands.ts";
import type { Frame } from "../page/frame.ts";
import { placedFrames } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { toImage, type View } from "./look.ts";

export type Ink = "seen" | "unseen" | "gone" | "untestable";

/** A lighter stroke than this cannot be read. */
const FAINTEST_INK = 24;
/** With less of its width showing, the words are partly covered. */
const LEAST_WIDTH = 0.6;

/** `screen` is the viewport as it is now, if the caller has it. */
export async function inkOf(
  visit: Visit,
  view: View,
  passage: Passage,
  { start, end }: Span,
  screen?: EncodedImage,
): Promise<Ink> {
  const source = view.sources.get(passage);
  if (!source) return "gone";
  const { frame } = source.placed;
  const span = { index: source.index, start, end };

  async function test(scroll: boolean): Promise<Ink> {
    try {
      const place = await frame.call("presentSpan", span, scroll);
      if (typeof place === "string") return place;
      const placed = (await placedFrames(visit)).find((each) => each.frame === frame);
      if (!placed) return "gone";
      const box = toImage(placed, place, view.scale);
      if (!scroll && screen && !contains(whole(screen), box)) return "unseen";
      const inked = (!scroll && screen) || (await grabViewport(visit));
      await frame.call("removeInk", span);
      const [a, b] = await Promise.all([
        decodeAndKeep(inked.bytes),
        grabViewport(visit).then(({ bytes }) => decode(bytes)),
      ]);
      if (showsInk(a, b, box)) return "seen";
      return (await frame.call("isSpanLeaving", span, place)) ? "gone" : "unseen";
    } finally {
      await frame.call("restoreSpans");
    }
  }

  if (!source.placed.holder && !passage.doubtful && (await unlessGone(isInPlainSight(visit, frame, span))))
    return "seen";
  const inPlace = (await unlessGone(test(false))) ?? "gone";
  return inPlace === "unseen" ? ((await unlessGone(test(true))) ?? "gone") : inPlace;
}

/** Spares the screenshots. The browser's own hit test also finds a cover that lets the pointer through. */
async function isInPlainSight({ page }: Visit, frame: Frame, span: PassageSpan): Promise<boolean> {
  const spots = await frame.call("plainSpots", span);
  if (!spots) return false;
  const hits = await Promise.allSettled(
    spots.points.map((point) =>
      page.tab.session.send("DOM.getNodeForLocation", { ...point, ignorePointerEventsNone: true }),
    ),
  );
  const [node, ...others] = new Set(
    hits.map((hit) => (hit.status === "fulfilled" && hit.value.frameId === frame.id ? hit.value.backendNodeId : 0)),
  );
  return !!node && others.length === 0 && (await frame.idOfNode(node)) === spots.id;
}

function showsInk(inked: Pixels, bare: Pixels, box: Box): boolean {
  const { x, y, width, height } = clip(box, inked);
  const differs = (column: number) => {
    for (let row = y; row < y + height; row++)
      for (let at = (row * inked.width + column) * 4, channel = 0; channel < 3; channel++, at++)
        if (Math.abs((inked.data[at] ?? 0) - (bare.data[at] ?? 0)) >= FAINTEST_INK) return true;
    return false;
  };
  const columns = Array.from({ length: width }, (_, index) => x + index).filter(differs);
  // A narrow glyph leaves most of its own box empty.
  const spread = (columns.at(-1) ?? 0) - (columns[0] ?? 0) + height / 2;
  return columns.length > 0 && spread >= width * LEAST_WIDTH;
}
