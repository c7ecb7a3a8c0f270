/** How the diff's time and memory grow with the image, and its time beside the usual tools. */
import { execFile } from "node:child_process";
import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { compare, compareAndDraw } from "../lib/vision/compare.ts";
import { decode } from "../lib/vision/decode.ts";
import { diffWithLibraries } from "./rig/library-diff.ts";
import { hardware, race } from "./rig/turns.ts";

const ROW = 30;
const run = promisify(execFile);
const odiff: typeof import("odiff-bin") = createRequire(import.meta.url)("odiff-bin");

type Files = [string, string];

const CHANGES = {
  local: (rows: string[]) => rows.with(7, "Refunded on request"),
  insertion: (rows: string[]) => rows.toSpliced(7, 0, "A new row").slice(0, -1),
};

const load = ([a, b]: Files) => Promise.all([readFile(a).then(decode), readFile(b).then(decode)]);

async function wholeDiff(files: Files): Promise<void> {
  await compareAndDraw(...(await load(files)));
}

const contendersFor = (files: Files) => ({
  whole: () => wholeDiff(files),
  libraries: () => diffWithLibraries(...files),
  alone: async () => compare(...(await load(files))),
  odiff: () => odiff.compare(...files, `${files[1]}.diff.png`),
});

async function drawTable(file: string, width: number, rows: string[]): Promise<string> {
  const cells = rows.map((text, row) => {
    const columns = Array.from({ length: Math.floor(width / 320) }, (_, column) => 20 + column * 320);
    const texts = columns.map((x) => `<text x="${x}" y="${row * ROW + 20}">${x > 400 ? text.slice(-9) : text}</text>`);
    return `${texts.join("")}<rect y="${row * ROW}" width="${width}" height="1" fill="#ddd"/>`;
  });
  const svg = `<svg width="${width}" height="${rows.length * ROW}" font-size="14" font-family="sans-serif">${cells.join("")}</svg>`;
  await writeFile(file, await sharp(Buffer.from(svg)).flatten({ background: "white" }).png().toBuffer());
  return file;
}

async function drawPair(folder: string, width: number, height: number, change: keyof typeof CHANGES): Promise<Files> {
  const rows = Array.from(
    { length: Math.floor(height / ROW) },
    (_, row) => `Order ${row} paid, ref ${(row * 7919) ** 2}`,
  );
  return [
    await drawTable(join(folder, "a.png"), width, rows),
    await drawTable(join(folder, "b.png"), width, CHANGES[change](rows)),
  ];
}

/** Of a fresh process that does one whole diff. */
async function peakMegabytes(files: Files): Promise<number> {
  return Number((await run(process.execPath, [import.meta.filename, ...files])).stdout);
}

async function report(): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "afterimage-bench-"));
  const table = [];
  for (const change of ["local", "insertion"] as const) {
    for (const height of [720, 7200]) {
      const files = await drawPair(folder.path, 1280, height, change);
      const ms = await race(contendersFor(files), { rounds: height > 720 ? 5 : 21 });
      table.push({
        images: `1280x${height}, ${change}`,
        "whole ms": Math.round(ms.whole),
        "/ libraries": Number((ms.whole / ms.libraries).toFixed(2)),
        "alone ms": Math.round(ms.alone),
        "/ odiff": Number((ms.alone / ms.odiff).toFixed(2)),
        "peak MB": await peakMegabytes(files),
      });
    }
    table.push({
      images: `3840x10410, ${change}`,
      "peak MB": await peakMegabytes(await drawPair(folder.path, 3840, 10_410, change)),
    });
  }
  console.log(hardware());
  console.table(table);
}

const [fileA, fileB] = process.argv.slice(2);
if (fileA && fileB) {
  await wholeDiff([fileA, fileB]);
  // Linux's maxRSS starts at the parent's size; the high-water mark in /proc does not.
  const status = process.platform === "linux" ? await readFile("/proc/self/status", "utf8") : "";
  console.log(String(Math.round(Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) / 1024)));
} else await report();
