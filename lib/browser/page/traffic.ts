// Records each request that a page or its workers make, and how it ended.
import { hash } from "node:crypto";
import { inBackground } from "../cdp/commands.ts";
import type { Connection, Session } from "../cdp/session.ts";
import { BUFFERS, readAnswer } from "./answers.ts";
import { begin, end } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";
import { followScripts, isAmbientStack } from "./page-events.ts";
import { followSockets } from "./sockets.ts";
import type { Tab } from "./tab.ts";
import { isTracker } from "./third-parties.ts";

const NAMES_EVENT = /"event(?:_?name|_?type)?"\s*:\s*"/i;
const GRAPHQL_QUERY = /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)/;
const READING_PATH = /^[^?]*\/_?(?:search|query|list|filter|count)\/?(?:\?|$)/;

export function followTraffic(tab: Tab, journal: Journal, connection: Connection): Promise<unknown>[] {
  const open = new Map<string, Exchange>();
  const watch = (session: Session) => {
    followRequests(session, open, tab, journal);
    followSockets(session, journal);
    return session.send("Network.enable", { ...BUFFERS, maxPostDataSize: 65_536 });
  };
  tab.followWorker = (worker) => {
    followScripts(worker, tab, journal);
    const noteActive = () => {
      journal.workerActiveAt = Date.now();
    };
    worker.on("Network.loadingFinished", noteActive);
    worker.on("Network.loadingFailed", noteActive);
    journal.startingWorkers++;
    const starting = [watch(worker), worker.send("Runtime.enable"), worker.send("Runtime.runIfWaitingForDebugger")];
    inBackground(
      Promise.all(starting).finally(() => {
        journal.startingWorkers--;
        noteActive();
      }),
    );
  };
  tab.session.on("Target.attachedToTarget", ({ sessionId }) => {
    const worker = connection.session(sessionId);
    if (worker) tab.followWorker?.(worker);
  });
  // Chromium says nothing of requests whose document has gone.
  const abandon = (belongs: (exchange: Exchange) => boolean) => {
    for (const [id, exchange] of open)
      if (belongs(exchange) && open.delete(id))
        end(exchange, journal, { cancelled: exchange.status === undefined || undefined });
  };
  tab.session.on("Page.frameNavigated", ({ frame }) =>
    abandon(({ loaderId, frameId }) => loaderId !== frame.loaderId && (!frame.parentId || frameId === frame.id)),
  );
  tab.session.on("Page.frameDetached", (detached) => abandon(({ frameId }) => frameId === detached.frameId));
  tab.onClosed = () => abandon(() => true);
  const workers = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: "worker" }] };
  return [watch(tab.session), tab.session.send("Target.setAutoAttach", workers)];
}

/** Keeps answers outside the page's process, so that one can still be read when the page has moved on. */
export const keepBodies = ({ session }: Tab): Promise<unknown> =>
  session.send("Network.configureDurableMessages", BUFFERS);

function followRequests(session: Session, open: Map<string, Exchange>, tab: Tab, journal: Journal): void {
  const take = (id: string) => {
    const exchange = open.get(id);
    open.delete(id);
    return exchange;
  };
  session.on(
    "Network.requestWillBeSent",
    ({ requestId, request, type = "Other", redirectResponse, initiator, frameId, loaderId }) => {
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
      open.set(requestId, exchange);
      begin(exchange, journal);
    },
  );
  session.on("Network.responseReceived", ({ requestId, response: { status, mimeType, headers } }) => {
    const grpcStatus = Number(Object.entries(headers).find(([name]) => /^grpc-status$/i.test(name))?.[1]) || undefined;
    const answer = { status, mimeType, grpcStatus, lastDataAt: Date.now() };
    Object.assign(open.get(requestId) ?? {}, answer);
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
