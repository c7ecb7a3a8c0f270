// Lists what /sweep finds on pages as they are, for somebody to look at, and counts the breaks that it finds.
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SweepAnswer } from "../../lib/contract/diagnosis/sweep.ts";
import { sweepLines } from "../../lib/text/sweep-lines.ts";
import type { Caller } from "../rig/service.ts";
import { BREAKS, MARK, scriptOf } from "./breaks.ts";
import { saveCrops } from "./crops.ts";

const CROPS = process.env.CROPS ?? join(tmpdir(), "afterimage-sweep-findings");
const AT_A_TIME = 5;
const BREAKS_A_PAGE = Number(process.env.BREAKS ?? 3);

export interface Tally {
  pages: number;
  findings: number;
  /** Pages that a second sweep called changed, though nothing was edited. */
  restless: number;
  breaks: number;
  found: number;
}

export async function measure(service: Caller, urls: string[], options: object = {}): Promise<Tally> {
  const sweep = (request: object) => service.json<SweepAnswer>("/sweep", { ...options, ...request });
  const tally: Tally = { pages: urls.length, findings: 0, restless: 0, breaks: 0, found: 0 };
  for (let from = 0; from < urls.length; from += AT_A_TIME) {
    const some = urls.slice(from, from + AT_A_TIME);
    const { id: since, pages } = await sweep({ urls: some });
    tally.findings += pages.flatMap(({ layout }) => layout).length;
    for (const page of pages) await saveCrops(CROPS, page);
    for (const { url, problems } of pages.filter(({ image }) => !image))
      console.log(`UNSWEPT ${url}: ${problems[0]?.message}`);
    const again = (await sweep({ since, widths: [1280] })).pages.filter(({ changed }) => changed);
    tally.restless += again.length;
    for (const line of sweepLines(again.map((page) => ({ ...page, problems: [], layout: [] }))))
      console.log(`AGAIN ${line}`);

    for (const [index, url] of some.entries())
      for (let turn = 0; turn < BREAKS_A_PAGE; turn++) {
        const seed = (from + index) * BREAKS_A_PAGE + turn;
        const each = BREAKS[seed % BREAKS.length];
        if (!each) continue;
        const widths = [seed % 2 === 0 ? 375 : 1280];
        const {
          pages: [page],
          warnings,
        } = await sweep({ since, urls: [url], widths, injectJs: scriptOf(each, seed) });
        if (!page?.image || warnings.some(({ code }) => code === "inject_js_failed")) continue;
        const isFound = page.layout.some(
          (fault) => each.kinds.includes(fault.kind) && (fault.new || fault.selector.includes(MARK)),
        );
        tally.breaks++;
        tally.found += Number(isFound);
        if (!isFound) console.log(`MISSED ${each.name}, seed ${seed}, at ${widths} on ${url}`);
      }
  }
  return tally;
}
