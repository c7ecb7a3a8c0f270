// Puts a session's recorded calls together as one check, with expectations from what each was seen to do.

import { type Expectation, requestMethod } from "../../contract/browsing/expectations.ts";
import type { PageOptions, Variable } from "../../contract/browsing/page-options.ts";
import { opensPage } from "../../contract/browsing/page-options.ts";
import type { Step } from "../../contract/browsing/steps.ts";
import { ApiError } from "../../contract/errors.ts";
import type { RecordedAction, RecordedStep } from "../../contract/resources/checks.ts";
import { textMatcher } from "../../text/match.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import { addressPattern, escaped, fileNamePattern, lastingParts } from "./patterns.ts";

/** With what a test must be told of a request, since it has no ledger to read. */
export type Expected = Expectation & {
  /** The pattern of where its response led. */
  redirect?: string;
  /** The patterns of the step's other writes, which its own pattern fits too. */
  except?: string[];
};

export interface CheckedAction {
  /** Each with what it must send or download. */
  steps: { step: Step; expect: Expected[]; opensTab?: boolean }[];
  /** What the page must show afterwards. */
  expect: Expectation[];
}

export interface Check {
  options: Partial<PageOptions>;
  actions: CheckedAction[];
  variables: Omit<Variable, "value">[];
  /** How many actions failed, and are not repeated. */
  leftOut: number;
}

const MOST_WRITES_A_STEP = 5;
const SHORTEST_ECHO = 3;
const URL_SECRET = "URL_SECRET";

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export function checkOf(recorded: RecordedAction[]): Check {
  // A check answers all of its dialogs alike, so a click that was cancelled in the session would go through.
  const accepts = recorded.some(({ options }) => options.dialogs === "accept" || options.promptText !== undefined);
  const calls = withLaterResults(recorded).map((call) => ({
    ...call,
    failed: call.failed || (accepts && call.dismissed),
  }));
  const [first] = calls;
  if (!first)
    throw new ApiError("not_found", "No action of such a session is kept.", { hint: "Actions are kept for 7 days." });
  const { url: _, html: __, ...shaping } = Object.assign({}, ...calls.map(({ options }) => options).reverse());
  const { html, url = first.from } = first.options;
  const seen: Seen = { origin: url, typed: [], recent: [] };
  const variables = new Map(calls.flatMap((call) => call.variables).map((each) => [each.name, each]));
  const named = (address: string) => {
    if (address.includes("[hidden]")) variables.set(URL_SECRET, { name: URL_SECRET });
    return address.replaceAll("[hidden]", `\${${URL_SECRET}}`);
  };

  const actions = calls.flatMap((call, index): (CheckedAction & { isUnseen: boolean })[] => {
    const values = call.steps.flatMap(({ step }) => ("value" in step ? step.value : []));
    seen.typed.push(...values);
    seen.recent.push(...values);
    const opening: Step[] = index > 0 && call.options.url ? [{ action: "navigate", url: call.options.url }] : [];
    const done = (call.failed ? withoutSubmission(call.steps) : call.steps).map((each) => ({
      step: each.step,
      opensTab: each.opensTab,
      expect: sentBy(each, seen),
    }));
    const steps = [...opening.map((step) => ({ step, expect: [] })), ...done].map(({ step, ...rest }) => ({
      step: step.action === "navigate" ? { ...step, url: named(step.url) } : step,
      ...rest,
    }));
    const sent = done.flatMap(({ expect }) => expect);
    const expect = call.failed
      ? []
      : distinct([...call.expect, ...shownBy(call, seen, sent, index === calls.length - 1)]);
    if (sent.length > 0 && call.to) seen.recent = [];
    return steps.length + expect.length > 0
      ? [{ steps, expect, isUnseen: call.outcome === undefined && done.length > 0 }]
      : [];
  });
  const proves = ({ steps, expect }: CheckedAction) =>
    expect.length > 0 || steps.some((each) => each.expect.length > 0);
  // What follows the last thing that can be checked, such as a form half filled, would only make the verdict uncertain.
  // But steps that nobody watched may have been the point of the session, and a pass without them would be false.
  const last = actions.findLastIndex((action) => proves(action) || action.isUnseen);
  if (!actions.some(proves)) {
    const hint = "Use act or verify: they see what an action does.";
    throw new ApiError("not_found", "The session has done nothing whose result could be checked.", { hint });
  }
  return {
    options: { ...(html === undefined ? { url: url && named(url) } : { html }), ...shaping },
    actions: actions.slice(0, last + 1),
    variables: [...variables.values()],
    leftOut: calls.filter(({ failed }) => failed).length,
  };
}

