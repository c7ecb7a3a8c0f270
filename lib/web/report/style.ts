import { THEME } from "../theme.ts";

export const REPORT_STYLE = `${THEME}
body { max-width: 64rem; padding-top: 1rem }
@media (min-width: 70rem) {
  body:has(img, svg) { max-width: 100rem; padding-inline: 2rem }
  .columns:has(img, svg) { display: grid; grid-template-columns: minmax(0, 9fr) minmax(0, 11fr); gap: 3rem }
}
header p { font-size: 1.1rem }
h2 { margin: 2rem 0 .5rem; font-size: 1.05rem }
nav { display: flex; justify-content: space-between; gap: 1rem; margin-bottom: .75rem }
nav a { text-decoration: none }
ol { margin: 0; padding: 0; list-style: none }
.timeline > li { position: relative; margin-left: .4rem; padding: 0 0 1rem 1.25rem; border-left: 2px solid var(--line) }
.timeline > li:last-child { padding-bottom: 0 }
.timeline > li::before { content: ""; position: absolute; left: -7px; top: .4rem; width: 12px; height: 12px; border-radius: 50%; background: var(--tone) }
.timeline p { margin: 0 }
.timeline p small { display: inline-block; margin-left: .35rem }
.timeline .error { color: var(--tone) }
.timeline ol li { display: grid; grid-template-columns: 4.5rem 6rem minmax(0, 1fr); gap: 0 .5rem; align-items: baseline; margin-top: .35rem }
.timeline ol b { font-weight: 600; color: var(--tone) }
img, #comparison { display: block; max-width: 100%; height: auto; margin: .5rem 0; outline: 1px solid var(--line) }
.slider { max-width: 100%; width: fit-content }
.slider input { display: block; width: 100%; margin: 0 0 .25rem }
#sides { display: grid; grid-template-columns: var(--before, 0) minmax(0, 1fr); font-size: .875rem; line-height: 1.75 }
#sides span { overflow: hidden; white-space: nowrap; text-align: center; background: var(--line) }
#sides span:first-child { color: var(--paper); background: var(--accent) }
#comparison { margin-top: 0; cursor: ew-resize; touch-action: pan-y; user-select: none }
rect, line { fill: transparent; stroke: #e11d2e; stroke-width: 1.5; vector-effect: non-scaling-stroke }
line { stroke: #2563eb }
.slider + small + .rows { margin-top: .75rem }
@media (max-width: 32rem) { .timeline ol li { grid-template-columns: 4.5rem minmax(0, 1fr) } .timeline ol li > div { grid-column: 1 / -1 } }
`;
