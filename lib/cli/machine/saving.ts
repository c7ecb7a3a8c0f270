// Puts an answer's downloads and screenshots on the disk. The steps have run by then, so a failure is only a warning.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "../../client/client.ts";
import type { DownloadResult } from "../../contract/browsing/sequence.ts";
import type { Warning } from "../../contract/values.ts";
import { confine, type Folders, saveAsNew } from "./folders.ts";
import type { ScreenshotPath } from "./paths.ts";

type Saved<Thing> = Thing & { path?: string };
type Image = Saved<{ id: string }>;

/** What the API's answers and the tools' shorter ones have in common. */
export interface WithFiles {
  image?: Image;
  outputs?: { step_index: number; image?: Image }[];
  step_results?: { step_index: number; phase?: string; result?: unknown; downloads?: Saved<DownloadResult>[] }[];
}

/** A folder of their own, since a site's `package.json` or `AGENTS.md` must not land among a project's files. */
const DOWNLOADS = "downloads";
const ARRIVES_WITHIN_MS = 30_000;
/** In characters, of up to four bytes each. A file's name may have 255 bytes. */
const LONGEST_NAME = 60;

/** A screenshot takes the place only of one that this process saved. */
const ownScreenshots = new Set<string>();

export function fileNameOf(given: string): string {
  const last = given.split(/[/\\]/).at(-1) ?? "";
  const plain = last.replace(/[\p{Cc}\p{Cf}]/gu, "");
  const fitting = Buffer.byteLength(plain) > 4 * LONGEST_NAME ? [...plain].slice(-LONGEST_NAME).join("") : plain;
  return fitting.replace(/^[\s.-]+/, "").trimEnd() || "download";
}

async function saveDownload(download: Saved<DownloadResult>, link: string, folders: Folders): Promise<string> {
  const folder = await confine(folders, DOWNLOADS);
  const response = await fetch(link, { redirect: "error", signal: AbortSignal.timeout(ARRIVES_WITHIN_MS) });
  if (!response.ok) throw new Error(`its link answered ${response.status}`);
  download.path = await saveAsNew(join(folder, fileNameOf(download.name)), await response.bytes());
  return download.path;
}

function imageFor({ step }: ScreenshotPath, { image, outputs, step_results }: WithFiles): Image | undefined {
  if (!step) return image;
  if (outputs) return outputs.find(({ step_index }) => step_index === step.index)?.image;
  const ran = step_results?.find(({ step_index, phase = "steps" }) => step_index === step.index && phase === step.list);
  return (ran?.result as WithFiles | undefined)?.image;
}

async function saveScreenshot(image: Image, path: string, client: Client): Promise<string> {
  const bytes = await client.getImage(image.id);
  if (ownScreenshots.has(path)) await rm(path, { force: true });
  image.path = await saveAsNew(path, bytes);
  ownScreenshots.add(image.path);
  return image.path;
}

/** Gives each file in the answer its `path`. Without `folders`, downloads are left at their links. */
export async function saveFiles(
  answer: WithFiles,
  screenshots: ScreenshotPath[],
  folders: Folders | undefined,
  client: Client,
): Promise<{ paths: string[]; warnings: Warning[] }> {
  const [paths, warnings]: [string[], Warning[]] = [[], []];
  const attempt = (what: string, saving: Promise<string>) =>
    saving.then(
      (path) => paths.push(path),
      (error: Error) => warnings.push({ code: "not_saved", message: `${what} was not saved. ${error.message}` }),
    );
  for (const download of (answer.step_results ?? []).flatMap(({ downloads = [] }) => downloads))
    if (download.file && folders) await attempt(download.name, saveDownload(download, download.file.url, folders));
  for (const wanted of screenshots) {
    const image = imageFor(wanted, answer);
    await attempt(
      wanted.path,
      image ? saveScreenshot(image, wanted.path, client) : Promise.reject(new Error("No screenshot came back.")),
    );
  }
  return { paths, warnings };
}
