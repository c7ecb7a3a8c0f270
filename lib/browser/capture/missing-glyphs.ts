import { inEveryFrame } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";

export async function warnOfMissingGlyphs(visit: Visit): Promise<void> {
  const missing = new Set((await inEveryFrame(visit, (frame) => frame.call("missingGlyphs"))).flat());
  const codes = [...missing].map((each) => `U+${each.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
  if (codes.length > 0)
    visit.page.journal.warn(
      "missing_glyph",
      `No font has ${codes.slice(0, 8).join(", ")}, so boxes are drawn instead.`,
    );
}
