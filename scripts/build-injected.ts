import { mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");

/** Bundles the scripts that run in a browser, as strings: `#injected` for callers' pages, and `#web` for our own. */
export async function buildInjected(): Promise<void> {
  await Promise.all([
    bundleAsStrings("lib/injected/entries", "dist/injected.js", ["chrome130"]),
    bundleAsStrings("lib/web/scripts/entries", "dist/web.js", ["chrome123", "firefox124", "safari17.5"]),
  ]);
}

async function bundleAsStrings(folder: string, file: string, browsers: string[]): Promise<void> {
  const entries = join(root, folder);
  const { outputFiles } = await build({
    entryPoints: (await readdir(entries)).map((name) => join(entries, name)),
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    format: "iife",
    target: browsers,
  });
  const module = outputFiles.map(
    ({ path, text }) => `export const ${basename(path, ".js")} = ${JSON.stringify(text)};\n`,
  );
  const target = join(root, file);
  await mkdir(join(root, "dist"), { recursive: true });
  // A server that is starting meanwhile must never read half a file.
  await writeFile(`${target}.${process.pid}`, module.join(""));
  await rename(`${target}.${process.pid}`, target);
}
