// An audit's report: the page under each fault, side by side.
import { html } from "hono/html";
import type { AuditResult } from "../../contract/diagnosis/audit.ts";
import type { StoredAudit } from "../../storage/audits.ts";
import { auditTone, FAULT_NAMES, findingsLabel } from "../audit-wording.ts";
import { framed, type Page } from "../page.ts";
import { warningRow } from "../wording.ts";
import { dateOf, type Html, listSection, picture } from "./parts.ts";

const STYLE = `
.banner { margin-top: 1rem }
.sheet { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); gap: 2rem 1.5rem; margin-top: 1.5rem }
h2 { margin: 0 0 .5rem; font-size: 1.05rem }
h2 b { margin-left: .5rem; padding: .1rem .5rem; border-radius: 6px; font-weight: 600; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 10%, transparent); -webkit-box-decoration-break: clone; box-decoration-break: clone }
img { display: block; width: auto; height: auto; max-width: 100%; max-height: 36rem; outline: 1px solid var(--line) }
.sheet p { margin: .5rem 0 0; font-size: .875rem }
.sheet + section { margin-top: 2rem }
`;

export function auditSheet({ summary, results, warnings, created_at }: StoredAudit, base: string): Page {
  const main = html`<header class="banner ${auditTone(results)}">
    <h1>Audit</h1><p>${summary}</p><small>${dateOf(created_at)}</small>
  </header>
  <div class="sheet">${results.map(card)}</div>
  ${listSection("Warnings", warnings.map(warningRow))}`;
  return framed(base, { title: "Audit · Afterimage", style: STYLE, main });
}

const card = (result: AuditResult): Html =>
  html`<section class="${auditTone([result])}">
    <h2>${FAULT_NAMES[result.fault]} <b>${findingsLabel(result)}</b></h2>
    ${picture(`The page afterwards. ${FAULT_NAMES[result.fault]}`, result.image)}
    <p><bdi>${result.summary}</bdi> <a href="${result.reportUrl}">Timeline</a></p>
  </section>`;
