import type { Inspection } from "../../contract/browsing/inspect.ts";
import { type Happenings, noHappenings, type PageRequest } from "../../contract/evidence.ts";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import type { Warning } from "../../contract/values.ts";
import { leastTelling } from "../../evidence/overflow.ts";

/** A request as the browser follows it; evidence keeps only the `PageRequest` part. */
export interface Exchange extends PageRequest {
  /** DevTools' own id. */
  networkId?: string;
  /** An action whose writes were blocked or held caused it. */
  isOfGatedAction?: boolean;
  frameId?: string;
  loaderId?: string;
  /** Bytes of its body so far. */
  received?: number;
  lastDataAt?: number;
  /** Its body is still being read. */
  reading?: boolean;
}

/** Floods are cut off here, so that no page can fill the memory or the answer. */
const MOST = { ...EVIDENCE_LIMITS, console: 200 };

type Entries = Omit<Happenings, "requests"> & {
  requests: Exchange[];
  console: NonNullable<Inspection["console"]>["messages"];
};

/** What has happened on one page, in all its tabs, since the journal was opened or restarted. */
export interface Journal extends Entries {
  /** The step that last sent input; -1 until one has. */
  step: number;
  /** When the current action began. Until one has, everything belongs to the load. */
  actionAt?: number;
  /** Requests that have not ended, also those past the limit of `requests`. */
  inFlight: Set<Exchange>;
  /** In the page's whole life. */
  requestsBegun: number;
  startingWorkers: number;
  /** When a worker last began to run, or had an answer to a request. */
  workerActiveAt: number;
  /** The lists that have lost an entry that could have mattered. */
  overflowed: Set<keyof Entries>;
  openSockets: Set<string>;
  /** The writes that wait for a release. */
  held: Set<Exchange>;
  /** The writes of earlier calls whose result has not been reported yet. */
  unreported: Exchange[];
  warnings: Warning[];
  add<List extends keyof Entries>(list: List, entry: Entries[List][number]): void;
  /** Once for each message, and a few times at most for each code. */
  warn(code: string, message: string): void;
  /** Resolves when something next happens, or after `ms`. */
  news(ms: number): Promise<void>;
  wake(): void;
  /** For the next call on the same page. What the page has been doing is kept, as part of its load. */
  restart(): void;
}

const MOST_CARRIED_OVER = 300;

const blank = () => ({
  ...noHappenings(),
  step: -1,
  actionAt: undefined,
  console: [],
  overflowed: new Set<keyof Entries>(),
  warnings: [],
});

export function openJournal(): Journal {
  const waiting = new Set<() => void>();
  const journal: Journal = {
    ...blank(),
    inFlight: new Set(),
    openSockets: new Set(),
    held: new Set(),
    unreported: [],
    requestsBegun: 0,
    startingWorkers: 0,
    workerActiveAt: 0,
    add(list, entry) {
      const entries: unknown[] = journal[list];
      if (entries.push(entry) > MOST[list]) {
        // The first lines matter most to whoever reads a console.
        const { index, isLoss } = list === "console" ? { index: -1, isLoss: true } : leastTelling(list, journal);
        if (isLoss) journal.overflowed.add(list);
        entries.splice(index, 1);
      }
      journal.wake();
    },
    warn(code, message) {
      const alike = journal.warnings.filter((warning) => warning.code === code);
      if (alike.length < 5 && !alike.some((warning) => warning.message === message))
        journal.warnings.push({ code, message });
    },
    news: (ms) =>
      new Promise((resolve) => {
        const done = () => {
          clearTimeout(timer);
          waiting.delete(done);
          resolve();
        };
        const timer = setTimeout(done, Math.max(0, ms));
        waiting.add(done);
      }),
    restart() {
      const requests = journal.requests.slice(-MOST_CARRIED_OVER);
      const { exceptions } = journal;
      for (const entry of [...requests, ...journal.inFlight, ...exceptions]) entry.step = -1;
      Object.assign(journal, blank(), { requests, exceptions });
    },
    wake() {
      for (const done of waiting) done();
    },
  };
  return journal;
}
