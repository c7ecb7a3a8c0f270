// Sending DevTools commands to pages that may navigate, close or hang at any moment.
import { setTimeout as sleep } from "node:timers/promises";

const GONE =
  /context was destroyed|Cannot find (?:default execution )?context|uniqueContextId not found|navigated or closed|Target closed|has been closed|Session already detached|No session with given id|Session closed|Connection closed|Session with given id not found|No frame (?:for|with) given id|Frame with the given id was not found|Not attached to an active page|No node (?:with|found for) given|does not belong to the document|Promise was collected|Could not find object with given id|No dialog is showing|Invalid InterceptionId|No target with given id|Failed to find (?:browser )?context/i;

/** The document, frame or tab that a command was meant for is no longer there. Pages do that all the time. */
export const isGone = (error: unknown): boolean => error instanceof Error && GONE.test(error.message);

export const isCaptureUnavailable = (error: unknown): boolean =>
  error instanceof Error && error.message.includes("Unable to capture");

export async function unlessGone<T>(command: Promise<T>): Promise<T | undefined> {
  try {
    return await command;
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

/** For a command that answers an event, which nobody awaits. If it fails, the page stalls and the deadline says so. */
export function inBackground(command: Promise<unknown>): void {
  unlessGone(command).catch(warnOf);
}

/** An error's message may quote a header or a page, and the call's secrets are not known here. So only its location is logged. */
function warnOf(error: unknown): void {
  const { name, message, stack = "" } = error instanceof Error ? error : new Error();
  const what = /^Protocol error \([\w.]+\)/.exec(message)?.[0] ?? name;
  const frames = stack.replace(message, "").match(/^ +at .*/gm) ?? [];
  process.emitWarning(`${what} in the background`, { detail: frames.join("\n") });
}

export const LATE = Symbol("late");

/** Stops waiting after `ms`. Only for commands that do no harm if they still go through. */
export async function within<T>(ms: number, command: Promise<T>): Promise<T | typeof LATE> {
  const done = new AbortController();
  try {
    return await Promise.race([command, sleep(Math.max(0, ms), LATE, { signal: done.signal })]);
  } finally {
    done.abort();
  }
}
