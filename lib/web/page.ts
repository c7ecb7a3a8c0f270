import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { THEME } from "./theme.ts";

export type Html = ReturnType<typeof html>;

export interface Page {
  page: Html | string;
  /** Its Content-Security-Policy. */
  policy: string;
}

const STYLE = `${THEME}
body > nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem; padding: 1rem 0; border-bottom: 1px solid var(--line) }
body > nav a { color: var(--quiet); text-decoration: none }
body > nav a:first-child { margin-right: auto; font-weight: 700; color: inherit }
h1 { margin: 1.75rem 0 .25rem; font-size: 1.7rem; line-height: 1.2 }
h1 + p { max-width: 46rem; margin: .5rem 0 1.5rem; color: var(--quiet) }
@media (max-width: 32rem) { body > nav a:first-child { width: 100% } }
`;

const allowed = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Lets a page use its own style and script, and the service's images and API. Nothing else. */
export function policyFor(base: string, style: string, script?: string): string {
  return [
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'",
    `img-src 'self' data: blob: ${new URL(base).origin}`,
    `style-src ${allowed(style)}`,
    `script-src ${script ? allowed(script) : "'none'"}`,
  ].join("; ");
}

/** The frame of the service's own pages. */
export function framed(base: string, parts: { title: string; style?: string; main: Html; script?: string }): Page {
  const { title, main, script } = parts;
  const style = STYLE + (parts.style ?? "");
  const page = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${raw(style)}</style>
<nav aria-label="Site"><a href="${base}/">Afterimage</a> <a href="${base}/">Playground</a> <a href="${base}/history">History</a>
<a href="${base}/docs">Reference</a> <a href="${base}/demo">Demo</a></nav>
<main>${main}</main>
${script && html`<script type="module">${raw(script)}</script>`}
</html>`;
  return { page, policy: policyFor(base, style, script) };
}
