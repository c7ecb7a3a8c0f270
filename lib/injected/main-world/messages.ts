// Hands a cause on through workers, message channels and storage.
import { type Cause, currentCause, enter, isAmbient } from "./cause.ts";
import { awaitBriefly, stopAwaiting } from "./timers.ts";
import { listenFirst, wrap, wrapConstructor } from "./wrap.ts";

/** A worker that has been started or asked something usually answers, or begins a request, within this. */
const WORKER_MS = 600;
const STORE_MS = 1500;

export function followMessages(): void {
  followWorkers();
  followChannels();
  followStores();
}

function followWorkers(): void {
  const askedBy = new WeakMap<object, Cause>();
  wrapConstructor(window, "Worker", (worker) => {
    const started = currentCause();
    awaitBriefly("worker", WORKER_MS);
    listenFirst(worker, "message", () => {
      stopAwaiting("worker");
      enter(askedBy.get(worker) ?? started);
    });
  });
  wrap(Worker.prototype, "postMessage", (call, _, worker) => {
    const cause = currentCause();
    if (!isAmbient(cause)) askedBy.set(worker as Worker, cause);
    awaitBriefly("worker", WORKER_MS);
    return call();
  });
}

/** React renders in a message that it posts to itself, and a clock's tick may come in between. */
function followChannels(): void {
  const postedBy = new WeakMap<object, Cause>();
  wrapConstructor(window, "MessageChannel", (channel) => {
    const { port1, port2 } = channel as MessageChannel;
    const follow = (from: MessagePort, to: MessagePort) =>
      listenFirst(to, "message", () => {
        const cause = postedBy.get(from);
        if (cause) enter(cause);
      });
    follow(port1, port2);
    follow(port2, port1);
  });
  wrap(MessagePort.prototype, "postMessage", (call, _, port) => {
    postedBy.set(port as MessagePort, currentCause());
    return call();
  });
}

function followStores(): void {
  // Libraries swallow a full local storage, and the page goes on to show what it has not kept.
  const log = console.error;
  wrap(Storage.prototype, "setItem", (call) => {
    try {
      return call();
    } catch (error) {
      log(error);
      throw error;
    }
  });
  wrap(IDBFactory.prototype, "open", (call) => followStoreWork(call(), "opening", ["success", "error"]));
  wrap(IDBDatabase.prototype, "transaction", (call) => followStoreWork(call(), "transaction", ["complete", "abort"]));
}

function followStoreWork(work: unknown, name: string, endings: string[]): unknown {
  const cause = currentCause();
  awaitBriefly(name, STORE_MS);
  for (const type of ["upgradeneeded", "success", "error", "complete", "abort"])
    listenFirst(work, type, () => enter(cause));
  for (const type of endings) listenFirst(work, type, () => stopAwaiting(name));
  return work;
}
