// Records each request that a page or its workers make, and how it ended.
import { hash } from "node:crypto";
import { isWrite } from "../../evidence/requests.ts";
import { inBackground } from "../cdp/commands.ts";
import type { Connection, Session } from "../cdp/session.ts";
import { BUFFERS, readAnswer } from "./answers.ts";
import { begin, end } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";
import { followScripts, isAmbientStack } from "./page-events.ts";
import { pairRelays, type Relays } from "./relays.ts";
import { followSockets } from "./sockets.ts";
import type { Tab } from "./tab.ts";
import { isTracker } from "./third-parties.ts";

const NAMES_EVENT = /"event(?:_?name|_?type)?"\s*:\s*"/i;
const GRAPHQL_QUERY = /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)/;
const READING_PATH = /^[^?]*\/_?(?:search|query|list|filter|count)\/?(?:\?|$)/;

/** Takes in a cross-site frame that has a process of its own, and says what must be sent to it. */
type FollowFrame = (frame: Session) => Promise<unknown>[];

export function followTraffic(
  tab: Tab,
  journal: Journal,
  connection: Connection,
  followFrame: FollowFrame,
): Promise<unknown>[] {
  // A frame's first request begins in its parent's session and ends in its own.
  const open = new Map<string, Exchange>();
  const relays = !tab.owner.mayEmulate ? pairRelays(journal) : undefined;
  const types = !tab.owner.mayEmulate ? ["worker", "iframe", "service_worker"] : ["worker", "iframe"];

  function watch(session: Session, isRelay = false): Promise<unknown> {
    followRequests(session, { open, relays }, tab, journal, isRelay);
    followSockets(session, journal, tab);
    return session.send("Network.enable", { ...BUFFERS, maxPostDataSize: 65_536 });
  }

  function followChildren(session: Session): Promise<unknown> {
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo: { type } }) => {
      const child = connection.session(sessionId);
      if (!child) return;
      if (type !== "iframe") return tab.followWorker?.(child, type);
      const commands = [...watchDocuments(child), ...followFrame(child)];
      inBackground(Promise.all([...commands, child.send("Runtime.runIfWaitingForDebugger")]));
    });
    const filter = types.map((type) => ({ type }));
    return session.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
  }

  // Chromium says nothing of requests whose document has gone.
  const abandon = (belongs: (exchange: Exchange) => boolean) => {
    for (const [id, exchange] of open)
      if (belongs(exchange) && open.delete(id))
        end(exchange, journal, { cancelled: exchange.status === undefined || undefined });
  };
  function watchDocuments(session: Session): Promise<unknown>[] {
    session.on("Page.frameNavigated", ({ frame }) =>
      abandon(({ loaderId, frameId }) => loaderId !== frame.loaderId && (!frame.parentId || frameId === frame.id)),
    );
    session.on("Page.frameDetached", ({ frameId: id, reason }) => {
      if (reason !== "swap") abandon(({ frameId }) => frameId === id);
    });
    return [watch(session), followChildren(session)];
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
      !tab.owner.mayEmulate && followChildren(worker),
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
  { open, relays }: { open: Map<string, Exchange>; relays?: Relays },
  tab: Tab,
  journal: Journal,
  isRelay: boolean,
): void {
  const take = (id: string) => {
    const exchange = open.get(id);
    open.delete(id);
    return exchange;
  };
  session.on(
    "Network.requestWillBeSent",
    ({ requestId, request, type = "Other", redirectResponse, initiator, frameId, loaderId, timestamp }) => {
      if (!request.url.startsWith("http") || type === "Preflight") return;
      const url = request.url.slice(0, 2000);
      const hop = take(requestId);
      if (hop) end(hop, journal, { status: redirectResponse?.status, redirectedTo: url });
      const body = request.postData?.replace(/-+WebKitFormBoundary\w+/g, "");
      const exchange: Exchange = {
        step: journal.step,
        method: request.method,
        url,
        type,
        bodyHash: request.hasPostData ? hash("sha1", body ?? requestId) : undefined,
        carries: inputsIn(`${request.url} ${body ?? ""}`, journal),
        namesEvent: NAMES_EVENT.test(body ?? "") || undefined,
        onlyReads: GRAPHQL_QUERY.test(body ?? "") || READING_PATH.test(url) || undefined,
        ambient: hop?.ambient ?? (isAmbientStack(initiator.stack) || undefined),
        tracker: isTracker(request.url, tab.url) || undefined,
        topLevel: (type === "Document" && frameId === tab.id) || undefined,
        startedAt: Date.now(),
        frameId,
        loaderId,
      };
      if (isRelay && !isWrite(exchange)) return;
      open.set(requestId, exchange);
      begin(exchange, journal);
      relays?.note(exchange, timestamp, isRelay);
    },
  );
  session.on("Network.responseReceived", ({ requestId, response: { status, mimeType, headers } }) => {
    const grpcStatus = Number(Object.entries(headers).find(([name]) => /^grpc-status$/i.test(name))?.[1]) || undefined;
    const answer = { status, mimeType, grpcStatus, lastDataAt: Date.now() };
    const exchange = open.get(requestId);
    Object.assign(exchange ?? {}, answer);
    if (exchange) relays?.answered(exchange);
    journal.wake();
  });
  session.on("Network.dataReceived", ({ requestId, dataLength }) => {
    const exchange = open.get(requestId);
    if (exchange) Object.assign(exchange, { lastDataAt: Date.now(), received: (exchange.received ?? 0) + dataLength });
  });
  session.on("Network.loadingFinished", ({ requestId }) => {
    const exchange = take(requestId);
    if (!exchange) return;
    readAnswer(session, requestId, exchange, journal);
    end(exchange, journal, {});
  });
  session.on("Network.loadingFailed", ({ requestId, errorText, canceled, corsErrorStatus, blockedReason }) => {
    const exchange = take(requestId);
    if (!exchange) return;
    if (exchange.topLevel && canceled && ![...open.values()].some(({ topLevel }) => topLevel)) tab.navigatingUntil = 0;
    // An answer without a body, or one that the page stops reading, is reported as cancelled.
    if (canceled) return end(exchange, journal, { cancelled: exchange.status === undefined || undefined });
    const policy = blockedReason === "csp" ? "the page's content security policy" : corsErrorStatus && "CORS";
    end(exchange, journal, { networkError: policy ? `refused by ${policy}` : errorText });
  });
}

function inputsIn(sent: string, { inputs }: Journal): number[] | undefined {
  const forms = (typed: string) => [
    typed,
    JSON.stringify(typed).slice(1, -1),
    encodeURIComponent(typed.toWellFormed()),
    String(new URLSearchParams({ _: typed })).slice(2),
  ];
  const carried = inputs.filter(
    ({ typed }) => typed !== undefined && typed.length >= 3 && forms(typed).some((form) => sent.includes(form)),
  );
  return carried.length > 0 ? carried.map(({ step }) => step) : undefined;
}
