// A report as one HTML document. Pure: it needs no server, and takes each picture's address as given, `data:` too.
// Everything in a report came from a stranger's page, and `html` escapes it.
import { html, raw } from "hono/html";
import { report as script } from "#web";
import type { Report } from "../../contract/resources/reports.ts";
import type { ImageReference } from "../../contract/values.ts";
import {
  checkRow,
  dotted,
  duration,
  explanationOf,
  headlineOf,
  noteRow,
  problemRow,
  RECHECKS,
  warningRow,
} from "../wording.ts";
import { changeRows, comparison } from "./comparison.ts";
import { type Html, listSection, picture, section } from "./parts.ts";
import { REPORT_STYLE } from "./style.ts";
import { timelineList } from "./timeline.ts";

/** A report leads to no other report: its link is a credential for it alone. The history asks for the owner's key. */
export function renderReport(report: Report, historyUrl?: string): string {
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${headlineOf(report).headline} · Afterimage</title>
<link rel="icon" href="data:,">
<style>${raw(REPORT_STYLE)}</style>
${historyUrl && historyLinks(historyUrl, report)}
<main>
  ${header(report)}
  <div class="columns"><div>${findings(report)}</div><div>${looks(report)}</div></div>
</main>
<script>${raw(script)}</script>
</html>`);
}

function header(report: Report): Html {
  const { verdict, summary, outcome, url, created_at, duration_ms } = report;
  const date = created_at && html`<time datetime="${created_at}">${created_at}</time> · `;
  const { tone, headline } = headlineOf({ verdict, outcome });
  return html`<header class="banner ${tone}">
    <h1>${headline}</h1>
    <p>${summary}</p>
    <small>${explanationOf(report)}</small>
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
  ${shown("Video", recording)}
  ${shown("The reloaded page of the recheck", recheck?.image)}`;
}

function historyLinks(historyUrl: string, { session_id }: Report): Html {
  const ofSession = session_id && html`<a href="${historyUrl}#session=${session_id}">This session's other calls</a>`;
  return html`<nav><a href="${historyUrl}">← History</a>${ofSession}</nav>`;
}
