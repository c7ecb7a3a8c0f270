// Builds the timeline: each step, followed by what it caused.

import type { StepResult } from "../../contract/browsing/sequence.ts";
import type { Step } from "../../contract/browsing/steps.ts";
import type { Case, Judgement } from "../../contract/browsing/verify.ts";
import type { Sighting } from "../../contract/evidence.ts";
import type { TimelineEvent, TimelineStep } from "../../contract/resources/reports.ts";
import { isAnnounced } from "../../evidence/passages.ts";
import { type Entry, isCaused, ledgerOf } from "../../ledger/ledger.ts";
import { shortUrl, withoutQuery } from "../../text/short-url.ts";
import { isJudged } from "../reading/steps.ts";
import { clipped, describeEnding, nameRequest } from "./wording.ts";

const MOST_EVENTS = 25;
/** With more plain text than this a step has brought a new view, and its text is content. */
const FEW_LINES = 4;
const LONGEST_TEXT = 500;
const NO_STEP = -1;
/** Input that meets no element goes to these, whose text is the whole page. */
const WHOLE_PAGE = ["html", "body"];

/** `at` is still the clock's time. Of too many, the `minor` ones go first. */
type Happened = TimelineEvent & { step: number; minor?: boolean };

type Listed = Judgement["requests"];

/** Includes every request that the verdict `listed`, with the same state. `steps` and `results` are `setup` and then the steps. Without them, the evidence's own inputs are listed. */
export function timelineOf(
  judged: Case,
  listed: Listed,
  steps: Step[] = [],
  results: StepResult[] = [],
): TimelineStep[] {
  const { inputs } = judged;
  const happened = [...requestEvents(judged, listed), ...eventsIn(judged).filter((event) => isJudged(judged, event))];
  const start = Math.min(...[...inputs, ...happened].flatMap(({ at }) => at ?? []));
  const since = (at?: number) => (at === undefined ? undefined : Math.round(at - start));
  const byStep = Map.groupBy(happened, ({ step }) => step);
  const indexes = new Set([...results.keys(), ...inputs.map(({ step }) => step), ...byStep.keys()]);

  return [...indexes]
    .sort((a, b) => a - b)
    .map((index) => {
      const input = index === NO_STEP ? undefined : inputs.find(({ step }) => step === index);
      const { action = input?.action, phase, status, error } = results[index] ?? {};
      const all = byStep.get(index) ?? [];
      const kept = all.toSorted((a, b) => Number(!!a.minor) - Number(!!b.minor)).slice(0, MOST_EVENTS);
      const events = kept
        .sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
        .map(({ step: _, minor: __, at, ...event }) => ({ ...event, at: since(at) }));
      const element = WHOLE_PAGE.includes(input?.target?.selector ?? "") ? undefined : input?.target;
      const target = targetOf(steps[index]) || element?.selector;
      const label = element?.label || undefined;
      const omitted = all.length - kept.length || undefined;
      return { action, phase, status, at: since(input?.at), target, label, error, events, omitted };
    });
}

/** Never what a step types: a single key may be a letter of a password. */
function targetOf(step: Step | undefined): string | undefined {
  if (step?.action === "navigate") return shortUrl(withoutQuery(step.url));
  if (step?.action === "wait") return `${step.ms} ms`;
  const selector = step && "selector" in step ? step.selector : undefined;
  const key = step?.action === "press_key" && /^(?!Key|Digit|Shift\+.$)../.test(step.key) ? step.key : undefined;
  const point = step && "x" in step && step.x !== undefined ? `(${step.x}, ${step.y})` : undefined;
  return [key ?? point, selector].filter(Boolean).join(" in ");
}

function eventsIn(judged: Case): Happened[] {
  const { navigations, dialogs, downloads, exceptions, after } = judged;
  return [
    ...navigations.map(({ step, at, url, error }): Happened => {
      return { kind: "navigation", step, at, text: shortUrl(url, after.url), detail: error, failed: !!error };
    }),
    ...messageEvents(judged),
    ...dialogs.map(({ step, kind, text, accepted }): Happened => {
      const detail = `${kind}, ${accepted ? "accepted" : "dismissed"}`;
      return { kind: "dialog", step, text: clipped(text, LONGEST_TEXT), detail };
    }),
    ...downloads.map(({ step, name }): Happened => ({ kind: "download", step, text: name })),
    ...exceptions
      .filter(({ ambient, tracker }) => !ambient && !tracker)
      .map(({ step, at, message }): Happened => {
        return { kind: "exception", step, at, text: clipped(message, LONGEST_TEXT), failed: true, minor: true };
      }),
  ];
}

function requestEvents(judged: Case, listed: Listed): Happened[] {
  const { before, after, lateFailures = [] } = judged;
  const states = new Map(listed.map(({ id, state }) => [id, state]));
  const earlier = lateFailures.map((request) => ({
    ...request,
    step: NO_STEP,
    startedAt: request.endedAt ?? request.startedAt,
  }));
  const isNamed = ({ id }: Entry) => states.has(id) || earlier.some((late) => late.id === id);
  return ledgerOf({ ...judged, requests: [...earlier, ...judged.requests], pageUrl: after.url })
    .requests.filter((request) => isNamed(request) || (isCaused(request) && request.kind !== "asset"))
    .map((request) => {
      const { id, step, kind, status, failure, startedAt, endedAt } = request;
      const state = states.get(id) ?? (kind === "write" ? request.state : undefined);
      return {
        kind: "request",
        step,
        at: startedAt,
        text: nameRequest(request, before.url || after.url),
        detail: describeEnding({ ...request, state: state ?? request.state }),
        status,
        state,
        ms: endedAt && Math.round(endedAt - startedAt),
        failed: !!failure,
        minor: !isNamed(request),
      };
    });
}

const standsOut = (text: Sighting): boolean => !!(text.markedAs ?? text.message) || isAnnounced(text);

function messageEvents({ sightings, after, mask = [] }: Case): Happened[] {
  const shown = sightings.filter(
    ({ ambient, mirrored, role, scopes }) =>
      !ambient && !mirrored && role !== "control" && !scopes?.some(({ selector }) => mask.includes(selector)),
  );
  const plain = Map.groupBy(
    shown.filter((each) => !standsOut(each)),
    ({ step }) => step,
  );
  const notable = shown.filter((each) => standsOut(each) || (plain.get(each.step)?.length ?? 0) <= FEW_LINES);
  const remaining = new Set(after.passages.map(({ text }) => text));
  // The lines of one box that came at one moment are one message.
  const messages = Map.groupBy(
    notable,
    ({ step, at, message, key }) => `${step} ${Math.round(at / 50)} ${message ?? key}`,
  );
  return [...messages.values()].map((lines) => {
    const [first] = lines as [Sighting];
    return {
      kind: "message",
      step: first.step,
      at: first.at,
      text: clipped(lines.map(({ text }) => text).join(" "), LONGEST_TEXT),
      detail: first.selector,
      failed: lines.some(({ markedAs }) => markedAs === "error"),
      gone: !lines.some(({ text }) => remaining.has(text)),
      minor: !standsOut(first),
    };
  });
}
