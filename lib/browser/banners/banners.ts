// blockBanners. Each document hides its own banners as they appear; this turns them down, and sees to those in frames.

import { LATE, unlessGone, within } from "../cdp/commands.ts";
import type { Frame } from "../page/frame.ts";
import { askFrames, type PlacedFrame, reread, shownFrames } from "../page/frames.ts";
import { offTheRecord } from "../page/off-the-record.ts";
import { isNavigating } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { settle } from "../settle/settle.ts";
import { optOut } from "./consent-managers.ts";

const LOOKS_WITHIN_MS = 3000;
const ANSWERS_WITHIN_MS = 6000;
const AFTER_ANSWERING_MS = 2000;

interface Banner {
  placed: PlacedFrame;
  /** The whole frame is the banner. */
  isNotice: boolean;
}

/** Hides every banner, and clicks nothing. */
export async function hideBanners(visit: Visit): Promise<Banner[]> {
  if (!visit.options.blockBanners || isNavigating(visit.page.tab)) return [];
  const found = await within(
    LOOKS_WITHIN_MS,
    reread(visit, () => sweep(visit)),
  );
  return found === LATE ? [] : found;
}

async function sweep(visit: Visit): Promise<Banner[]> {
  const answers = await askFrames(await shownFrames(visit), async ({ frame, holder }) => {
    const { unanswered, isNotice } = await frame.call("sweepBanners");
    const concealed = isNotice && (await holder?.placed.frame.call("concealFrame", holder.owner)) === true;
    return { unanswered, concealed };
  });
  return answers
    .filter(({ answer }) => answer.unanswered || answer.concealed)
    .map(({ placed, answer }) => ({ placed, isNotice: answer.concealed }));
}

/** Hides every banner and turns it down, unless a click of ours could be taken for the result of a step. */
export async function dismissBanners(visit: Visit): Promise<void> {
  const banners = await hideBanners(visit);
  const isOnRecord = visit.gathersEvidence && visit.page.journal.actionAt !== undefined;
  if (banners.length === 0 || isOnRecord) return;
  await offTheRecord(visit.page.journal, async () => {
    const answering = Promise.all(banners.map((banner) => unlessGone(answer(banner))));
    const clicked = await within(ANSWERS_WITHIN_MS, answering);
    // A frame that is gone was answered too, or the page is reloading.
    if (clicked === LATE || clicked.some((each) => each !== false))
      await settle(visit, Date.now() + AFTER_ANSWERING_MS, true);
  });
  await hideBanners(visit);
}

async function answer({ placed: { frame, holder }, isNotice }: Banner): Promise<boolean> {
  const outer: Frame | undefined = isNotice ? holder?.placed.frame : undefined;
  await Promise.all([frame.call("beginAnswering"), outer?.call("beginAnswering")]);
  try {
    return await frame.call("endAnswering", await optOut(frame, !holder), isNotice);
  } finally {
    await outer?.call("endAnswering", true, false);
  }
}
