// Stands in for the agent in a page that is only listened to. It tells of input and of secrets, and reads nothing else,
// since loading and running the agent in each document would slow a test suite down.
import { ask } from "../channel.ts";
import { reportSecrets } from "../dom/secret-fields.ts";
import { squeeze } from "../dom/tree.ts";
import type { Heard } from "../guest/input.ts";
import { AGENT, INPUT } from "../names.ts";

const CONTROL = "button, a[href], label, summary, input, select, textarea, [role=button], [role=link], [role=menuitem]";
/** Drivers set these by script, and then send events that are not trusted. */
const SET_BY_SCRIPT = "select, input:is([type=file], [type^=date], [type=time], [type=color], [type=range])";
const LONGEST_TYPED = 20_000;

const stay = new AbortController();
const send = (heard: Heard): void => Reflect.get(globalThis, INPUT)?.(JSON.stringify(heard));
let hasBegun = false;
/** The field that the last input went into. */
let edited: Element | undefined;

function labelOf(element: Element): string {
  const { labels, placeholder, type, value } = element as HTMLInputElement;
  const caption = /^(?:submit|button)$/.test(type) && element instanceof HTMLInputElement ? value : undefined;
  const content = element.matches(":read-write, select") ? undefined : element.textContent;
  return squeeze(element.ariaLabel || labels?.[0]?.textContent || caption || placeholder || content || "").slice(0, 80);
}

function tell(action: string, given: Element, commits: boolean, typed?: string): void {
  // From the first input on, the timers that are running are the page's own.
  if (!hasBegun) ask("beginAction");
  hasBegun = true;
  const element = given.closest(CONTROL) ?? given;
  const name = element.getAttribute("name");
  const selector = element.localName + (element.id ? `#${element.id}` : name ? `[name="${name}"]` : "");
  // Measuring the element would lay the page out.
  const target = { selector, label: labelOf(element), box: { x: 0, y: 0, width: 0, height: 0 } };
  edited = typed === undefined ? undefined : given;
  send({ action, commits, typed, target: element.matches("html, body") ? undefined : target });
}

function hearEdit(element: Element): void {
  if (element.matches("[type=checkbox], [type=radio]")) return;
  const typed = String((element as HTMLInputElement).value ?? element.textContent).slice(0, LONGEST_TYPED);
  if (element.matches("select")) tell("select", element, false);
  else if (element.matches("[type=file]")) tell("upload", element, false);
  else if (element === edited) send({ typed });
  else tell("fill", element, false, typed);
}

function hearKey(element: Element, { key = "", ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const isChord = ctrlKey || metaKey || altKey;
  const edits = element.matches(":read-write") && !isChord && (key.length === 1 || /^(?:Backspace|Delete)$/.test(key));
  if (!edits && !/^(?:Shift|Control|Alt|Meta)$/.test(key))
    tell("press_key", element, isChord || /^(?:Enter| |Delete)$/.test(key));
}

function hear(event: Event): void {
  const element = event.composedPath()[0];
  if (!(element instanceof Element)) return;
  if (!event.isTrusted && !(event.type === "input" && element.matches(SET_BY_SCRIPT))) return;
  if (event.type === "input") hearEdit(element);
  else if (event instanceof KeyboardEvent) hearKey(element, event);
  else tell("click", element, true);
}

function listen(): void {
  reportSecrets();
  for (const type of ["pointerdown", "keydown", "input"])
    addEventListener(type, hear, { capture: true, passive: true, signal: stay.signal });
}

function stepAside(): void {
  stay.abort();
  Reflect.deleteProperty(globalThis, AGENT);
}

function leavePage(): void {
  ask("leave");
  stepAside();
}

listen();
// `document.open()`, which `setContent` calls, removes every listener.
const reopening = new MutationObserver(listen);
reopening.observe(document, { childList: true });
stay.signal.addEventListener("abort", () => reopening.disconnect());
Reflect.set(globalThis, AGENT, { stepAside, leavePage, standing: () => ({ readyState: document.readyState }) });
