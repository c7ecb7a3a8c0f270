/**
 * Fails where an import points up these tables, or sideways within a row, and where a folder is crowded.
 * docs/architecture.md says what each folder holds.
 */
import { glob, readFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";

/** For each folder, its sub-folders from the top layer to the bottom. `a+b` may import each other. */
const LAYERS: Record<string, string[]> = {
  lib: [
    "aws+local+cli own-browser",
    "api+mcp+web",
    "jobs",
    "calls",
    "operations browser",
    "verdict",
    "accounts invocation",
    "secrets",
    "storage ledger injected client",
    "evidence",
    "protocols",
    "lexicon",
    "vision text egress",
    "contract",
  ],
  "lib/browser": [
    "live",
    "tasks",
    "steps",
    "borrow",
    "expect",
    "record open outline gate",
    "read",
    "capture",
    "banners",
    "settle pool",
    "page chromium",
    "cdp",
  ],
};

/** Imports that point down, and are still kept to one place. */
const ONLY_FROM: { importer: string; imported: string; only: string }[] = [
  { importer: "lib/browser/", imported: "lib/verdict/", only: "lib/browser/expect/" },
];

function pointsUp(importer: string, imported: string): boolean {
  return Object.entries(LAYERS).some(([folder, rows]) => {
    const [from, to] = [importer, imported].map((path) => relative(folder, dirname(path)).split("/")[0] ?? "");
    if (!from || !to || from === to || from === ".." || to === "..") return false;
    const rowOf = (name: string) => rows.findIndex((row) => row.split(/[ +]/).includes(name));
    const arePeers = rows.some((row) =>
      row.split(" ").some((set) => [from, to].every((x) => set.split("+").includes(x))),
    );
    return !arePeers && (rowOf(from) < 0 || rowOf(to) <= rowOf(from));
  });
}

const isOutOfPlace = (file: string, target: string): boolean =>
  ONLY_FROM.some(
    ({ importer, imported, only }) =>
      file.startsWith(importer) && target.startsWith(imported) && !file.startsWith(only),
  );

process.chdir(join(import.meta.dirname, ".."));
for await (const file of glob("lib/**/*.ts"))
  for (const [, path = ""] of (await readFile(file, "utf8")).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)) {
    const target = join(dirname(file), path);
    if (!pointsUp(file, target) && !isOutOfPlace(file, target)) continue;
    console.error(`${file} may not import ${target}: see the layers in scripts/check-layers.ts`);
    process.exitCode = 1;
  }

const MOST_FILES = 20;
const sources = await Array.fromAsync(glob("{lib,test,bench,scripts,infra}/**/*.ts"));
for (const [folder, files] of Map.groupBy(sources, (file) => dirname(file))) {
  if (files.length <= MOST_FILES) continue;
  console.error(`${folder} has more than ${MOST_FILES} files: part it by what they do`);
  process.exitCode = 1;
}
