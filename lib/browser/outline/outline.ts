// The page as a model should read it, frames included.
import type { ObserveOptions } from "../../contract/browsing/observe.ts";
import type { Line } from "../../injected/outline/lines.ts";
import { unlessGone } from "../cdp/commands.ts";
import { type PlacedFrame, placedFrames, reread } from "../page/frames.ts";
import { findAll, waitForElement } from "../page/locate.ts";
import type { Page } from "../page/page.ts";
import type { Visit } from "../page/visit.ts";
import { CHARS_A_TOKEN, compare, type Entry, fit, type Known, matching, noteOnGone, remember } from "./select.ts";
import { titledTabs, writeTabs } from "./tabs.ts";
import { write } from "./write.ts";

export interface Outline {
  text: string;
  title: string;
  truncated: boolean;
  shown: Entry[];
  /** Also those that were left out. */
  lines: Line[];
  frames: PlacedFrame[];
}

type Asked = Pick<ObserveOptions, "maxTokens" | "query" | "within"> & { timeout?: number; onlyNews?: boolean };

/** For each page, what the caller has been shown of the document that was last read. */
const memories = new WeakMap<Page, { document: string; known: Known }>();

export async function outlineOf(
  visit: Visit,
  { maxTokens, within, timeout, onlyNews, ...asked }: Asked,
): Promise<Outline> {
  const { page } = visit;
  const query = asked.query?.normalize().toLowerCase();
  if (within) await waitForElement(visit, { selector: within, timeout }, 0, async () => true);
  const { lines, frames, document, title, cut, endsEarly } = await reread(visit, () => readPage(visit, within));
  const entries = lines.flatMap((line) =>
    write(line, query).map((written): Entry => ({ ...written, distance: distanceOf(line, page.screen.height) })),
  );
  const memory = memories.get(page);
  const earlier = memory?.document === document ? compare(entries, memory.known) : undefined;
  const news = onlyNews ? earlier : undefined;
  const wanted = news ? underTheirDialogs(news.news, entries) : query ? matching(entries, query) : entries;
  const nothing = news ? "(nothing new)" : query ? "(no line has these words)" : "(nothing to read)";
  const notes = [noteOnGone(news?.gone ?? []), endsEarly && !news && "(the page goes on below: scroll for more)"];
  const [thrown] = page.journal.exceptions;
  if (page.tab.error) page.journal.warn("navigation_failed", `This address could not be opened (${page.tab.error}).`);
  else if (lines.length === 0 && !within && thrown)
    page.journal.warn("blank_page", `The page is blank, and a script in it threw ${thrown.message}`);
  const tabs = page.tabs.length > 1 ? `${writeTabs(await titledTabs(page), page.tab)}\n` : "";
  const { text, shown } = fit(
    wanted,
    Math.max(maxTokens / 2, maxTokens - tabs.length / CHARS_A_TOKEN),
    cut ? "(the page is too long to read to its end)" : notes.filter(Boolean).join("\n"),
  );
  if (!within)
    memories.set(page, { document, known: remember(entries, new Set([...(earlier?.seen ?? []), ...shown])) });
  return {
    text: tabs + (text || nothing),
    title,
    truncated: cut || shown.length < wanted.length,
    shown,
    lines,
    frames,
  };
}

/** What lies below is read before what has been scrolled past, and the next screen before a menu that is closed. */
const distanceOf = ({ top, bottom, onHover }: Line, height: number): number =>
  Math.max(0, top - height + 1, -4 * bottom) + (onHover ? height : 0);

function underTheirDialogs(news: Entry[], entries: Entry[]): Entry[] {
  const wanted = new Set(news);
  let opening: Entry | undefined;
  for (const entry of entries) {
    if (entry.line.kind === "dialog") opening = entry;
    if (opening && entry.line.inDialog && wanted.has(entry)) wanted.add(opening);
  }
  return entries.filter((entry) => wanted.has(entry));
}

async function readPage(visit: Visit, within?: string) {
  const { page } = visit;
  const frames = await placedFrames(visit);
  const about = { document: "", title: "", cut: false, endsEarly: false };

  // One frame after another, since each goes on with the numbers of the last.
  async function read(placed: PlacedFrame, roots?: number[]): Promise<Line[]> {
    const reading = placed.frame.call("readLines", page.nextRef, roots);
    const answer = await (placed.holder ? unlessGone(reading) : reading);
    if (!answer) return [];
    page.nextRef = answer.nextRef;
    about.cut ||= answer.cut;
    if (!placed.holder)
      Object.assign(about, { document: answer.document, title: answer.title, endsEarly: answer.endsEarly });
    const lines: Line[][] = [];
    for (const line of answer.lines) {
      line.top = placed.y + line.top * placed.scale;
      line.bottom = placed.y + line.bottom * placed.scale;
      lines.push(line.kind === "frame" ? await readFrame(placed, line) : [line]);
    }
    return lines.flat();
  }

  async function readFrame(parent: PlacedFrame, opening: Line): Promise<Line[]> {
    const child = frames.find(
      ({ holder, shown }) => shown && holder?.placed === parent && holder.owner === opening.owner,
    );
    const inside = child ? await read(child) : [];
    for (const line of inside) line.inDialog ||= opening.inDialog;
    return inside.length > 0 ? [opening, ...inside] : [];
  }

  if (!within) return { lines: await read(frames[0]), frames, ...about };
  const roots = Map.groupBy(await findAll(frames, within), ({ placed }) => placed);
  const parts: Line[][] = [];
  for (const placed of new Set([frames[0], ...roots.keys()]))
    parts.push(await read(placed, roots.get(placed)?.map(({ id }) => id) ?? []));
  return { lines: parts.flat(), frames, ...about };
}

/** The next outline is whole. */
export const forgetOutline = (page: Page): boolean => memories.delete(page);
