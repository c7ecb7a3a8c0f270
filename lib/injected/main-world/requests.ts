import { onLeaving } from "../leaving.ts";
import { SOCKET_SEND } from "../names.ts";
import { type Cause, currentCause, enter, isAmbient, isGated, lastInputAt, now, runUnder } from "./cause.ts";
import { type Asking, gateSockets } from "./socket-gate.ts";
import { apply, listenFirst, wrap, wrapConstructor } from "./wrap.ts";

const andThen = Promise.prototype.then;
const { clone, arrayBuffer } = Response.prototype;
const { stringify } = JSON;
const SAFE_METHOD = /^(?:GET|HEAD|OPTIONS)$/i;
const LONGEST_MESSAGE = 2000;

let binding: ((message: string) => void) | undefined;

/** Takes it out of the page's sight. In a document that was there before us, it comes after this script. */
function takeBinding(): typeof binding {
  binding ??= Reflect.get(globalThis, SOCKET_SEND);
  Reflect.deleteProperty(globalThis, SOCKET_SEND);
  return binding;
}
takeBinding();
onLeaving(takeBinding);

/** The cause of the last thing sent that was not ambient: a stream's next message may be its answer. */
let lastSent: Cause | undefined;
let sentAt = -1;
let writeAnsweredAt = -1;

export const lastSentAt = (): number => sentAt;

/** Whether the code that is running can know what the server answered. Until then, what it draws is optimistic. */
export function knowsAnswer(): boolean {
  const { answered, unknown } = currentCause();
  return !!(answered || unknown) || writeAnsweredAt > lastInputAt();
}

export function followRequests(): void {
  wrap(window, "fetch", (call, [input, init]) => {
    const method = (init as RequestInit | undefined)?.method ?? (input as Request | undefined)?.method ?? "GET";
    const cause = causeOfAnswer();
    return resumeUnder(cause, send(call), (response) => {
      noteAnswer(cause, method);
      drain(response, method);
    });
  });
  for (const read of ["json", "text"] as const)
    wrap(Response.prototype, read, (call) => resumeUnder(currentCause(), call()));
  const methods = new WeakMap<object, unknown>();
  wrap(XMLHttpRequest.prototype, "open", (call, [method], request) => {
    methods.set(request as object, method);
    return call();
  });
  wrap(XMLHttpRequest.prototype, "send", (call, _, request) => {
    const cause = causeOfAnswer();
    for (const type of ["readystatechange", "load", "error"])
      listenFirst(request, type, () => {
        enter(cause);
        noteAnswer(cause, methods.get(request as object));
      });
    return send(call);
  });
  wrap(Navigator.prototype, "sendBeacon", send);
  const throughGate = gateSockets();
  wrap(WebSocket.prototype, "send", (call, [data], self) => {
    const [socket, cause] = [self as WebSocket, currentCause()];
    const ambient = isAmbient(cause);
    const sendNow = (copy: unknown) => {
      announce(socket, copy, ambient);
      return call([copy]);
    };
    const ask = (asks: Asking) => takeBinding()?.(stringify({ ambient, gated: isGated(cause), asks }));
    return send(() => throughGate(socket, data, sendNow, ask));
  });
  wrapConstructor(window, "WebSocket", followStream);
  wrapConstructor(window, "EventSource", followStream);
}

/** What a server answers is its own word, and no longer an echo of the typing. */
const causeOfAnswer = (): Cause => ({ ...currentCause(), typing: false });

function noteAnswer(cause: Cause, method: unknown): void {
  if (!isAmbient(cause) && !SAFE_METHOD.test(String(method))) writeAnsweredAt = now();
}

function send(call: () => unknown): unknown {
  const cause = currentCause();
  if (cause.loop) cause.loop.did = "request";
  if (!isAmbient(cause)) lastSent = causeOfAnswer();
  sentAt = now();
  return runUnder(cause, call);
}

/** DevTools gives no stack for a socket's message, and says nothing of one that a closed socket throws away. */
function announce({ readyState, url, CONNECTING, OPEN }: WebSocket, data: unknown, ambient: boolean): void {
  if (readyState === CONNECTING || (readyState === OPEN && !ambient)) return;
  const text = typeof data === "string" ? data.slice(0, LONGEST_MESSAGE) : undefined;
  takeBinding()?.(stringify({ ambient, lost: readyState === OPEN ? undefined : { url, text } }));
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

/** Many a server answers in JSON, and calls it text. */
const DATA = /[/+](?:json|xml)\b|^text\/(?:plain|html)|^$/;
const FILE_OR_STREAM = /^(?:image|audio|video|font|multipart)\/|pdf|zip|octet-stream|event-stream|ndjson/;

/** Chromium neither finishes nor keeps a body that the page never reads, and it may say that the request failed. */
function drain(response: Response, method: string): void {
  const type = response.headers.get("content-type") ?? "";
  if (SAFE_METHOD.test(method) ? !DATA.test(type) : FILE_OR_STREAM.test(type)) return;
  // A body that breaks off is reported through the protocol, and to the page on its own copy.
  apply(andThen, apply(arrayBuffer, apply(clone, response, []), []), [undefined, () => undefined]);
}

function followStream(stream: object): void {
  const opened = currentCause();
  listenFirst(stream, "message", () =>
    enter(lastSent && !isAmbient(lastSent) ? { ...lastSent, answered: true } : opened),
  );
}
