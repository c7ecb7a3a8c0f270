// Learns what a step's refs stand for while their elements are still there, so that a check can find them again.
import { INTO } from "../../injected/names.ts";
import { hasRef } from "../../injected/selectors/selector-text.ts";
import { type PlacedFrame, placedFrames, qualifier } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

async function selectorOf({ frame, holder }: PlacedFrame, id: number): Promise<string> {
  const own = await frame.call("lastingSelector", id);
  return holder ? (await selectorOf(holder.placed, holder.owner)) + INTO + own : own;
}

/** Any other selector is kept as it was written, unless only we would know to look for it in a frame. */
export function noteLastingSelectors(visit: Visit): Map<string, string> {
  const lasting = new Map<string, string>();
  visit.onMatch = async (written, frame, id) => {
    const needsOne = hasRef(written) || (frame.id !== visit.page.tab.id && !written.includes(INTO.trim()));
    if (!needsOne || lasting.has(written)) return;
    const frames = await placedFrames(visit);
    const placed = frames.find((each) => each.frame === frame);
    if (!placed) return;
    const selector = await selectorOf(placed, id);
    const whole = placed.holder ? selector : (await qualifier(frames, placed, [selector]))(selector);
    lasting.set(written, whole);
  };
  return lasting;
}
