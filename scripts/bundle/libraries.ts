// Builds what runs in a caller's own browser. The slim package ships it too, so it holds all that it uses of any
// package that the slim one does not depend on.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Metafile } from "esbuild";

const root = join(import.meta.dirname, "../..");

async function licenceOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const file = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? await readFile(join(folder, file), "utf8") : ""}`;
}

function packagesIn({ inputs }: Metafile): string[] {
  return Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
}

export async function buildLibraries(outdir: string): Promise<void> {
  const slim = JSON.parse(await readFile(join(root, "lib/own-browser/slim/package.json"), "utf8"));
  // Only operations that these libraries do not offer load these.
  const unused = ["tesseract.js", "markdown-it", "@duckduckgo/autoconsent"];
  const external = [...Object.keys({ ...slim.dependencies, ...slim.peerDependencies }), ...unused];
  const bundling = { absWorkingDir: root, outdir, bundle: true, platform: "node", external, metafile: true } as const;
  const built = await Promise.all([
    build({
      ...bundling,
      entryPoints: ["playwright", "playwright-test", "puppeteer"].map((name) => `lib/own-browser/${name}.ts`),
      format: "esm",
      target: "node20",
      splitting: true,
      banner: { js: 'import "./older-node.cjs";' },
    }),
    build({
      ...bundling,
      entryPoints: ["lib/own-browser/older-node.cjs"],
      format: "cjs",
      outExtension: { ".js": ".cjs" },
    }),
  ]);
  const folders = [...new Set(built.flatMap(({ metafile }) => packagesIn(metafile)))].sort();
  const licences = await Promise.all(folders.map((folder) => licenceOf(join(root, folder))));
  await writeFile(join(outdir, "LICENSES.txt"), licences.join("\n\n"));
}
