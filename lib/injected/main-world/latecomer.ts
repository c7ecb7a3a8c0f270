// For a document whose scripts ran before ours. Its timers, sockets and saved built-ins are not followed, so some code
// runs with no known cause. That is the page's own doing until the action has any effect, and may be the
// action's from then on. So a clock never makes a dead button look alive, and no error of a live one is excused.
import { isInWindowEvent } from "../channel.ts";
import { onLeaving } from "../leaving.ts";
import {
  type Cause,
  currentCause,
  currentEpoch,
  enter,
  forgetCause,
  guessCausesBy,
  isAmbient,
  lastInputAt,
} from "./cause.ts";
import { resumeUnder } from "./requests.ts";
import { apply, listenFirst, wrap } from "./wrap.ts";

const OLDER: Cause = { epoch: -1, trail: [] };
/** Input, and what follows from it in a task of its own. */
const OF_THE_ACTION = [
  ..."pointerdown pointerup pointerover mouseup click dblclick contextmenu wheel drop dragend".split(" "),
  ..."keydown keyup focusin change submit close cancel".split(" "),
];
/** An address that was asked this often before the action is being polled. */
const POLLED_TIMES = 2;

/** The last epoch in which the action did anything. */
let aliveIn = -1;
/** A cause that outlasted the event's own task would take in a tick that was due meanwhile. */
let events: Event[] = [];
const isBeingHandled = ({ eventPhase }: Event): boolean => eventPhase !== Event.NONE;
const asked = new Map<string, number>();
const resources = new PerformanceObserver((list) => noteResources(list.getEntries()));

export function joinLate(): void {
  for (const type of OF_THE_ACTION)
    listenFirst(window, type, (event) => {
      events = [...events.filter(isBeingHandled), event];
      // The page's own loops move the focus too.
      if (event.type === "focusin") return;
      // What a script's event sets off runs on after the event, when that script has ended.
      if (event.isTrusted) forgetCause();
      else enter({ epoch: currentEpoch(), trail: [] });
    });
  guessCausesBy(guess);
  resources.observe({ type: "resource", buffered: true });
  onLeaving(() => resources.disconnect());
  followPromises();
  followRequests();
}

function guess(running: Cause | undefined): Cause {
  const epoch = currentEpoch();
  const known = running ?? (events.some(isBeingHandled) || isInWindowEvent() ? { epoch, trail: [] } : undefined);
  if (known && epoch > 0 && !isAmbient(known)) aliveIn = epoch;
  if (!known) noteResources(resources.takeRecords());
  return known ?? (aliveIn === epoch ? { epoch, trail: [], unknown: true } : OLDER);
}

function noteResources(entries: PerformanceEntry[]): void {
  for (const { initiatorType, name, startTime } of entries as PerformanceResourceTiming[]) {
    const followsInput = currentEpoch() > 0 && lastInputAt() > 0 && startTime > lastInputAt();
    // `import()` cannot be wrapped.
    if (followsInput && initiatorType === "script") aliveIn = currentEpoch();
    if (!followsInput && /fetch|xmlhttp/.test(initiatorType))
      asked.set(pathOf(name), (asked.get(pathOf(name)) ?? 0) + 1);
  }
}

const pathOf = (url: unknown): string =>
  URL.parse(url instanceof Request ? url.url : String(url), document.baseURI)?.pathname ?? "";

const isPolled = (url: unknown): boolean => (asked.get(pathOf(url)) ?? 0) >= POLLED_TIMES;

function followPromises(): void {
  const follow = (owner: object | undefined, names: string[]) => {
    for (const name of owner ? names : [])
      wrap(owner as Record<string, unknown>, name, (call) => resumeUnder(currentCause(), call()));
  };
  // The first two exist only on secure pages.
  follow(globalThis.Clipboard?.prototype, ["write", "writeText", "read", "readText"]);
  follow(globalThis.SubtleCrypto?.prototype, ["digest", "encrypt", "sign"]);
  follow(Blob.prototype, ["text", "arrayBuffer"]);
}

function followRequests(): void {
  const followed = new WeakSet<object>();
  const { then } = Promise.prototype;
  const keepPollsApart = (url: unknown) => {
    if (currentCause().unknown && isPolled(url)) enter(OLDER);
  };
  const remember = (response: Response) => {
    followed.add(response);
    return response;
  };
  wrap(window, "fetch", (call, [url]) => {
    keepPollsApart(url);
    return apply(then, call(), [remember]);
  });
  wrap(XMLHttpRequest.prototype, "open", (call, [, url]) => {
    keepPollsApart(url);
    return call();
  });
  // Some libraries put `fetch` aside as they load. An answer that came by that road may be the action's.
  for (const read of ["json", "text"] as const)
    wrap(Response.prototype, read, (call, _, response) => {
      const isStranger = response instanceof Response && !followed.has(response) && !isPolled(response.url);
      if (isStranger && lastInputAt() > 0) aliveIn = currentEpoch();
      return call();
    });
}
