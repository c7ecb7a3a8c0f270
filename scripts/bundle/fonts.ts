import { copyFile, mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { FONT_FILES } from "../../lib/browser/chromium/fonts.ts";

/** Copies the font files that are used, and the licence of each family. Their packages hold every weight. */
export async function copyFonts(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const font of FONT_FILES) {
    const file = fileURLToPath(import.meta.resolve(font));
    const family = dirname(dirname(file));
    await copyFile(file, join(folder, basename(file)));
    await copyFile(join(family, "LICENSE_FONT"), join(folder, `LICENSE-${basename(family)}.txt`));
  }
}
