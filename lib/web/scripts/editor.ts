// The request being written. Each example keeps its own edits for as long as the tab lives.
import type { OperationName } from "../../contract/operations.ts";
import { byId } from "./dom.ts";

export interface Draft {
  route: OperationName;
  text: string;
}

const CHOSEN = "afterimage-example";

const examples = byId("example", HTMLSelectElement);
const routes = byId("route", HTMLSelectElement);
const request = byId("request", HTMLTextAreaElement);
const reset = byId("reset");

export const currentDraft = (): Draft => ({ route: routes.value as OperationName, text: request.value });

const slot = (): string => `afterimage-draft-${examples.value}`;

function original(): Draft {
  const { route, request: text = "" } = examples.selectedOptions[0]?.dataset ?? {};
  return { route: route as OperationName, text };
}

function setDraft({ route, text }: Draft): void {
  routes.value = route;
  request.value = text;
  save();
}

function save(): void {
  const draft = JSON.stringify(currentDraft());
  reset.hidden = draft === JSON.stringify(original());
  byId("curl").hidden = true;
  byId("copy-note").textContent = "";
  sessionStorage.setItem(CHOSEN, examples.value);
  sessionStorage.removeItem(slot());
  if (!reset.hidden) sessionStorage.setItem(slot(), draft);
}

function load(): void {
  const saved = sessionStorage.getItem(slot());
  setDraft(saved ? JSON.parse(saved) : original());
}

/** What was written by hand goes with the visitor to another route. An untouched example gives way to that route's. */
function changeRoute(): void {
  const first = [...examples.options].find(({ dataset }) => dataset.route === routes.value);
  const isUntouched = request.value === original().text && examples.selectedOptions[0]?.parentElement !== examples;
  if (first && isUntouched) choose(first.value);
  else save();
}

function choose(name: string): void {
  examples.value = name;
  if (examples.selectedIndex < 0) examples.selectedIndex = 0;
  load();
}

/** Puts an entry of the visitor's own above the examples, and chooses it. The answer takes it away again. */
export function addExample(name: string, label: string, { route, text }: Draft): () => void {
  const earlier = examples.value;
  const option = new Option(label, name);
  Object.assign(option.dataset, { route, request: text });
  examples.prepend(option);
  choose(name);
  return () => {
    const { selected } = option;
    option.remove();
    sessionStorage.removeItem(`afterimage-draft-${name}`);
    if (selected) choose(earlier);
  };
}

/** Leaves the caret where a step still lacks its value. */
export function writeInto(name: string, draft: Draft): void {
  examples.value = name;
  setDraft(draft);
  request.focus();
  const gap = draft.text.lastIndexOf('""') + 1;
  if (gap) request.setSelectionRange(gap, gap);
}

export function startEditor(): void {
  examples.addEventListener("change", load);
  routes.addEventListener("change", changeRoute);
  request.addEventListener("input", save);
  request.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) request.form?.requestSubmit();
  });
  reset.addEventListener("click", () => {
    setDraft(original());
    request.focus();
  });
  choose(sessionStorage.getItem(CHOSEN) ?? "");
}

/** The fields of a request, or none if it is not yet JSON. The service says what is wrong with it. */
export function fieldsOf({ text }: Draft): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
