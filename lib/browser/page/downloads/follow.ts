// Follows each download to its end, and takes its file off the disk.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Download } from "../../../contract/evidence.ts";
import { LIMITS } from "../../../contract/limits.ts";
import { inBackground } from "../../cdp/commands.ts";
import type { Connection, Protocol } from "../../cdp/session.ts";
import { end } from "../exchange.ts";
import type { Journal } from "../journal.ts";
import type { Tab } from "../tab.ts";
import { charsetOf, LONGEST_URL, noteCharset } from "./charsets.ts";
import { holdFile } from "./files.ts";
import { followLinks, waitingLink } from "./links.ts";

/** Where a context of our own saves its downloads, each under its id. */
export interface DownloadPlace {
  folder: string;
  browserContextId: string;
}

interface Page {
  journal: Journal;
  broken: AbortSignal;
  downloadPlace?: DownloadPlace;
}

export function followDownloads(page: Page, tab: Tab, connection: Connection): Promise<unknown> {
  const { journal } = page;
  tab.session.on("Network.responseReceived", ({ type, response }) => {
    if (/^(?:Document|Fetch|XHR)$/.test(type)) noteCharset(journal, response.url, Object.entries(response.headers));
  });
  tab.session.on("Page.downloadWillBegin", ({ guid, suggestedFilename: name, url }) => {
    const link = url.startsWith("http") ? waitingLink(journal, url) : undefined;
    if (link) end(link, journal, {});
    if (Number.isFinite(tab.navigatingUntil)) tab.navigatingUntil = 0;
    const step = link?.step ?? journal.step;
    const download: Download = { step, name, url: url.slice(0, LONGEST_URL), link: link?.url, state: "running" };
    journal.add("downloads", download);

    const follow = (progress: Protocol.Page.DownloadProgressEvent) => {
      if (progress.guid !== guid) return;
      if (progress.state !== "inProgress") stop();
      inBackground(advance(page, connection, download, progress).finally(journal.wake));
    };
    function stop(): void {
      tab.session.off("Page.downloadProgress", follow);
      connection.off("Browser.downloadProgress", follow);
      page.broken.removeEventListener("abort", stop);
    }
    // A download outlives its tab. But only a browser of our own tells of it then.
    if (page.downloadPlace) connection.on("Browser.downloadProgress", follow);
    else tab.session.on("Page.downloadProgress", follow);
    page.broken.addEventListener("abort", stop);
  });
  return followLinks(tab, journal);
}

async function advance(
  { journal, downloadPlace: place }: Page,
  connection: Connection,
  download: Download,
  { guid, state, receivedBytes, totalBytes }: Protocol.Page.DownloadProgressEvent,
): Promise<void> {
  // It began in an earlier call on this page.
  if (!journal.downloads.includes(download) && !journal.overflowed.has("downloads") && download.state === "running")
    journal.add("downloads", Object.assign(download, { step: journal.step }));
  if (state === "canceled") {
    if (download.state === "running") Object.assign(download, { state: "failed", size: undefined });
    return;
  }
  download.size = Math.max(receivedBytes, totalBytes);
  const kept = journal.downloads.filter((each) => each.state !== "too_large");
  const fits = kept.includes(download) && kept.reduce((sum, { size = 0 }) => sum + size, 0) <= LIMITS.downloadBytes;
  if (place && !fits && download.state === "running") {
    download.state = "too_large";
    journal.warn("too_large", `The download ${download.name} was not kept: a call keeps 20 files, of 20 MB in all.`);
    if (state === "inProgress")
      await connection.send("Browser.cancelDownload", { guid, browserContextId: place.browserContextId });
  }
  if (state !== "completed") return;
  const path = place && join(place.folder, guid);
  // The folder goes when its context does.
  const bytes = path && fits ? await readFile(path).catch(() => undefined) : undefined;
  if (bytes) holdFile(download, bytes, charsetOf(journal, download.url, bytes.length));
  if (download.state === "running") download.state = "done";
  if (path) await rm(path, { force: true });
}
