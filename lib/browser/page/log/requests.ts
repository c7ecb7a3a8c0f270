// A page's latest requests with their headers and what they sent. None of this reaches the evidence.
import type { Session } from "../../cdp/session.ts";
import type { Open } from "../answers.ts";
import type { Journal } from "../journal.ts";

export interface LoggedExchange {
  /** It is filled in as the response arrives. */
  open: Open;
  /** Chromium keeps the response's body, and gives it by these. */
  session: Session;
  requestId: string;
}

export interface RequestLog {
  /** Oldest first. */
  entries: LoggedExchange[];
  bodyBytes: number;
  /** When the newest of the entries that were dropped began. */
  droppedAt?: number;
  /** When the last call that sent input began to. */
  actedAt?: number;
}

const MOST_ENTRIES = 500;
const MOST_BODY_BYTES = 8 * 1024 * 1024;
const logs = new WeakMap<Journal, RequestLog>();

export function requestsOf(journal: Journal): RequestLog {
  const log = logs.get(journal) ?? { entries: [], bodyBytes: 0 };
  logs.set(journal, log);
  return log;
}

export const hasFailed = ({ open: { exchange } }: LoggedExchange): boolean =>
  (exchange.status ?? 0) >= 400 ||
  exchange.networkError !== undefined ||
  /refused|failed/.test(exchange.ending?.state ?? "");

/** A dev server sends hundreds of these with each load. */
export const isPlainFile = (entry: LoggedExchange): boolean =>
  /^(?:Script|Stylesheet|Image|Font|Media|Manifest|Other)$/.test(entry.open.exchange.type) && !hasFailed(entry);

const sizeOf = ({ open }: LoggedExchange): number => open.request.body?.length ?? 0;

export function logRequest(journal: Journal, entry: LoggedExchange): void {
  const log = requestsOf(journal);
  log.entries.push(entry);
  log.bodyBytes += sizeOf(entry);
  while (log.entries.length > MOST_ENTRIES || log.bodyBytes > MOST_BODY_BYTES) {
    const file = log.entries.findIndex((each) => each.open.exchange.endedAt && isPlainFile(each));
    const [dropped] = log.entries.splice(Math.max(0, file), 1);
    if (dropped) log.bodyBytes -= sizeOf(dropped);
    if (file < 0) log.droppedAt = dropped?.open.exchange.startedAt;
  }
}
