import { existsSync } from "node:fs";
import { mkdir, stat, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cachedFolder, fingerprint } from "./cache-folder.ts";
import type { ChromiumSettings } from "./settings.ts";

const REGULAR = ["400Regular"];
const AND_BOLD = [...REGULAR, "700Bold"];
const AND_ITALICS = [...AND_BOLD, "400Regular_Italic", "700Bold_Italic"];

/** In the order they are tried for a character that the page's own font lacks. */
const FAMILIES = {
  Arimo: AND_ITALICS,
  Tinos: AND_ITALICS,
  Cousine: AND_ITALICS,
  "Noto Sans Arabic": AND_BOLD,
  "Noto Sans Hebrew": AND_BOLD,
  "Noto Sans Devanagari": AND_BOLD,
  "Noto Sans Thai": AND_BOLD,
  "Noto Sans Bengali": AND_BOLD,
  "Noto Sans Tamil": AND_BOLD,
  "Noto Sans Telugu": AND_BOLD,
  "Noto Sans Gujarati": AND_BOLD,
  "Noto Sans Kannada": AND_BOLD,
  "Noto Sans Malayalam": AND_BOLD,
  "Noto Sans Gurmukhi": AND_BOLD,
  "Noto Sans Oriya": AND_BOLD,
  "Noto Sans Sinhala": AND_BOLD,
  "Noto Sans Myanmar": AND_BOLD,
  "Noto Sans Khmer": AND_BOLD,
  "Noto Sans Lao": AND_BOLD,
  "Noto Sans Ethiopic": AND_BOLD,
  "Noto Sans Georgian": AND_BOLD,
  "Noto Sans Armenian": AND_BOLD,
  "Noto Sans SC": REGULAR,
  "Noto Sans KR": REGULAR,
  "Noto Sans Symbols": REGULAR,
  "Noto Sans Symbols 2": REGULAR,
  "Noto Color Emoji": REGULAR,
};

/** The first three have the same metrics as Arial, Times and Courier, so text wraps where its author saw it wrap. */
const STANDS_IN_FOR = {
  Arimo: ["sans-serif", "sans", "system-ui", "Arial", "Helvetica", "Helvetica Neue", "Liberation Sans"],
  Tinos: ["serif", "Times", "Times New Roman", "Liberation Serif"],
  Cousine: ["monospace", "mono", "Courier", "Courier New", "Liberation Mono"],
  "Noto Color Emoji": ["emoji"],
};

/** Each font file, as a module specifier. */
export const FONT_FILES = Object.entries(FAMILIES).flatMap(([family, styles]) => {
  const name = family.toLowerCase().replaceAll(" ", "-");
  return styles.map((style) => `@expo-google-fonts/${name}/${style}/${family.replaceAll(" ", "")}_${style}.ttf`);
});

/** Gives a folder whose `fonts.conf` knows our fonts and no others, so that every Linux machine draws alike. */
export async function prepareFonts({ cacheFolder, assetsFolder }: ChromiumSettings): Promise<string> {
  // The package and a Lambda artifact carry the files. In a checkout they come from development dependencies.
  const shipped = join(assetsFolder ?? import.meta.dirname, "fonts");
  const files = FONT_FILES.map((file) =>
    existsSync(shipped) ? join(shipped, basename(file)) : fileURLToPath(import.meta.resolve(file)),
  );
  const sizes = await Promise.all(files.map(async (file) => (await stat(file)).size));
  const config = fontConfig();
  return cachedFolder(cacheFolder, `fonts-${fingerprint([files, sizes, config])}`, async (draft) => {
    await mkdir(join(draft, "files"));
    await Promise.all(files.map((file) => symlink(file, join(draft, "files", basename(file)))));
    await writeFile(join(draft, "fonts.conf"), config);
  });
}

function fontConfig(): string {
  const family = (name: string) => `<family>${name}</family>`;
  const aliases = Object.entries(STANDS_IN_FOR).flatMap(([ours, names]) =>
    names.map((name) => `<alias binding="same">${family(name)}<prefer>${family(ours)}</prefer></alias>`),
  );
  const fallbacks = Object.keys(FAMILIES).map((name) => `<string>${name}</string>`);
  return `<?xml version="1.0"?>
<fontconfig>
<dir prefix="relative">files</dir>
<cachedir prefix="xdg">index</cachedir>
${aliases.join("\n")}
<match><edit name="family" mode="append_last">${fallbacks.join("")}</edit></match>
</fontconfig>
`;
}
