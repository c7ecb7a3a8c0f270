import type { PageMetadata } from "../../contract/browsing/capture.ts";
import type { Inspection, InspectOptions } from "../../contract/browsing/inspect.ts";
import type { Box } from "../../contract/values.ts";
import type { Inventory } from "../../injected/look/inventory.ts";
import { RANK } from "../../injected/names.ts";
import { rounded } from "../../vision/boxes.ts";
import { askFrames, fromFrame, type PlacedFrame, placedFrames, qualifier, reread, topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

export function metadataOf(visit: Visit): Promise<PageMetadata> {
  const { tab } = visit.page;
  return reread(visit, async () => ({
    ...(await (await topFrame(visit)).call("metadata")),
    url: tab.url,
    httpStatusCode: tab.status,
  }));
}

export function inspect(visit: Visit, { limit, query, includeConsole }: InspectOptions): Promise<Inspection> {
  const { journal } = visit.page;
  return reread(visit, async () => {
    const frames = await placedFrames(visit);
    const [metadata, extent] = await Promise.all([metadataOf(visit), frames[0].frame.call("extent")]);
    const answers = await askFrames(
      frames.filter(({ shown }) => shown),
      async (placed) => inWholePage(frames, placed, await placed.frame.call("inventory", limit, query)),
    );
    const parts = answers.map(({ answer }) => answer);
    // A frame's own viewport may be scrolled out of the page's.
    const offScreen = ({ y, height }: Box) => y >= extent.viewHeight || y + height <= 0;
    const elements = parts
      .flatMap((part) => part.elements)
      .map((element) => ({
        ...element,
        rank: element.rank === RANK.inView && offScreen(element.rect) ? RANK.elsewhere : element.rank,
      }));
    const toDocument = { x: extent.scrollX, y: extent.scrollY, scale: 1 };
    return {
      url: metadata.url,
      title: metadata.title,
      metadata,
      elements: elements
        .sort((a, b) => a.rank - b.rank)
        .slice(0, limit)
        .map(({ rank: _, ...element }) => ({ ...element, rect: rounded(fromFrame(toDocument, element.rect)) })),
      headings: parts.flatMap((part) => part.headings),
      forms: parts.flatMap((part) => part.forms),
      links: parts.flatMap((part) => part.links),
      images: parts.flatMap((part) => part.images),
      alerts: parts.flatMap((part) => part.alerts),
      dialogs: [...parts.flatMap((part) => part.dialogs), ...journal.dialogs.map(({ step: _, ...dialog }) => dialog)],
      console: includeConsole
        ? { messages: [...journal.console], truncated: journal.overflowed.has("console") }
        : undefined,
      truncated: elements.length > limit || parts.some((part) => part.truncated),
    };
  });
}

async function inWholePage(frames: PlacedFrame[], placed: PlacedFrame, part: Inventory): Promise<Inventory> {
  const { elements, headings, forms, links, images, alerts, dialogs } = part;
  const items: { selector?: string }[] = [
    ...elements,
    ...headings,
    ...forms,
    ...links,
    ...images,
    ...alerts,
    ...dialogs,
  ];
  const whole = await qualifier(frames, placed, [
    ...items.flatMap(({ selector }) => selector ?? []),
    ...forms.flatMap(({ fields }) => fields),
  ]);
  for (const item of items) item.selector &&= whole(item.selector);
  for (const form of forms) form.fields = form.fields.map(whole);
  const { inDialog, covered } = await standingOf(placed);
  for (const element of elements) {
    element.rect = fromFrame(placed, element.rect);
    element.state.covered ||= covered;
    if (inDialog && !covered) element.rank = RANK.dialog;
  }
  return part;
}

async function standingOf({ holder }: PlacedFrame): Promise<{ inDialog: boolean; covered: boolean }> {
  if (!holder) return { inDialog: false, covered: false };
  const [own, outer] = await Promise.all([
    holder.placed.frame.call("standingOfFrame", holder.owner),
    standingOf(holder.placed),
  ]);
  return { inDialog: own.inDialog || outer.inDialog, covered: own.covered || outer.covered };
}
