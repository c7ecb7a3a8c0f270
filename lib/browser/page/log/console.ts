// What a page has logged and thrown, for as long as it lives.

import { logLevel } from "../../../contract/diagnosis/log.ts";
import type { CodePlace } from "../../../contract/diagnosis/problems.ts";
import type { Evidence } from "../../../contract/evidence.ts";
import { CONSOLE_RATIONS } from "../../../injected/diagnosis/rations.ts";
import type { Protocol, Session } from "../../cdp/session.ts";
import type { Journal } from "../journal.ts";

/** A place in a script as it was served. Lines and columns count from 1. */
export interface StackFrame {
  name: string;
  url: string;
  line: number;
  column: number;
}

export interface ConsoleLine {
  level: "log" | "warning" | "error";
  text: string;
  at: number;
  step: number;
  frames: StackFrame[];
  /** Where its scripts run. */
  session: Session;
  /** The message of the exception that it stands for, if the app's own code threw one. */
  thrown?: string;
  /** Set once its source maps have been read. */
  place?: CodePlace;
}

export interface ConsoleLog {
  /** Oldest first. */
  lines: ConsoleLine[];
  /** When the newest of the lines that were dropped came. */
  droppedAt?: number;
  /** When the last call on the page ended. */
  calledAt?: number;
}

const MOST_LINES = 2000;
const MOST_FRAMES = 30;
const logs = new WeakMap<Journal, ConsoleLog>();

export function consoleOf(journal: Journal): ConsoleLog {
  const log = logs.get(journal) ?? { lines: [] };
  logs.set(journal, log);
  return log;
}

/** A flood of chatter pushes out other chatter, and no error. */
export function addLine(journal: Journal, line: Omit<ConsoleLine, "at" | "step">): ConsoleLine {
  const log = consoleOf(journal);
  const added = { ...line, at: Date.now(), step: journal.step };
  if (log.lines.push(added) > MOST_LINES) {
    const chatter = log.lines.findIndex(({ level }) => level !== "error");
    const [dropped] = log.lines.splice(chatter < MOST_LINES / 2 ? Math.max(0, chatter) : 0, 1);
    log.droppedAt = Math.max(log.droppedAt ?? 0, dropped?.at ?? 0);
  }
  return added;
}

/** The distinct lines since the action began or, without one, since the last call. */
export function loggedInAction(journal: Journal): NonNullable<Evidence["logged"]> {
  const { lines, calledAt = 0, droppedAt = -1 } = consoleOf(journal);
  const from = Math.max(calledAt, journal.actionAt ?? 0);
  const recent = lines.filter(({ at }) => at >= from);
  const distinct = new Map(
    recent.map(({ level, text, thrown }) => [`${level} ${text}`, { level, text, thrown: !!thrown }]),
  );
  const isFull = (level: ConsoleLine["level"]) =>
    recent.filter((line) => line.level === level).length >= CONSOLE_RATIONS[level] ||
    (droppedAt >= from && level !== "error");
  return { lines: [...distinct.values()], overflowed: logLevel.options.filter(isFull) };
}

const FRAME = /^ +at (?:(?:async |new )?(\S{1,200}?)(?: \[as \S+\])? \()?(\S{1,2000}):(\d+):(\d+)\)?$/gm;

/** An error's own stack says where it was made. The call's stack only says who logged it or threw it again. */
export function framesOf(values: Protocol.Runtime.RemoteObject[], call?: Protocol.Runtime.StackTrace): StackFrame[] {
  const { description = "" } = values.find(({ subtype }) => subtype === "error") ?? {};
  const own = [...description.slice(0, 20_000).matchAll(FRAME)].map(([, name = "", url = "", line, column]) => {
    return { name, url, line: Number(line), column: Number(column) };
  });
  const called = (call?.callFrames ?? []).map(({ functionName: name, url, lineNumber, columnNumber }) => {
    return { name, url, line: lineNumber + 1, column: columnNumber + 1 };
  });
  // Our own wrappers have no address.
  const isPlaced = ({ url }: StackFrame) => url !== "" && !url.startsWith("<");
  return (own.some(isPlaced) ? own : called).filter(isPlaced).slice(0, MOST_FRAMES);
}
