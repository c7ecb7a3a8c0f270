// Records what a tab says, and answers its native dialogs where its owner allows that.

import { z } from "zod";
import { type Exception, passage } from "../../contract/evidence.ts";
import { opensPage } from "../../evidence/inputs.ts";
import { AMBIENT_FRAME, INPUT, SIGHTING } from "../../injected/names.ts";
import { inBackground } from "../cdp/commands.ts";
import type { Protocol, Session } from "../cdp/session.ts";
import type { Journal } from "./journal.ts";
import { addLine, type ConsoleLine, consoleOf, framesOf } from "./log/console.ts";
import type { Tab } from "./tab.ts";
import { isTracker } from "./third-parties.ts";

type Stack = Protocol.Runtime.StackTrace;

const LONGEST_TEXT = 1000;
const MOST_REVOCABLE = 1000;
const sightings = z.array(passage);

/** Frameworks catch what a handler throws, and log it. These are the engine's own words for a bug, or a full store. */
const LOGGED_FAULT =
  /\b(?:TypeError: (?:Cannot (?:read|set) propert|\S+ is not a function)|ReferenceError: |QuotaExceededError: ).*/;

/** Where each of a tab's script contexts runs, by its id. */
type Contexts = Map<number, { frameId?: string; origin: string }>;

export function followDialogs(
  tab: Tab,
  journal: Journal,
  answers: { acceptsDialogs: boolean; promptText?: string },
): void {
  const { session, owner } = tab;
  session.on("Page.javascriptDialogOpening", ({ type: kind, message, defaultPrompt }) => {
    const isOurs = owner.mayAnswerDialogs();
    const typed = kind === "prompt" ? answers.promptText : undefined;
    const accepted = isOurs && (kind === "beforeunload" || answers.acceptsDialogs || typed !== undefined);
    const text = message.slice(0, LONGEST_TEXT);
    if (!isOurs) tab.openDialog = `an answer to its ${kind}`;
    else
      inBackground(
        session.send("Page.handleJavaScriptDialog", { accept: accepted, promptText: typed ?? defaultPrompt }),
      );
    journal.add("dialogs", { step: journal.step, kind, text, accepted });
  });
  session.on("Page.fileChooserOpened", () => {
    const input = journal.inputs.at(-1);
    if (input && input.action !== "upload") input.askedForFile = true;
  });
  session.on("Page.javascriptDialogClosed", ({ result }) => {
    const dialog = journal.dialogs.at(-1);
    if (tab.openDialog && dialog) dialog.accepted = result;
    tab.openDialog = undefined;
    journal.wake();
  });
}

/** `session` is the tab's own, or that of a frame in another process. */
export function followPageEvents(tab: Tab, journal: Journal, session: Session = tab.session): void {
  const contexts: Contexts = new Map();
  session.on("Runtime.executionContextCreated", ({ context: { id, origin, auxData } }) =>
    contexts.set(id, { frameId: auxData?.frameId, origin }),
  );
  session.on("Runtime.bindingCalled", ({ name, payload, executionContextId }) => {
    const frameId = contexts.get(executionContextId)?.frameId;
    if (name === INPUT) tab.onInput?.(JSON.parse(payload), frameId);
    if (name !== SIGHTING) return;
    for (const seen of sightings.safeParse(JSON.parse(payload)).data ?? [])
      journal.add("sightings", { ...seen, step: stepOnShow(tab, journal), at: Date.now(), frameId });
  });
  followScripts(session, tab, journal, contexts);
}

/** Until the document that a step has opened arrives, what shows is still the work of the step before. */
function stepOnShow({ navigatingUntil, arrivedAt }: Tab, { inputs, step }: Journal): number {
  const [earlier, last] = [inputs.at(-2), inputs.at(-1)];
  const isOnItsWay = navigatingUntil === Number.POSITIVE_INFINITY && arrivedAt <= (last?.at ?? 0);
  return last?.step === step && opensPage(last) && isOnItsWay ? (earlier?.step ?? -1) : step;
}

