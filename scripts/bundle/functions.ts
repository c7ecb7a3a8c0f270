import { chmod, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import type { FunctionName } from "../../lib/aws/environment.ts";
import { VERSION } from "../../lib/contract/version.ts";
import { buildInjected } from "../build-injected.ts";
import { ROOT } from "./cache.ts";
import { addChromium } from "./chromium.ts";
import { addSharpBinaries, addTesseract } from "./packages.ts";

/** Importing zod's `z` brings in its messages in every language, which is a fifth of a bundle. */
const zodInEnglish: Plugin = {
  name: "zod-in-english",
  setup(bundler) {
    const contents = 'export { default as en } from "./en.js";';
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents }));
  },
};

/** Otherwise the whole manifest is bundled, and any change to it deploys the function again. */
const versionOnly: Plugin = {
  name: "version-only",
  setup(bundler) {
    const contents = `export const VERSION = ${JSON.stringify(VERSION)};`;
    bundler.onLoad({ filter: /lib\/contract\/version\.ts$/ }, () => ({ contents }));
  },
};

export const BUNDLING = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  target: "node24",
  format: "esm",
  outExtension: { ".js": ".mjs" },
  // Code behind a dynamic import goes in its own file, which a cold start does not read.
  splitting: true,
  // The AWS SDK's ES modules can be tree-shaken, and its CommonJS build cannot.
  mainFields: ["module", "main"],
  plugins: [zodInEnglish, versionOnly],
  external: ["tesseract.js"],
  // Names are kept, so that a stack trace in the logs can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "warning",
} satisfies BuildOptions;

/** Files that a bundle cannot hold, each added only to artifacts whose code includes the module that needs them. */
const COMPANIONS = {
  "lib/browser/chromium/": addChromium,
  "tesseract.js": addTesseract,
  "node_modules/sharp/": addSharpBinaries,
};

export interface Artifact {
  folder: string;
}

/** Builds each function for linux x64, in a folder of its own under `parent`. */
export async function bundleFunctions(parent: string): Promise<Record<FunctionName, Artifact>> {
  await buildInjected();
  const bundle = (name: FunctionName) => bundleFunction(name, join(parent, name));
  return {
    api: await bundle("api"),
    browser: await bundle("browser"),
    vision: await bundle("vision"),
    jobs: await bundle("jobs"),
    webhooks: await bundle("webhooks"),
  };
}

async function bundleFunction(name: FunctionName, folder: string): Promise<Artifact> {
  const entryPoints = { index: `functions/${name}.ts` };
  const { metafile } = await build({ ...BUNDLING, entryPoints, outdir: folder, metafile: true });
  const modules = Object.values(metafile.outputs).flatMap(({ inputs, imports }) => [
    ...Object.keys(inputs),
    ...imports.map(({ path }) => path),
  ]);
  for (const [module, add] of Object.entries(COMPANIONS)) {
    if (modules.some((path) => path.startsWith(module))) await add(folder);
  }
  // The archive keeps these modes, and Lambda runs as another user than the one who built it.
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    await chmod(join(entry.parentPath, entry.name), entry.isDirectory() ? 0o755 : 0o644);
  }
  return { folder };
}
