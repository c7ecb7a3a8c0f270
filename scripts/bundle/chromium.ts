import { copyFile, cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliDecompress, constants, zstdCompress } from "node:zlib";
import { fingerprint } from "../../lib/browser/chromium/cache-folder.ts";
import { LIBRARY_ARCHIVES, packagedArchives } from "../../lib/browser/chromium/unpack.ts";
import { buildOnce } from "./cache.ts";
import { copyFonts } from "./fonts.ts";

const PIECES = 4;
/** Higher levels take minutes to pack, and unpack no faster. */
const LEVEL = 6;

/** Adds Chromium and the fonts, laid out as `ChromiumSettings.assetsFolder` expects. */
export async function addChromium(artifact: string): Promise<void> {
  await cp(await repackedChromium(), join(artifact, "assets/chromium"), { recursive: true });
  await copyFonts(join(artifact, "assets/fonts"));
}

async function repackedChromium(): Promise<string> {
  const source = packagedArchives();
  const { version } = JSON.parse(await readFile(join(source, "../package.json"), "utf8"));
  return buildOnce(`chromium-${fingerprint([version, PIECES, LEVEL])}`, async (folder) => {
    const program = await promisify(brotliDecompress)(await readFile(join(source, "chromium.br")));
    const size = Math.ceil(program.length / PIECES);
    const params = { [constants.ZSTD_c_compressionLevel]: LEVEL };
    const pieces = Array.from({ length: PIECES }, async (_, index) => {
      const piece = await promisify(zstdCompress)(program.subarray(index * size, (index + 1) * size), { params });
      await writeFile(join(folder, `chromium.${index * size}.zst`), piece);
    });
    await Promise.all([...pieces, ...LIBRARY_ARCHIVES.map((name) => copyFile(join(source, name), join(folder, name)))]);
  });
}
