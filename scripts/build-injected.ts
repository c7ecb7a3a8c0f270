import { mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");

/** Bundles each script that runs inside pages, and exports them all as strings from `#injected`. */
export async function buildInjected(): Promise<void> {
  const entries = join(root, "lib/injected/entries");
  const { outputFiles } = await build({
    entryPoints: (await readdir(entries)).map((name) => join(entries, name)),
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    format: "iife",
    target: "chrome130",
  });
  const module = outputFiles.map(
    ({ path, text }) => `export const ${basename(path, ".js")} = ${JSON.stringify(text)};\n`,
  );
  const target = join(root, "dist/injected.js");
  await mkdir(join(root, "dist"), { recursive: true });
  // A server that is starting meanwhile must never read half a file.
  await writeFile(`${target}.${process.pid}`, module.join(""));
  await rename(`${target}.${process.pid}`, target);
}
