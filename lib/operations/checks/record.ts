// What is kept of one call in a session, so that a check can do it again.

import type { Expectation } from "../../contract/browsing/expectations.ts";
import { opensPage } from "../../contract/browsing/page-options.ts";
import type { Step } from "../../contract/browsing/steps.ts";
import type { Judgement } from "../../contract/browsing/verify.ts";
import type { Evidence, PageRequest, Passage } from "../../contract/evidence.ts";
import type { RecordedAction, RecordedStep } from "../../contract/resources/checks.ts";
import { persistentOptions } from "../../contract/resources/saved-state.ts";
import type { BrowserResult, BrowserTask } from "../../contract/workers/browser-task.ts";
import { hasRef } from "../../injected/selectors/selector-text.ts";
import { type Secrets, secretsInAddresses } from "../../secrets/gather.ts";
import { hideSecrets } from "../../secrets/hide.ts";
import { withoutQuery } from "../../text/short-url.ts";
import { secretNamer } from "./secret-names.ts";

const MOST_TEXTS = 40;
const LONGEST_TEXT = 300;
/** In base64. A larger file is named by its path. */
const LARGEST_UPLOAD = 350_000;
const ONLY_LOOKS = /^(?:screenshot|pdf|observe|inspect|find_text|screen_diff|diff|wait_for_change)$/;
const CREDENTIALS = ["headers", "authorization", "headed"];
const KEPT_OPTION = (name: string): boolean =>
  /^(?:url|html|width|height|deviceScaleFactor|viewport\w+|promptText|injectJs)$/.test(name) ||
  (name in persistentOptions.shape && !CREDENTIALS.includes(name));

/** Undefined for a call that only looked. `judged` is its answer, which may have no verdict. */
export function recordOf(
  task: BrowserTask,
  { outcomes, gathered, lasting }: BrowserResult,
  judged: Partial<Judgement>,
  secrets: Secrets,
): RecordedAction | undefined {
  const evidence = gathered?.evidence;
  const { verdict, outcome, problems = [], requests = [] } = judged;
  const namer = secretNamer(task, secrets);
  const wentWell = requests.filter(
    ({ state, status = 0, error }) =>
      state === "accepted" || (state === "unknown" && !error && status >= 200 && status < 400),
  );
  const ids = new Set(wentWell.map(({ id }) => id));
  const writes = (evidence?.requests ?? []).filter(
    ({ id, tracker, namesEvent, carries }) => ids.has(id) && !((tracker || namesEvent) && !carries),
  );
  const hide = <Value>(value: Value): Value => hideSecrets(value, [...secrets, ...secretsInAddresses(value)]);

  const steps = task.steps.flatMap((given, index): RecordedStep[] => {
    const ran = outcomes[index];
    if (ran?.status !== "ok" || ONLY_LOOKS.test(given.action)) return [];
    const input = evidence?.inputs.find(({ step }) => step === index);
    const step = withLastingSelectors(given, lasting);
    if (!step) return [];
    const own = writes.filter((write) => write.step === index || (index === 0 && write.step < 0));
    const seen = {
      writes: own.map(writeOf),
      downloads: (ran.downloads ?? []).filter(({ state }) => state === "done").map(({ name }) => name),
    };
    const named = namer.name(index, ran.secret, input?.target?.label);
    return [
      {
        step: { ...hide(step), ...(named && { value: named }) } as Step,
        commits: input?.commits,
        opensTab: ran.newTabs && true,
        ...hide(seen),
      },
    ];
  });

  const expect = verdict === "pass" ? (task.verify?.expect ?? []).filter(canBeKept) : [];
  const opens = opensPage(task.page);
  if (steps.length === 0 && expect.length === 0 && !opens && outcome !== "accepted") return undefined;
  const dialogs = outcomes.flatMap((each) => each.dialogs ?? []);
  const acceptedDialog = dialogs.some(({ accepted }) => accepted) && task.page.dialogs === "accept";
  const from = evidence?.loaded?.url ?? evidence?.before.url ?? task.state?.url;
  const [before, after] = evidence
    ? [evidence.before.url, evidence.after.url]
    : [task.page.url ?? from, outcomes.at(-1)?.url];
  const wentWrong =
    outcome === "refused" || (problems.some(({ code }) => code === "request_failed") && outcome !== "accepted");
  const facts = {
    from: opens ? undefined : from,
    options: {
      ...Object.fromEntries(Object.entries(task.page).filter(([name]) => KEPT_OPTION(name))),
      ...(acceptedDialog && { dialogs: "accept" as const }),
    },
    to: after && after !== before ? after : undefined,
    ...newTextIn(evidence),
  };
  return {
    ...hide(facts),
    steps,
    laterWrites: task.steps.length === 0 ? hide(writes.map(writeOf)) : [],
    variables: namer.variables(),
    failed: task.page.fault !== undefined || (verdict !== "pass" && (wentWrong || outcome === "held")),
    dismissed: dialogs.some(({ kind, accepted }) => kind !== "alert" && !accepted),
    outcome,
    // One that names a secret cannot be written down.
    expect: expect.filter((each) => JSON.stringify(hide(each)) === JSON.stringify(each)),
  };
}

