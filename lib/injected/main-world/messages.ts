// Hands a cause on through workers and message channels.
import { type Cause, currentCause, enter, isAmbient } from "./cause.ts";
import { awaitBriefly, stopAwaiting } from "./timers.ts";
import { listenFirst, wrap, wrapConstructor } from "./wrap.ts";

/** A worker that has been started or asked something usually answers, or begins a request, within this. */
const WORKER_MS = 600;
/** A message that the page posts to itself arrives within this. */
const MESSAGE_MS = 30;

export function followMessages(): void {
  followWorkers();
  followChannels();
}

function followWorkers(): void {
  const askedBy = new WeakMap<object, Cause>();
  wrapConstructor(window, "Worker", (worker) => {
    const started = currentCause();
    awaitBriefly("worker", WORKER_MS);
    listenFirst(worker, "message", () => {
      stopAwaiting("worker");
      enter({ ...(askedBy.get(worker) ?? started), answered: true });
    });
  });
  wrap(Worker.prototype, "postMessage", (call, _, worker) => {
    const cause = currentCause();
    if (!isAmbient(cause)) askedBy.set(worker as Worker, cause);
    awaitBriefly("worker", WORKER_MS);
    return call();
  });
}

/** React renders in messages that it posts to itself, a slice at a time, and a clock's tick may come in between. */
function followChannels(): void {
  const postedBy = new WeakMap<object, Cause>();
  wrapConstructor(window, "MessageChannel", (channel) => {
    const { port1, port2 } = channel as MessageChannel;
    const follow = (from: MessagePort, to: MessagePort) =>
      listenFirst(to, "message", () => {
        stopAwaiting("message");
        const cause = postedBy.get(from);
        if (cause) enter(cause);
      });
    follow(port1, port2);
    follow(port2, port1);
  });
  wrap(MessagePort.prototype, "postMessage", (call, _, port) => {
    postedBy.set(port as MessagePort, currentCause());
    awaitBriefly("message", MESSAGE_MS);
    return call();
  });
}
