// One look at the whole page, every frame included, with boxes in the pixels of the viewport's image.

import type { Look, Passage } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { Box } from "../../contract/values.ts";
import type { FrameLook } from "../../injected/look/look.ts";
import { pixelScale } from "../capture/pixels.ts";
import { unlessGone } from "../cdp/commands.ts";
import { askFrames, fromFrame, type PlacedFrame, placedFrames, qualify, reread } from "../page/frames.ts";
import { findAll } from "../page/locate.ts";
import type { Visit } from "../page/visit.ts";
import { type Interest, scopesOf } from "./interest.ts";
import { readState } from "./probes.ts";

export interface View {
  look: Look;
  frames: PlacedFrame[];
  /** Image pixels for each CSS pixel. */
  scale: number;
  /** Where each passage came from, for asking its frame about it. */
  sources: Map<Passage, { placed: PlacedFrame; index: number }>;
}

interface How {
  /** Text that appears from now on is recorded too. */
  watch?: boolean;
  /** A document that has stood still since its last look need not be walked again. */
  mayReuse?: boolean;
}

export function lookAt(visit: Visit, interest: Interest, { watch, mayReuse }: How = {}): Promise<View> {
  return reread(visit, async () => {
    const frames = await placedFrames(visit);
    const { screen } = visit.page;
    const scale = screen.mobile ? pixelScale(visit, await frames[0].frame.call("extent")) : screen.scale;
    const parts = new Map<PlacedFrame, FrameLook>();
    for (const placed of frames.filter(({ shown }) => shown)) {
      const { holder, frame } = placed;
      const scopes = holder ? (parts.get(holder.placed)?.scopesInFrames[holder.owner] ?? []) : scopesOf(interest);
      const looking = frame
        .call(watch ? "lookAndWatch" : "look", scopes, mayReuse)
        .then((part) => inWholePage(frames, placed, part, scale));
      const part = await (holder ? unlessGone(looking) : looking);
      if (part) parts.set(placed, part);
    }
    const all = [...parts.values()];
    const { title, document, url, language } = all[0] as FrameLook;
    const sources: View["sources"] = new Map(
      [...parts].flatMap(([placed, part]) =>
        part.passages.map((passage, index) => [passage, { placed, index }] as const),
      ),
    );
    const hasMoreFrames = visit.page.tab.frames.size > EVIDENCE_LIMITS.frames;
    const look: Look = {
      url: url.startsWith("chrome-error:") ? visit.page.tab.url : url,
      title,
      document,
      passages: [...sources.keys()],
      covered: all.flatMap((part) => part.covered ?? []),
      truncated: hasMoreFrames ? "frames" : all.find((part) => part.truncated)?.truncated,
      language,
      drafts: all.flatMap((part) => part.drafts),
      stored: [...new Set(all.flatMap((part) => part.stored))],
      drew: [...new Set(all.flatMap((part) => part.drew))],
      dialogs: all.flatMap((part) => part.dialogs),
      invalid: all.flatMap((part) => part.invalid),
      challenges: all.flatMap((part) => part.challenges),
      touched: all.flatMap((part) => part.touched),
      ambient: all.flatMap((part) => part.ambient),
      painted: all.flatMap((part) => part.painted),
      elements: await Promise.all(interest.elements.map((selector) => factsAbout(frames, selector, scale))),
      readings:
        interest.probes.length > 0
          ? await Promise.all(interest.probes.map((probe) => readState(visit, probe)))
          : undefined,
    };
    return { look, frames, scale, sources };
  });
}

export const toImage = (placed: PlacedFrame, box: Box, scale: number): Box =>
  fromFrame({ x: 0, y: 0, scale }, fromFrame(placed, box));

async function inWholePage(
  frames: PlacedFrame[],
  placed: PlacedFrame,
  part: FrameLook,
  scale: number,
): Promise<FrameLook> {
  const items = [...part.passages, ...part.dialogs, ...part.invalid, ...part.challenges, ...part.touched];
  await qualify(frames, placed, items);
  for (const item of items) item.box = toImage(placed, item.box, scale);
  return {
    ...part,
    ambient: part.ambient.map((box) => toImage(placed, box, scale)),
    painted: part.painted.map((box) => toImage(placed, box, scale)),
  };
}

async function factsAbout(frames: PlacedFrame[], selector: string, scale: number): Promise<Look["elements"][number]> {
  const matches = (await findAll(frames, selector)).filter(({ visibility }) => visibility > 0);
  const byFrame = Map.groupBy(matches, ({ placed }) => placed);
  const answers = await askFrames([...byFrame.keys()], async (placed) => {
    const { count, facts } = await placed.frame.call("factsOf", byFrame.get(placed)?.map(({ id }) => id) ?? []);
    await qualify(frames, placed, facts);
    return { count, facts: facts.map((each) => ({ ...each, box: toImage(placed, each.box, scale) })) };
  });
  return {
    selector,
    count: answers.reduce((sum, { answer }) => sum + answer.count, 0),
    matches: answers.flatMap(({ answer }) => answer.facts).slice(0, EVIDENCE_LIMITS.elements),
  };
}
