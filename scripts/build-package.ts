import { execFileSync } from "node:child_process";
import { copyFile, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { buildInjected } from "./build-injected.ts";
import { copyFonts } from "./bundle/fonts.ts";
import { buildLibraries } from "./bundle/libraries.ts";
import { addTesseract } from "./bundle/packages.ts";

const root = join(import.meta.dirname, "..");
const outdir = join(root, "dist/package");

/** Large packages of which little is used. */
const BUNDLED = ["@duckduckgo/autoconsent", "third-party-web"];

/** A program that is started by its path has a `.js` name once it is built. */
const builtNames: Plugin = {
  name: "built-names",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: "ts",
      contents: (await readFile(path, "utf8")).replace(/\.ts(?=", import\.meta\.url\))/g, ".js"),
    }));
  },
};

await rm(outdir, { recursive: true, force: true });
await buildInjected();
await copyFonts(join(outdir, "fonts"));
await addTesseract(outdir);
for (const name of BUNDLED)
  await copyFile(join(root, "node_modules", name, "LICENSE"), join(outdir, `LICENSE-${basename(name)}.txt`));
// Other packages stay outside the bundle: Chromium and the OCR data are found by resolving theirs.
const { dependencies, peerDependencies } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
const external = [...Object.keys({ ...dependencies, ...peerDependencies }), "tesseract.js"];
const bundling = { absWorkingDir: root, outdir, bundle: true, format: "esm", external } as const;
await build({
  ...bundling,
  entryPoints: { cli: "lib/cli/main.ts", "vision-process": "lib/local/vision-process.ts" },
  platform: "node",
  target: "node24",
  splitting: true,
  plugins: [builtNames],
});
await buildLibraries(join(outdir, "libraries"));
await build({ ...bundling, entryPoints: { client: "lib/client/index.ts" }, platform: "neutral", target: "es2023" });
execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "-p", join(root, "lib/client")], {
  stdio: ["ignore", 2, 2],
});
