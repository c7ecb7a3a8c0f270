import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { FONT_FILES } from "../../lib/browser/chromium/fonts.ts";

/** Four fifths of the emoji font. Chromium draws the same pictures from its COLR table. */
const UNREAD_TABLE = "SVG ";
const [HEADER_BYTES, ENTRY_BYTES] = [12, 16];

/** Copies the font files that are used, and the licence of each family. Their packages hold every weight. */
export async function copyFonts(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const font of FONT_FILES) {
    const file = fileURLToPath(import.meta.resolve(font));
    const family = dirname(dirname(file));
    await writeFile(join(folder, basename(file)), withoutTable(await readFile(file), UNREAD_TABLE));
    await copyFile(join(family, "LICENSE_FONT"), join(folder, `LICENSE-${basename(family)}.txt`));
  }
}

/** A font is a list of tables, each entry with its tag, checksum, offset and length, and then the tables themselves. */
function withoutTable(font: Buffer, tag: string): Buffer {
  const entries = Array.from({ length: font.readUInt16BE(4) }, (_, index) => {
    const at = HEADER_BYTES + index * ENTRY_BYTES;
    return Buffer.from(font.subarray(at, at + ENTRY_BYTES));
  });
  const kept = entries.filter((entry) => entry.toString("latin1", 0, 4) !== tag);
  if (kept.length === entries.length) return font;
  const header = Buffer.from(font.subarray(0, HEADER_BYTES));
  const depth = Math.floor(Math.log2(kept.length));
  const searched = 2 ** depth * ENTRY_BYTES;
  for (const [index, value] of [kept.length, searched, depth, kept.length * ENTRY_BYTES - searched].entries())
    header.writeUInt16BE(value, 4 + 2 * index);
  let offset = HEADER_BYTES + kept.length * ENTRY_BYTES;
  const tables = kept.map((entry) => {
    const [start, length] = [entry.readUInt32BE(8), entry.readUInt32BE(12)];
    const table = Buffer.concat([font.subarray(start, start + length)], Math.ceil(length / 4) * 4);
    entry.writeUInt32BE(offset, 8);
    offset += table.length;
    return table;
  });
  return Buffer.concat([header, ...kept, ...tables]);
}
