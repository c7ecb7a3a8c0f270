// A report as one HTML document. Pure: it needs no server, and takes each picture's address as given, `data:` too.
// Everything in a report came from a stranger's page, and `html` escapes it.
import { html, raw } from "hono/html";
import { report as script } from "#web";
import type { Report, ReportEntry } from "../../contract/resources/reports.ts";
import type { ImageReference } from "../../contract/values.ts";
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
import { type Html, listSection, picture, section } from "./parts.ts";
import { REPORT_STYLE } from "./style.ts";
import { timelineList } from "./timeline.ts";

/** Where a served report leads: to the history, and to the calls before and after it in its live session. */
export interface Neighbours {
  historyUrl?: string;
  previous?: ReportEntry;
  next?: ReportEntry;
}

export function renderReport(report: Report, neighbours: Neighbours = {}): string {
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${VERDICTS[report.verdict]} · Afterimage</title>
<link rel="icon" href="data:,">
<style>${raw(REPORT_STYLE)}</style>
${neighbours.historyUrl && html`<a href="${neighbours.historyUrl}">← History</a>`}
<main>
  ${header(report)}
  ${sessionLinks(neighbours)}
  <div class="columns"><div>${findings(report)}</div><div>${looks(report)}</div></div>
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

function findings({ problems, checks, timeline, recheck, notes, warnings }: Report): Html {
  const rechecked = recheck
    ? [{ ...RECHECKS[recheck.result], detail: recheck.url }, ...recheck.checks.map(checkRow)]
    : [];
  return html`${listSection("Problems", problems.map(problemRow))}
  ${listSection("Checks", checks.map(checkRow))}
  ${timeline.length > 0 && section("What happened", timelineList(timeline))}
  ${listSection("Recheck", rechecked)}
  ${listSection("Notes: found, and not counted", notes.map(noteRow))}
  ${listSection("Warnings", warnings.map(warningRow))}`;
}

function looks({ images, changes, recording, checks, recheck }: Report): Html {
  const shown = (title: string, image?: ImageReference) => image && section(title, picture(title, image));
  return html`${images && section("Before and after", comparison(images, changes))}
  ${listSection("What changed", changeRows(changes))}
  ${checks.map(({ image }) => shown("How the page differs from the baseline", image))}
  ${shown("The film", recording)}
  ${shown("The fresh page of the recheck", recheck?.image)}`;
}

function sessionLinks({ previous, next }: Neighbours): Html | undefined {
  const link = (rel: string, words: string, entry?: ReportEntry) =>
    entry &&
    html`<a rel="${rel}" href="${entry.reportUrl}">${words}<small>${VERDICTS[entry.verdict]}: ${entry.steps || entry.summary}</small></a>`;
  return (
    (previous ?? next) &&
    html`<nav aria-label="This live session">${link("prev", "← Previous call", previous)}${link("next", "Next call →", next)}</nav>`
  );
}
