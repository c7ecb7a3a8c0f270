import { html } from "hono/html";
import type { TimelineEvent, TimelineStep } from "../../contract/resources/reports.ts";
import { counted, dotted, duration, STEP_TONES, spaced, type Tone } from "../wording.ts";
import type { Html } from "./parts.ts";

const KINDS: Record<TimelineEvent["kind"], string> = {
  request: "request",
  navigation: "went to",
  message: "message",
  dialog: "dialog",
  download: "download",
  exception: "script error",
};

const STATE_TONES: Record<NonNullable<TimelineEvent["state"]>, Tone> = {
  accepted: "pass",
  refused: "fail",
  unknown: "uncertain",
  pending: "uncertain",
  held: "uncertain",
  blocked: "uncertain",
};

const clock = (at?: number): string => (at === undefined ? "" : `${(at / 1000).toFixed(2)} s`);

export const timelineList = (steps: TimelineStep[]): Html => html`<ol class="timeline">${steps.map(stepItem)}</ol>`;

function stepItem({ action, phase, status, at, target, label, error, events, omitted }: TimelineStep): Html {
  const remarks = dotted(phase === "setup" && "setup", status === "skipped" && "not run", clock(at));
  const tone = events.some(({ failed }) => failed) ? "fail" : STEP_TONES[status ?? "skipped"];
  return html`<li class="${tone}">
  <p><b>${action ? spaced(action) : "The page"}</b> ${label && html`<bdi>“${label}”</bdi>`} ${target && html`<code>${target}</code>`} <small>${remarks}</small></p>
  ${error && html`<p class="error">${error}</p>`}
  ${events.length > 0 && html`<ol>${events.map(eventItem)}</ol>`}
  ${omitted && html`<small>${counted(omitted, "more event")} left out.</small>`}
</li>`;
}

function eventItem({ kind, at, text, detail, state, ms, failed, gone }: TimelineEvent): Html {
  const remarks = dotted(
    detail,
    ms !== undefined && `took ${duration(ms)}`,
    kind === "message" && (gone ? "came and went" : "still there at the end"),
  );
  return html`<li class="${failed ? "fail" : state ? STATE_TONES[state] : "quiet"}"><small>${clock(at)}</small><b>${state ? `write: ${state}` : KINDS[kind]}</b><div><bdi>${text}</bdi><small>${remarks}</small></div></li>`;
}
