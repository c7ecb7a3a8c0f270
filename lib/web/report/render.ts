// A report as one HTML document. Pure: it needs no server, and takes each picture's address as given, `data:` too.
// Everything in a report came from a stranger's page, and `html` escapes it.
import { html, raw } from "hono/html";
import { report as script } from "#web";
import type { Report, ReportEntry } from "../../contract/reports.ts";
import {
  checkRow,
  dotted,
  duration,
  NEXT,
  noteRow,
  OUTCOMES,
  problemRow,
  RECHECKS,
  VERDICTS,
  warningRow,
} from "../wording.ts";
import { changeRows, comparison } from "./comparison.ts";
import { type Html, listSection, picture, rowList, section } from "./parts.ts";
import { REPORT_STYLE } from "./style.ts";
import { timelineList } from "./timeline.ts";

/** The calls before and after this one in its live session. */
export interface Neighbours {
  previous?: ReportEntry;
  next?: ReportEntry;
}

export function renderReport(report: Report, neighbours: Neighbours = {}): string {
  const { verdict, checks, problems, notes, timeline, recheck, recording, images, changes, warnings } = report;
  const differences = checks.map(({ image }) => image && picture("How the page differs from the baseline", image));
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${VERDICTS[verdict]} · Afterimage</title>
<link rel="icon" href="data:,">
<style>${raw(REPORT_STYLE)}</style>
<main>
  ${header(report)}
  ${sessionLinks(neighbours)}
  ${listSection("Problems", problems.map(problemRow))}
  ${checks.length > 0 && section("Checks", rowList(checks.map(checkRow)), ...differences)}
  ${timeline.length > 0 && section("What happened", timelineList(timeline))}
  ${recheck && recheckSection(recheck)}
  ${listSection("Notes: found, and not counted", notes.map(noteRow))}
  ${recording && section("The film", picture("A film of the steps", recording))}
  ${images && section("Before and after", comparison(images, changes))}
  ${listSection("What changed", changeRows(changes))}
  ${listSection("Warnings", warnings.map(warningRow))}
</main>
<script>${raw(script)}</script>
</html>`);
}

function header({ verdict, summary, outcome, next, url, created_at, duration_ms }: Report): Html {
  const date = created_at && html`<time datetime="${created_at}">${created_at}</time> · `;
  return html`<header class="banner ${verdict}">
    <h1>${VERDICTS[verdict]}</h1>
    <p>${summary}</p>
    <small>${outcome && OUTCOMES[outcome]} ${NEXT[next]}</small>
    <small>${date}${dotted(url, duration(duration_ms))}</small>
  </header>`;
}

function sessionLinks({ previous, next }: Neighbours): Html | undefined {
  const link = (rel: string, words: string, entry?: ReportEntry) =>
    entry &&
    html`<a rel="${rel}" href="${entry.reportUrl}">${words}<small>${VERDICTS[entry.verdict]}: ${entry.summary}</small></a>`;
  return (
    (previous ?? next) &&
    html`<nav aria-label="This live session">${link("prev", "← Previous call", previous)}${link("next", "Next call →", next)}</nav>`
  );
}

function recheckSection({ url, result, checks, image }: NonNullable<Report["recheck"]>): Html {
  const rows = [{ ...RECHECKS[result], detail: url }, ...checks.map(checkRow)];
  return section("Recheck", rowList(rows), image && picture("The fresh page, after the steps", image));
}
