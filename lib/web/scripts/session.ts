// The live session that the playground drives: its page as last read, and the next call to it.
import { AfterimageError } from "../../client/errors.ts";
import { written } from "../written.ts";
import { byId } from "./dom.ts";
import { addExample, currentDraft, type Draft, fieldsOf, writeInto } from "./editor.ts";
import { type StepInput, withRefs } from "./outline.ts";
import { api, baseUrl } from "./service.ts";

const KEPT = "afterimage-session";

let driven: { id: string; removeExample(): void; ran?: string } | undefined;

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
  if (id) drive(id);
}

function letGo(): void {
  driven?.removeExample();
  driven = undefined;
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

export const showPage = (outline: string): void => byId("page").replaceChildren(...pressable(outline));

/** Called as a draft is sent, since its steps may have run even where the answer is an error. */
export function markAsRun(draft: Draft): void {
  if (driven && isDriven(draft) && fieldsOf(draft)?.steps) driven.ran = draft.text;
}

/** Steps that have been sent are not kept for the next call, or it would do them again. */
function addStep(step: StepInput): void {
  if (!driven) return;
  const draft = currentDraft();
  const kept = isDriven(draft) && draft.text !== driven.ran && Array.isArray(fieldsOf(draft)?.steps);
  const { route, text } = kept ? draft : blank(driven.id);
  const fields = JSON.parse(text);
  driven.ran = undefined;
  writeInto(exampleOf(driven.id), { route, text: written({ ...fields, steps: [...fields.steps, step] }) });
}
