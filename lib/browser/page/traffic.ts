// Records each request that a page or its workers make, and how it ended.
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { isWrite } from "../../evidence/requests.ts";
import { GATED_FRAME, SOCKET_SEND } from "../../injected/names.ts";
import { operationOf } from "../../protocols/index.ts";
import { inBackground } from "../cdp/commands.ts";
import type { Connection, Protocol, Session } from "../cdp/session.ts";
import { BUFFERS, inLowerCase, noteResponse, type Open, readAnswer } from "./answers.ts";
import { begin, end, hashOf, typingIn } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";
import { logRequest } from "./log/requests.ts";
import { followScripts, hasFrame, isAmbientStack } from "./page-events.ts";
import { pairRelays, type Relays } from "./relays.ts";
import { followSockets } from "./sockets.ts";
import type { Tab } from "./tab.ts";
import { isDevServerChannel, isTracker } from "./third-parties.ts";

const NAMES_EVENT = /"event(?:_?name|_?type)?"\s*:\s*"/i;

/** Takes in a cross-site frame that has a process of its own, and says what must be sent to it. */
type FollowFrame = (frame: Session) => Promise<unknown>[];

export function followTraffic(
  tab: Tab,
  journal: Journal,
  connection: Connection,
  followFrame: FollowFrame,
): Promise<unknown>[] {
  // A frame's first request begins in its parent's session and ends in its own.
  const open = new Map<string, Open>();
  const relays = pairRelays(journal);

  function watch(session: Session, isRelay = false): Promise<unknown> {
    followRequests(session, { open, relays }, tab, journal, isRelay);
    followSockets(session, journal, tab);
    return session.send("Network.enable", { ...BUFFERS, maxPostDataSize: EVIDENCE_LIMITS.requestBytes });
  }

  function followChildren(session: Session): Promise<unknown> {
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo: { type } }) => {
      const child = connection.session(sessionId);
      if (!child) return;
      if (type !== "iframe") return tab.followWorker?.(child, type);
      const commands = [...watchDocuments(child), ...followFrame(child)];
      inBackground(Promise.all([...commands, child.send("Runtime.runIfWaitingForDebugger")]));
    });
    const filter = ["worker", "iframe", "service_worker"].map((type) => ({ type }));
    return session.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
  }

  // Chromium says nothing of requests whose document has gone.
  const abandon = (belongs: (exchange: Exchange) => boolean) => {
    for (const [id, left] of open) {
      const { exchange } = left;
      if (!belongs(exchange) || !open.delete(id)) continue;
      if (exchange.status !== undefined && isWrite(exchange)) readAnswer(tab.session, id, left, journal, true);
      end(exchange, journal, { cancelled: exchange.status === undefined || undefined });
    }
  };
  function watchDocuments(session: Session): Promise<unknown>[] {
    session.on("Page.frameNavigated", ({ frame }) =>
      abandon(({ loaderId, frameId }) => loaderId !== frame.loaderId && (!frame.parentId || frameId === frame.id)),
    );
    session.on("Page.frameDetached", ({ frameId: id, reason }) => {
      if (reason !== "swap") abandon(({ frameId }) => frameId === id);
    });
    return [watch(session), followChildren(session), session.send("Runtime.addBinding", { name: SOCKET_SEND })];
  }

  tab.followWorker = (worker, type) => {
    const isRelay = type === "service_worker";
    followScripts(worker, tab, journal);
    const noteActive = () => {
      journal.workerActiveAt = Date.now();
    };
    worker.on("Network.loadingFinished", noteActive);
    worker.on("Network.loadingFailed", noteActive);
    // A service worker that has stopped answers only when it next starts.
    const count = isRelay ? 0 : 1;
    journal.startingWorkers += count;
    const starting = [
      watch(worker, isRelay),
      followChildren(worker),
      worker.send("Runtime.enable"),
      worker.send("Runtime.runIfWaitingForDebugger"),
    ];
    inBackground(
      Promise.all(starting).finally(() => {
        journal.startingWorkers -= count;
        noteActive();
      }),
    );
  };
  tab.onClosed = () => abandon(() => true);
  return watchDocuments(tab.session);
}

/** Keeps answers outside the page's process, so that one can still be read when the page has moved on. */
export const keepBodies = ({ session }: Tab): Promise<unknown> =>
  session.send("Network.configureDurableMessages", BUFFERS).catch((error: Error) => {
    // Somebody else's Chrome may be older than this command.
    if (!error.message.includes("wasn't found")) throw error;
  });

