// The live session that the playground drives: its page as last read, and the next call to it.
import { AfterimageError } from "../../client/errors.ts";
import { written } from "../written.ts";
import { byId } from "./dom.ts";
import { addExample, currentDraft, type Draft, fieldsOf, writeInto } from "./editor.ts";
import { forgetHeld } from "./held.ts";
import { type StepInput, withRefs } from "./outline.ts";
import { api, baseUrl, currentKey } from "./service.ts";

const KEPT = "afterimage-session";
/** The steps that were last sent to it. They outlast a reload, as the draft that holds them does. */
const SENT = "afterimage-sent-steps";

let driven: { id: string; removeExample(): void; url?: string; idleSec?: number } | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

const exampleOf = (id: string): string => `session/${id}`;
const blank = (session_id: string): Draft => ({ route: "act", text: written({ session_id, steps: [], images: true }) });

export const isDriven = (draft: Draft): boolean => !!driven && fieldsOf(draft)?.session_id === driven.id;

export function drive(id: string): void {
  if (driven?.id === id) return;
  letGo();
  driven = { id, removeExample: addExample(exampleOf(id), "Your live session", blank(id)) };
  sessionStorage.setItem(KEPT, id);
  byId("session-calls", HTMLAnchorElement).href = `${baseUrl}/history#session=${id}`;
  byId("session").hidden = false;
}

export function resumeSession(asked: string | null): void {
  const id = asked ?? sessionStorage.getItem(KEPT);
  if (!id) return;
  drive(id);
  if (wasSent(currentDraft())) writeInto(exampleOf(id), blank(id));
  void checkSession();
}

/** It may have been ended from the history, or by another program. */
export async function checkSession(): Promise<void> {
  const asked = driven;
  if (!asked || !currentKey()) return;
  // If the service cannot say, the next call will.
  const listed = await api()
    .listSessions()
    .catch(() => undefined);
  if (!listed || driven !== asked) return;
  const session = listed.sessions.find(({ session_id }) => session_id === asked.id);
  if (session) asked.idleSec = session.idleSec;
  else letGo();
}

/** After each call to the session, whatever came of it. A page that is left alone for its `idleSec` is closed. */
export async function noteCall(error?: unknown): Promise<void> {
  clearTimeout(idleTimer);
  const code = error instanceof AfterimageError ? error.code : undefined;
  if (code === "page_lost" || code === "page_crashed") return showPageGone();
  if (code === "not_found" || driven?.idleSec === undefined) await checkSession();
  if (driven?.idleSec) idleTimer = setTimeout(showPageGone, driven.idleSec * 1000);
}

function showPageGone(): void {
  if (!driven) return;
  driven.url = undefined;
  forgetHeld(driven.id);
  byId("page").replaceChildren("The page has been closed. “Read it now” opens its last address again.");
}

function letGo(): void {
  driven?.removeExample();
  forgetHeld(driven?.id);
  if (driven) sessionStorage.removeItem(SENT);
  driven = undefined;
  clearTimeout(idleTimer);
  sessionStorage.removeItem(KEPT);
  byId("session").hidden = true;
  byId("page").replaceChildren();
}

export async function endSession(): Promise<void> {
  if (!driven) return;
  await api()
    .deleteSession(driven.id)
    .catch((error) => {
      if (!(error instanceof AfterimageError && error.code === "not_found")) throw error;
    });
  letGo();
}

export const readingDraft = (): Draft => ({
  route: "observe",
  text: JSON.stringify({ session_id: driven?.id, includeScreenshot: true }),
});

export const pressable = (outline: string): (Node | string)[] => withRefs(outline, addStep);

export function showPage(outline: string, url: string): void {
  if (driven) driven.url = url;
  byId("page").replaceChildren(...pressable(outline));
}

/** What the pane shows is of no use once the page has gone to another address. */
export function notePlace(url: string): void {
  if (!driven?.url || driven.url === url) return;
  driven.url = undefined;
  byId("page").replaceChildren("The page has moved on. “Read it now” shows it.");
}

const stepsOf = (draft: Draft): string | undefined => JSON.stringify(fieldsOf(draft)?.steps);
const wasSent = (draft: Draft): boolean => isDriven(draft) && stepsOf(draft) === sessionStorage.getItem(SENT);

/** Called as a draft is sent, since its steps may have run even where the answer is an error. */
export function markAsRun(draft: Draft): void {
  const steps = stepsOf(draft);
  if (isDriven(draft) && steps) sessionStorage.setItem(SENT, steps);
}

/** Steps that have been sent are not kept for the next call, or it would do them again. */
function addStep(step: StepInput): void {
  if (!driven) return;
  const draft = currentDraft();
  const kept = isDriven(draft) && !wasSent(draft) && Array.isArray(fieldsOf(draft)?.steps);
  const { route, text } = kept ? draft : blank(driven.id);
  const fields = JSON.parse(text);
  sessionStorage.removeItem(SENT);
  writeInto(exampleOf(driven.id), { route, text: written({ ...fields, steps: [...fields.steps, step] }) });
}
