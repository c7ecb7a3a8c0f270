/** What every page looks like, a report included. */
export const THEME = `
:root { color-scheme: light dark; --line: light-dark(#d9dee4, #30363d); --quiet: light-dark(#555f6a, #9ba5b0);
  --well: light-dark(#f5f7f9, #1a1f26); --accent: light-dark(#2456d6, #8fb0ff); --paper: light-dark(#fff, #11151a) }
.pass { --tone: light-dark(#116b35, #56d17f) }
.fail { --tone: light-dark(#b91c1c, #ff8a80) }
.uncertain { --tone: light-dark(#855a00, #e8b949) }
.quiet { --tone: var(--quiet) }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { max-width: 76rem; margin: auto; padding: 0 1rem 4rem; font: 16px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; color: light-dark(#1b2027, #e6eaee); background: var(--paper) }
a { color: var(--accent) }
code, pre, textarea { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { margin: .5rem 0; padding: .75rem; white-space: pre-wrap; border-radius: 8px; background: var(--well) }
small { display: block; font-size: .875rem; color: var(--quiet) }
summary { padding: .4rem 0; cursor: pointer; color: var(--quiet) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.banner { padding: 1rem 1.25rem; border-radius: 8px; background: color-mix(in srgb, var(--tone) 10%, transparent) }
.banner :is(h1, h2) { margin: 0; font-size: 1.4rem; color: var(--tone) }
.banner p { margin: .25rem 0 }
.rows { margin: 0; padding: 0; list-style: none }
.rows > li { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 0 1rem; padding: .5rem 0; border-top: 1px solid var(--line) }
.rows > li > b { font-weight: 600; color: var(--tone) }
@media (max-width: 32rem) { .rows > li { grid-template-columns: minmax(0, 1fr) } }
`;
