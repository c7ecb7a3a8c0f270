// Takes a page's HTTP requests to its mocks and its gate.
import type { Mock } from "../../contract/browsing/writes.ts";
import { operationOf } from "../../protocols/index.ts";
import { unlessGone } from "../cdp/commands.ts";
import type { Connection } from "../cdp/session.ts";
import { inLowerCase } from "../page/answers.ts";
import { begin } from "../page/exchange.ts";
import type { Exchange, Journal } from "../page/journal.ts";
import type { Page } from "../page/page.ts";
import { bodyOf } from "../page/traffic.ts";
import type { Gate } from "./gate.ts";
import type { Paused } from "./pausing.ts";
import { answerWith, dropConnection, mockFor, spoil } from "./stand-ins.ts";

/** The page tells of a request by another road than the pause comes by. Of one sent as it unloads, it tells nothing. */
const REPORTED_WITHIN_MS = 300;

export async function decideRequest(
  paused: Paused,
  { connection, page, gate, mocks }: { connection: Connection; page: Page; gate?: Gate; mocks: Mock[] },
): Promise<unknown> {
  const { requestId, request, resourceType, frameId, redirectedRequestId } = paused;
  // Only a request whose reply is to be lost is paused a second time.
  if (paused.responseStatusCode ?? paused.responseErrorReason) return dropConnection(connection, paused);
  const send = async () => (await unlessGone(connection.send("Fetch.continueRequest", { requestId }))) !== undefined;
  const { method, url } = request;
  const body = bodyOf(request);
  const operation = operationOf({
    method,
    url,
    body,
    headers: inLowerCase(request.headers),
    isNavigation: resourceType === "Document",
  });
  const mock = mockFor(paused, mocks);
  if (mock && !operation.isRead) (await exchangeOf(paused, page.journal)).gate = "mocked";
  if (mock) return answerWith(connection, paused, mock);
  // A write that is redirected has been let through already.
  if (operation.isRead || redirectedRequestId || !gate || (gate.mode === "send" && !gate.hasBeenShut)) return send();

  const exchange = await exchangeOf(paused, page.journal);
  // Any other reason would put Chromium's error page in the place of a form.
  const errorReason = resourceType === "Document" ? "Aborted" : "BlockedByClient";
  return gate.decide({
    exchange,
    body: String(body ?? ""),
    send,
    async drop() {
      // A tab that was opened for this form would stay without a document.
      const isSpare = page.tabs.some(({ id, url }, index) => index > 0 && id === frameId && url === "about:blank");
      if (isSpare) page.forget(frameId);
      await unlessGone(connection.send("Fetch.failRequest", { requestId, errorReason }));
      if (isSpare) await unlessGone(connection.send("Target.closeTarget", { targetId: frameId }));
    },
    spoil: (fault) => spoil(connection, paused, fault),
  });
}

async function exchangeOf({ networkId, request, resourceType, frameId }: Paused, journal: Journal): Promise<Exchange> {
  for (
    const until = Date.now() + REPORTED_WITHIN_MS;
    networkId && Date.now() < until;
    await journal.news(REPORTED_WITHIN_MS)
  ) {
    const found = journal.inFlight.values().find((each) => each.networkId === networkId);
    if (found) return found;
  }
  const { method, url } = request;
  const type = resourceType === "Other" ? "Ping" : resourceType;
  // Nothing says which action caused it, nor will anything say how it ended.
  const exchange = begin(
    { step: journal.step, method, url: url.slice(0, 2000), type, frameId, startedAt: Date.now() },
    journal,
  );
  journal.inFlight.delete(exchange);
  return Object.assign(exchange, { isOfGatedAction: true });
}