const writeOf = ({ ending, method, url, operation, redirectedTo }: PageRequest): RecordedStep["writes"][number] => ({
  method,
  url,
  operation,
  state: ending?.state === "accepted" ? ending.state : undefined,
  // The query of a hop on the way may hold a ticket.
  redirectedTo: redirectedTo && withoutQuery(redirectedTo),
});

const canBeKept = (expectation: Expectation): boolean =>
  expectation.type !== "looksLike" &&
  !hasRef(("selector" in expectation && expectation.selector) || ("within" in expectation && expectation.within) || "");

/** Undefined for an `expect` step with nothing left to expect. */
function withLastingSelectors(step: Step, lasting: Record<string, string> = {}): Step | undefined {
  const { optional: _, ...kept } = step;
  const replaced = Object.entries(kept).filter(([field, value]) => {
    const isSelector = field === "to" || (field === "selector" && !("nth" in step));
    return isSelector && typeof value === "string" && Object.hasOwn(lasting, value);
  });
  const lasts = {
    ...kept,
    ...Object.fromEntries(replaced.map(([field, value]) => [field, lasting[String(value)]])),
  } as Step;
  if (lasts.action === "upload")
    return {
      ...lasts,
      files: lasts.files.map((file) => (file.data.length > LARGEST_UPLOAD ? { path: file.name } : file)),
    } as Step;
  if (lasts.action !== "expect") return lasts;
  const expect = lasts.expect.filter(canBeKept);
  return expect.length > 0 ? { ...lasts, expect } : undefined;
}

function newTextIn(evidence?: Evidence): Pick<RecordedAction, "messages" | "texts"> {
  if (!evidence) return { messages: [], texts: [] };
  const { before, after, sightings, firstStep } = evidence;
  const old = new Set(before.passages.map(({ text }) => text));
  const isNews = ({ text, ambient, doubtful, mirrored, markedAs, colour }: Passage) =>
    !old.has(text) &&
    text.length <= LONGEST_TEXT &&
    !ambient &&
    !doubtful &&
    !mirrored &&
    (markedAs ?? "success") === "success" &&
    colour !== "red";
  const isMessage = ({ markedAs, role, message }: Passage) =>
    role !== "control" && (markedAs === "success" || role === "alert" || role === "status" || message !== undefined);
  // What came and went may be "Saving…". A toast that says it worked is marked as one.
  const brief = sightings.filter(
    ({ step, markedAs, colour }) => step >= firstStep && (markedAs === "success" || colour === "green"),
  );
  const shown = after.passages.filter(isNews);
  const textsOf = (passages: Passage[]) => [...new Set(passages.map(({ text }) => text))].slice(0, MOST_TEXTS);
  const messages = [...shown, ...brief.filter(isNews)].filter(isMessage);
  const first = (isFirst: (passage: Passage) => boolean) => (a: Passage, b: Passage) =>
    Number(isFirst(b)) - Number(isFirst(a));
  return {
    messages: textsOf(messages.toSorted(first(({ markedAs }) => markedAs === "success"))),
    texts: textsOf(shown.filter((each) => !isMessage(each)).toSorted(first(({ role }) => role === "heading"))),
  };
}
