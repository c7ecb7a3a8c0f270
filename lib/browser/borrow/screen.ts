import type { EncodedImage } from "../../contract/workers/work.ts";
import { topFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

/**
 * Only a screenshot tells how large screenshots are: a density that the page's owner emulates does not show in ours.
 * Returns whether the boxes that were measured before this are wrong.
 */
export async function measureScreen(visit: Visit, { width, height }: EncodedImage): Promise<boolean> {
  const { page } = visit;
  const { windowWidth, isZoomed, hasTouch } = await (await topFrame(visit)).call("standing");
  const earlier = page.screen;
  const scale = isZoomed ? 1 : Math.round((100 * width) / windowWidth) / 100;
  page.screen = { width: width / scale, height: height / scale, scale, mobile: isZoomed, touch: hasTouch };
  return scale !== earlier.scale || isZoomed !== earlier.mobile || (isZoomed && width !== earlier.width);
}
