import { type Cause, currentCause, enter, isAmbient, runUnder } from "./cause.ts";
import { apply, listenFirst, wrap, wrapConstructor } from "./wrap.ts";

const andThen = Promise.prototype.then;
const { clone, arrayBuffer } = Response.prototype;

/** The cause of the last thing sent that was not ambient: a stream's next message may be its answer. */
let lastSent: Cause | undefined;

export const hasActionSent = (): boolean => lastSent !== undefined && !isAmbient(lastSent);

export function followRequests(): void {
  wrap(window, "fetch", (call) => resumeUnder(causeOfAnswer(), send(call), drain));
  for (const read of ["json", "text"] as const)
    wrap(Response.prototype, read, (call) => resumeUnder(currentCause(), call()));
  wrap(WebSocket.prototype, "send", send);
  wrap(XMLHttpRequest.prototype, "send", (call, _, request) => {
    const cause = causeOfAnswer();
    for (const type of ["readystatechange", "load", "error"]) listenFirst(request, type, () => enter(cause));
    return send(call);
  });
  wrapConstructor(window, "WebSocket", followStream);
  wrapConstructor(window, "EventSource", followStream);
}

/** What a server answers is its own word, and no longer an echo of the typing. */
const causeOfAnswer = (): Cause => ({ ...currentCause(), typing: false });

function send(call: () => unknown): unknown {
  const cause = currentCause();
  if (!isAmbient(cause)) lastSent = causeOfAnswer();
  return runUnder(cause, call);
}

export function resumeUnder(cause: Cause, promise: unknown, inspect?: (value: Response) => void): unknown {
  const resolved = (value: Response) => {
    enter(cause);
    inspect?.(value);
    return value;
  };
  const rejected = (reason: unknown) => {
    enter(cause);
    throw reason;
  };
  return apply(andThen, promise, [resolved, rejected]);
}

/** Chromium neither finishes nor keeps a body that the page never reads, and a JSON one may say that the request failed. */
function drain(response: Response): void {
  // Many a server answers in JSON, and calls it text.
  if (!/[/+](?:json|xml)\b|^text\/(?:plain|html)|^$/.test(response.headers.get("content-type") ?? "")) return;
  // A body that breaks off is reported through the protocol, and to the page on its own copy.
  apply(andThen, apply(arrayBuffer, apply(clone, response, []), []), [undefined, () => undefined]);
}

function followStream(stream: object): void {
  const opened = currentCause();
  listenFirst(stream, "message", () => enter((hasActionSent() && lastSent) || opened));
}
