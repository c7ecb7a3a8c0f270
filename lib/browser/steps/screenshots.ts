import type { StepOf } from "../../contract/browsing/steps.ts";
import { cutIntoTiles, encode, TALLEST } from "../capture/encode.ts";
import { keepInline } from "../capture/keep.ts";
import { warnOfMissingGlyphs } from "../capture/missing-glyphs.ts";
import { shoot } from "../capture/shoot.ts";
import { openPage } from "../open/open-page.ts";
import { inSidePage } from "../open/side-page.ts";
import { metadataOf } from "../read/inspect.ts";
import type { Call, Made } from "./call.ts";
import { clickTarget } from "./pointer/click.ts";
import { rest } from "./rest.ts";

export async function screenshot(step: StepOf<"screenshot">, call: Call, index: number): Promise<Made> {
  if (step.click) {
    await clickTarget(call, { selector: step.click, timeout: step.timeout }, index);
    await rest(call);
  }
  const shot = await shoot(call, { ...step, tallest: TALLEST[step.format] });
  for (const selector of shot.unmatched)
    call.page.journal.warn("mask_not_found", `The mask ${selector} matches nothing visible, and covers nothing.`);
  const [image] = await Promise.all([encode(shot.image, step), warnOfMissingGlyphs(call)]);
  if (step.name) call.named.set(step.name, image.bytes);
  const tiles = step.tiles
    ? (await cutIntoTiles(shot.image, step)).map((tile) => call.workspace.putImage(tile))
    : undefined;
  const metadata = step.extractMetadata ? await metadataOf(call) : undefined;
  return {
    product: { kind: "screenshot", image: keepInline(call.workspace, image), masked: shot.masked, tiles, metadata },
  };
}

export async function diffWithPage(step: StepOf<"diff">, call: Call): Promise<Made> {
  const { fullPage, timeout } = step;
  const a = await shoot(call, { fullPage, timeout, selector: step.selector_a });
  const url = step.url_b ?? call.context.proxy.serveDocument(step.html_b ?? "");
  const b = await inSidePage(call, async (side) => {
    await openPage(side, url);
    const shot = await shoot(side, { fullPage, timeout, selector: step.selector_b });
    for (const { code, message } of side.page.journal.warnings) call.page.journal.warn(code, message);
    return shot;
  });
  return {
    product: { kind: "to-compare", a: keepInline(call.workspace, a.image), b: keepInline(call.workspace, b.image) },
  };
}