/** A relay is a service worker. Only its writes count. */
function followRequests(
  session: Session,
  { open, relays }: { open: Map<string, Open>; relays: Relays },
  tab: Tab,
  journal: Journal,
  isRelay: boolean,
): void {
  const take = (id: string) => {
    const taken = open.get(id);
    open.delete(id);
    return taken;
  };
  session.on("Network.requestWillBeSent", (event) => {
    const { requestId, request, type = "Other", redirectResponse, initiator, frameId, loaderId, timestamp } = event;
    if (!request.url.startsWith("http") || type === "Preflight" || isDevServerChannel(request.url)) return;
    const { method } = request;
    const url = request.url.slice(0, 2000);
    const hop = take(requestId);
    if (hop && redirectResponse) noteResponse(hop, redirectResponse, url);
    if (hop) end(hop.exchange, journal, { status: redirectResponse?.status, redirectedTo: url });
    if (isRelay && !isWrite({ method })) return;
    const body = bodyOf(request);
    const text = String(body ?? "");
    const sent = { method, url, headers: inLowerCase(request.headers), body, isNavigation: type === "Document" };
    const operation = operationOf(sent);
    const recorded = {
      step: journal.step,
      method,
      url,
      type,
      operation: operation.name?.slice(0, 200),
      // A body that is a file is not known. One that is put in the same place again is taken for the same.
      bodyHash: request.hasPostData ? hashOf(body || method === "PUT" ? text : requestId) : undefined,
      isIdempotent: Object.keys(sent.headers).some((name) => name.includes("idempotency")) || undefined,
      carries: typingIn(`${request.url} ${text}`, journal),
      namesEvent: NAMES_EVENT.test(text) || undefined,
      onlyReads: (operation.isRead && isWrite({ method })) || undefined,
      ambient: hop?.exchange.ambient ?? (isAmbientStack(initiator.stack) || undefined),
      tracker: isTracker(request.url, tab.url) || undefined,
      topLevel: (type === "Document" && frameId === tab.id) || undefined,
      startedAt: Date.now(),
      networkId: requestId,
      isOfGatedAction: hasFrame(GATED_FRAME, initiator.stack),
      frameId,
      loaderId,
    };
    const exchange = begin(recorded, journal);
    const write = isWrite(exchange) ? undefined : hop && isWrite(hop.exchange) ? hop : hop?.write;
    const opened = { exchange, request: sent, write };
    open.set(requestId, opened);
    logRequest(journal, { open: opened, session, requestId });
    relays.note(exchange, timestamp, isRelay);
  });
  session.on("Network.responseReceived", ({ requestId, response }) => {
    const found = open.get(requestId);
    if (!found) return;
    const { status, mimeType, serviceWorkerResponseSource: source = "network" } = response;
    const answeredLocally = source !== "network" || undefined;
    Object.assign(found.exchange, { status, mimeType, answeredLocally, lastDataAt: Date.now() });
    noteResponse(found, response);
    journal.wake();
  });
  session.on("Network.dataReceived", ({ requestId, dataLength }) => {
    const exchange = open.get(requestId)?.exchange;
    if (exchange) Object.assign(exchange, { lastDataAt: Date.now(), received: (exchange.received ?? 0) + dataLength });
  });
  session.on("Network.loadingFinished", ({ requestId }) => {
    const found = take(requestId);
    if (!found) return;
    readAnswer(session, requestId, found, journal);
    end(found.exchange, journal, {});
  });
  session.on("Network.loadingFailed", ({ requestId, errorText, canceled, corsErrorStatus, blockedReason }) => {
    const found = take(requestId);
    if (!found) return;
    const { exchange } = found;
    const isLastPage = exchange.topLevel && ![...open.values()].some((other) => other.exchange.topLevel);
    if (canceled && isLastPage) tab.navigatingUntil = 0;
    // An answer without a body, or one that the page stops reading, is reported as cancelled.
    if (canceled && exchange.status !== undefined && (exchange.received || isWrite(exchange)))
      readAnswer(session, requestId, found, journal, true);
    if (canceled) return end(exchange, journal, { cancelled: exchange.status === undefined || undefined });
    const policy = blockedReason === "csp" ? "the page's content security policy" : corsErrorStatus && "CORS";
    end(exchange, journal, { networkError: policy ? `refused by ${policy}` : errorText });
  });
}

/** Without its files, which Chromium does not hand out. */
export function bodyOf({ postDataEntries }: Protocol.Network.Request): Buffer | undefined {
  const parts = postDataEntries?.flatMap(({ bytes }) => (bytes ? Buffer.from(bytes, "base64") : [])) ?? [];
  return parts.length > 0 ? Buffer.concat(parts) : undefined;
}