/** A call without steps judges what the action before it went on to do. */
function withLaterResults(recorded: RecordedAction[]): RecordedAction[] {
  const calls: RecordedAction[] = [];
  for (const call of recorded) {
    const earlier = calls.at(-1);
    const goesOn = call.steps.length === 0 && !opensPage(call.options);
    if (earlier && goesOn) calls[calls.length - 1] = continued(earlier, call);
    else calls.push(call);
  }
  return calls;
}

function continued(earlier: RecordedAction, later: RecordedAction): RecordedAction {
  const expect = [...earlier.expect, ...later.expect];
  if (later.outcome !== "accepted") return { ...earlier, expect };
  const submitting = earlier.steps.findLast(({ commits }) => commits) ?? earlier.steps.at(-1);
  const steps = earlier.steps.map((each) =>
    each === submitting ? { ...each, writes: [...each.writes, ...later.laterWrites] } : each,
  );
  const { messages, texts, to = earlier.to } = later;
  return { ...earlier, steps, expect, messages, texts, to, failed: false };
}

/** What was filled in stays, since the next try may only have mended one field. */
function withoutSubmission(steps: RecordedStep[]): RecordedStep[] {
  const last = steps.findLastIndex(({ commits }) => commits);
  const { step, writes } = steps[last] ?? {};
  if (step?.action !== "type") return last < 0 ? steps : steps.slice(0, last);
  return [
    ...steps.slice(0, last),
    { step: { ...step, value: step.value.replace(/[\r\n]+$/, "") }, writes: writes ?? [], downloads: [] },
  ];
}

interface Seen {
  origin?: string;
  typed: string[];
  /** What was typed since a write last led to another page, as a sign-in does. */
  recent: string[];
}

function sentBy({ writes, downloads }: RecordedStep, { origin, typed }: Seen): Expected[] {
  const patternOf = (address = "") => addressPattern(address, origin, typed);
  const requests = writes.flatMap(({ method, url: address, operation, state, redirectedTo }) => {
    const url = patternOf(address);
    const isHttp = requestMethod.safeParse(method).success && address.startsWith("http");
    // On a socket, only a protocol can say that it was taken.
    if (!url || !(isHttp || state)) return [];
    const fitting = writes.flatMap((other) => (matchesUrl(url, other.url) && patternOf(other.url)) || []);
    const except = distinct(fitting.filter((pattern) => !matchesUrl(pattern, address)));
    const redirect = patternOf(redirectedTo);
    return [{ type: "request", ...(isHttp && { method }), url, operation, state, redirect, except } as Expected];
  });
  const files = downloads.map((name): Expectation => ({ type: "download", name: fileNamePattern(name) }));
  return distinct([...distinct(requests).slice(0, MOST_WRITES_A_STEP), ...files]);
}

function isShownIn(texts: string[], value: string): boolean {
  const match = textMatcher(value);
  return value.trim().length >= SHORTEST_ECHO && texts.some((text) => match(text).length > 0);
}

function textLike(parts: string[]): Expectation {
  const [only = "", ...more] = parts;
  return more.length === 0
    ? { type: "text", text: only }
    : { type: "text", text: parts.map(escaped).join(".+"), regex: true };
}

/** Its address and its message. With no message, what was typed as the page now shows it, or else any new text. */
function shownBy(
  call: RecordedAction,
  { origin, typed, recent }: Seen,
  sent: Expectation[],
  isLast: boolean,
): Expectation[] {
  if (call.steps.length === 0) return [];
  const [url, earlier] = [call.to, call.options.url ?? call.from].map(
    (each) => each && addressPattern(each, origin, typed),
  );
  const address: Expectation[] = url && url !== earlier ? [{ type: "url", url }] : [];
  const firstOf = (texts: string[]) => texts.map((text) => lastingParts(text, typed)).find(({ length }) => length > 0);
  const submits = call.steps.some(({ commits }) => commits);
  const echo = sent.length > 0 ? recent.findLast((value) => isShownIn(call.texts, value)) : undefined;
  // A page that is answered with a 200 may well be the refusal.
  const isConfirmed = sent.some((each) => each.type === "download" || ("state" in each && each.state));
  const lacksProof = isLast && !isConfirmed && address.length === 0 && call.expect.length === 0;
  const parts = submits
    ? (firstOf(call.messages) ?? (echo ? [echo] : lacksProof ? firstOf(call.texts) : undefined))
    : undefined;
  return [...address, ...(parts ? [textLike(parts)] : [])];
}
