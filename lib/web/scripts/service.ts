// The service that served this page, and the key for it.
import { type Client, createClient } from "../../client/client.ts";
import type { Connection } from "../../client/send.ts";
import { byId } from "./dom.ts";

/** An address gets few free keys a day, so the browser keeps one. A pasted key may be worth more: only its tab does. */
const FREE_KEY = "afterimage-free-key";
const TAB_KEY = "afterimage-key";

const field = byId("key", HTMLInputElement);
const note = byId("key-note");
const reveal = byId("show-key");

/** Behind a gateway it ends in the stage's name. */
export const baseUrl = location.origin + location.pathname.replace(/(?:\/history)?\/*$/, "");

export const currentKey = (): string => field.value.trim();
/** A person who is refused should see that at once, so nothing is sent again. */
export const connection = (): Connection => ({ baseUrl, key: currentKey(), retries: 0 });
export const api = (): Client => createClient(connection());

function setKey(key: string): void {
  field.value = key;
  rememberKey();
}

function rememberKey(): void {
  sessionStorage.setItem(TAB_KEY, currentKey());
  reveal.hidden = !currentKey();
}

/** Fills in the key that was last used, and calls `changed` then and after each edit. */
export function watchKey(changed: () => void): void {
  let typing: ReturnType<typeof setTimeout> | undefined;
  field.addEventListener("input", () => {
    rememberKey();
    clearTimeout(typing);
    typing = setTimeout(changed, 300);
  });
  reveal.addEventListener("click", () => {
    field.type = field.type === "password" ? "text" : "password";
    reveal.textContent = field.type === "password" ? "Show the key" : "Hide the key";
  });
  setKey(sessionStorage.getItem(TAB_KEY) || (localStorage.getItem(FREE_KEY) ?? ""));
  changed();
}

export async function getFreeKey(): Promise<void> {
  const kept = localStorage.getItem(FREE_KEY);
  const question =
    "This browser already has a free key, and may hold its only copy. Replace it, and lose its history?\n\n" +
    "Cancel to use the one that you have.";
  if (kept && !confirm(question)) {
    setKey(kept);
    return showUsage();
  }
  const { key, limit } = await createClient({ baseUrl, retries: 0 }).createKey({ name: "playground" });
  localStorage.setItem(FREE_KEY, key);
  setKey(key);
  note.textContent = `Your key has ${limit} calls a month. This browser keeps it, and Copy as curl includes it.`;
}

/** A visitor who just presses Run gets a free key, where there are any. */
export async function requireKey(): Promise<void> {
  if (!currentKey()) setKey(localStorage.getItem(FREE_KEY) ?? "");
  if (currentKey()) return;
  if (!byId("get-key").hidden) return getFreeKey();
  field.focus();
  throw new Error("Paste a key first. Sign-up is closed, so ask this service's operator for one.");
}

export async function showUsage(): Promise<void> {
  const key = currentKey();
  if (!key) return;
  const said = await api()
    .getUsage()
    .then(
      ({ usage }) => `${usage.current.toLocaleString()} of ${usage.limit.toLocaleString()} calls used this month.`,
      (error: Error) => error.message,
    );
  if (key === currentKey()) note.textContent = said;
}