/** Records the console and the exceptions of a tab, or of one of its workers. */
export function followScripts(session: Session, tab: Tab, journal: Journal, contexts?: Contexts): void {
  function noteException(message: string, stack: Stack | undefined, contextId = 0): Exception {
    const { frameId = tab.id, origin } = contexts?.get(contextId) ?? {};
    const exception = {
      step: journal.step,
      at: Date.now(),
      message,
      ambient: isAmbientStack(stack),
      tracker: isTracker(locationOf(stack) ?? "", tab.url),
      foreign: frameId !== tab.id && origin?.startsWith("http") && origin !== URL.parse(tab.url)?.origin,
    };
    journal.add("exceptions", exception);
    return exception;
  }

  session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace, executionContextId }) => {
    const text = formatted(args).slice(0, LONGEST_TEXT);
    journal.add("console", { type: type === "warning" ? "warn" : type, text, location: locationOf(stackTrace) });
    const fault = type === "error" && LOGGED_FAULT.exec(text)?.[0];
    const exception = fault ? noteException(fault, stackTrace, executionContextId) : undefined;
    const line = { level: LEVELS[type] ?? "log", text, frames: framesOf(args, stackTrace), session };
    if (type !== "endGroup" && type !== "clear") addLine(journal, { ...line, thrown: appsOwn(exception) });
  });
  const thrown = new Map<number, { entry: Exception; line: ConsoleLine }>();
  session.on("Runtime.exceptionThrown", ({ exceptionDetails }) => {
    const { exceptionId, exception, text, stackTrace, executionContextId } = exceptionDetails;
    const message = ((exception && textOf(exception).split("\n    at ")[0]) || text).slice(0, LONGEST_TEXT);
    const entry = noteException(message, stackTrace, executionContextId);
    const frames = framesOf(exception ? [exception] : [], stackTrace);
    // A script that does not parse or link has no stack.
    const { url, lineNumber, columnNumber } = exceptionDetails;
    if (frames.length === 0 && url) frames.push({ name: "", url, line: lineNumber + 1, column: columnNumber + 1 });
    const line = addLine(journal, {
      level: "error",
      text: `Uncaught ${message}`,
      frames,
      session,
      thrown: appsOwn(entry),
    });
    if (thrown.size < MOST_REVOCABLE) thrown.set(exceptionId, { entry, line });
    journal.add("console", { type: "pageerror", text: message, location: locationOf(stackTrace) });
  });
  // A rejection that gets its handler late was no error after all.
  session.on("Runtime.exceptionRevoked", ({ exceptionId }) => {
    const [revoked, log] = [thrown.get(exceptionId), consoleOf(journal)];
    journal.exceptions = journal.exceptions.filter((entry) => entry !== revoked?.entry);
    log.lines = log.lines.filter((line) => line !== revoked?.line);
  });
}

const LEVELS: Record<string, ConsoleLine["level"]> = { error: "error", assert: "error", warning: "warning" };

const appsOwn = (exception?: Exception): string | undefined =>
  exception?.tracker || exception?.foreign ? undefined : exception?.message;

/** As the console shows it, with `%s` and its like filled in. */
function formatted(values: Protocol.Runtime.RemoteObject[]): string {
  const [first = "", ...rest] = values.map(textOf);
  const fill = (sign: string) =>
    rest.length === 0 ? sign : ((sign === "%c" ? rest.shift() && "" : rest.shift()) ?? "");
  return [values[0]?.type === "string" ? first.replace(/%[sdifoOc]/g, fill) : first, ...rest].join(" ");
}

export const isAmbientStack = (stack?: Stack): boolean => hasFrame(AMBIENT_FRAME, stack);

export const hasFrame = (name: string, stack?: Stack): boolean =>
  stack?.callFrames.some(({ functionName }) => functionName.endsWith(name)) === true;

function textOf({
  value,
  unserializableValue,
  description,
  preview,
  type,
  subtype,
}: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (!preview || (subtype && subtype !== "array")) return unserializableValue ?? description ?? type;
  const items = preview.properties.map((item) => (subtype === "array" ? item.value : `${item.name}: ${item.value}`));
  return subtype === "array" ? `[${items.join(", ")}]` : `{${items.join(", ")}}`;
}

/** The first frame that has an address: our own wrappers have none. */
function locationOf(stack?: Stack): string | undefined {
  const frame = stack?.callFrames.find(({ url }) => url);
  return frame && `${frame.url.split("?")[0]?.slice(0, 300)}:${frame.lineNumber + 1}:${frame.columnNumber + 1}`;
}
