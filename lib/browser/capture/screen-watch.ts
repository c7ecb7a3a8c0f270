import type { Region } from "../../contract/browsing/diff.ts";
import type { Box } from "../../contract/values.ts";
import type { EncodedImage } from "../../contract/workers/work.ts";
import { between, bottom, clip, right, union } from "../../vision/boxes.ts";
import { decode, type Pixels } from "../../vision/decode.ts";
import { pairUp } from "../../vision/pair.ts";
import { changedRegions } from "../../vision/regions.ts";
import { askFrames, fromFrame, reread, shownFrames, topFrame } from "../page/frames.ts";
import { boxesOf } from "../page/locate.ts";
import { isNavigating } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import type { PaintedFrames } from "./painted-frames.ts";
import { grabViewport, paintOver, pixelScale } from "./pixels.ts";

export interface WatchTerms {
  frames: PaintedFrames;
  /** The screen when the frames began. */
  first: EncodedImage;
  /** What a change is measured from, if not `first`. */
  reference?: Buffer;
  selector?: string;
  mask?: string[];
  /** Pass over what was moving before the action. */
  skipAmbient: boolean;
}

export interface ScreenWatch {
  /** When a pixel that counts last changed. */
  changedAt(): number | undefined;
  /** Takes the next painted frame. False if there is none. */
  advance(): Promise<boolean>;
  /** Skips to the screen as it is now. */
  catchUp(): Promise<void>;
  /** How the latest frame differs from the reference. */
  regions(): Region[];
  screenshot(): Promise<EncodedImage>;
}

const MOST_IGNORED = 300;

export async function watchScreen(visit: Visit, terms: WatchTerms): Promise<ScreenWatch> {
  let image = terms.first;
  let pixels = await decode(image.bytes);
  const reference = terms.reference ? await decode(terms.reference, "since") : pixels;
  const ignored = ignoredAreas(visit, terms, pixels);
  let changedAt: number | undefined;
  let regions: Region[] | undefined;
  await ignored.refresh();

  // For stillness any pixel counts, so that a creeping bar is seen to move.
  const differs = (next: Pixels) => pairUp(pixels, next, ignored.all()).patches.length > 0;

  async function show(frame: EncodedImage): Promise<void> {
    const next = await decode(frame.bytes);
    // The watched element may have only now appeared, in what was blind.
    if (terms.selector || differs(next)) await ignored.refresh();
    if (differs(next)) changedAt = Date.now();
    [image, pixels, regions] = [frame, next, undefined];
  }

  return {
    changedAt: () => changedAt,
    async advance() {
      const frame = await terms.frames.take();
      if (frame) await show(frame);
      return frame !== undefined;
    },
    catchUp: async () => show(await reread(visit, () => grabViewport(visit))),
    regions() {
      regions ??= changedRegions(reference, pixels, { ignore: ignored.all() });
      return regions;
    },
    screenshot: () => paintOver(image, ignored.masked()),
  };
}

/** Masks, what moves by itself, and all that lies outside the watched element. Where they have been stays blind too. */
function ignoredAreas(visit: Visit, { selector, mask = [], skipAmbient }: WatchTerms, screen: Pixels) {
  const blind = new Map<string, Box>();
  let masked: Box[] = [];
  let watched: Box | undefined;

  async function read(): Promise<void> {
    const zoom = { x: 0, y: 0, scale: pixelScale(visit, await (await topFrame(visit)).call("extent")) };
    const inImage = (boxes: Box[]) => boxes.map((box) => fromFrame(zoom, box));
    const moving = skipAmbient
      ? await askFrames(await shownFrames(visit), ({ frame }) => frame.call("ambientBoxes"))
      : [];
    const ambient = inImage(moving.flatMap(({ placed, answer }) => answer.map((box) => fromFrame(placed, box))));
    masked = inImage(await boxesOf(visit, mask));
    for (const box of [...ambient, ...masked]) blind.set(JSON.stringify(box), box);
    const [element] = inImage(await boxesOf(visit, selector ? [selector] : []));
    if (element) watched = union(element, watched ?? element);
  }

  return {
    masked: () => masked,
    all: () => [...[...blind.values()].slice(-MOST_IGNORED), ...(selector ? around(watched, screen) : [])],
    async refresh() {
      if (!isNavigating(visit.page.tab) && (skipAmbient || selector || mask.length > 0)) await reread(visit, read);
    },
  };
}

function around(box: Box | undefined, screen: Pixels): Box[] {
  const inside = clip(box ?? between(0, 0, 0, 0), screen);
  const { width, height } = screen;
  return [
    between(0, 0, width, inside.y),
    between(0, bottom(inside), width, height),
    between(0, 0, inside.x, height),
    between(right(inside), 0, width, height),
  ];
}
