// Reads what a server answered, and has its protocol's decoder say what that means. Many say under a 200 that they failed.

import { hash } from "node:crypto";
import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { isWrite } from "../../evidence/requests.ts";
import { isFailure } from "../../protocols/endings.ts";
import { endingOf } from "../../protocols/index.ts";
import type { Headers, HttpRequest, HttpResponse } from "../../protocols/types.ts";
import type { Protocol, Session } from "../cdp/session.ts";
import { end } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";

export const BUFFERS = {
  maxTotalBufferSize: 4 * EVIDENCE_LIMITS.writeAnswerBytes,
  maxResourceBufferSize: EVIDENCE_LIMITS.writeAnswerBytes,
};

/** A request that is under way, with what its decoder needs. None of this reaches the evidence. */
export interface Open {
  exchange: Exchange;
  request: HttpRequest;
  response?: HttpResponse;
  /** The write that was redirected to it. */
  write?: Open;
}

const EMPTY = new Uint8Array();
/** A longer answer is a list or a page, and not the receipt for one record. */
const LONGEST_RECEIPT = 4096;

export const inLowerCase = (headers: Protocol.Network.Headers): Headers =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** The status and the headers decide until there is a body. That of a beacon is never read. */
export function noteResponse(open: Open, { status, headers }: Protocol.Network.Response, redirectedTo?: string): void {
  open.response = { status, headers: inLowerCase(headers), redirectedTo };
  const isEmpty = !redirectedTo && (open.exchange.type === "Ping" || open.response.headers["content-length"] === "0");
  decode(open, isEmpty ? EMPTY : undefined);
}

function decode({ exchange, request, response, write }: Open, body?: Uint8Array): void {
  if (!response || !/^(?:Fetch|XHR|Document|Ping)$/.test(exchange.type)) return;
  exchange.ending = endingOf(request, { ...response, body });
  if (body && body.length <= LONGEST_RECEIPT && isWrite(exchange)) exchange.answerHash = hash("sha1", body);
  // A script follows a redirect unawares, and where that leads may be the refusal. A page that is broken is none.
  const ofWrite = write && exchange.type !== "Document" && endingOf(write.request, { ...response, body });
  const isVerdict =
    ofWrite && (isFailure(ofWrite) || (ofWrite.state === "accepted" && "x-inertia" in response.headers));
  if (isVerdict && response.status < 400) write.exchange.ending = ofWrite;
}

/** An answer `isCutShort` if the page stopped reading it, or left. The browser may have all of it nonetheless. */
export function readAnswer(
  session: Session,
  requestId: string,
  open: Open,
  journal: Journal,
  isCutShort = false,
): void {
  const { exchange } = open;
  const { received = 0 } = exchange;
  if (journal.step < 0 || !mayReportFailure(open)) return;
  if (received > (isWrite(exchange) ? EVIDENCE_LIMITS.writeAnswerBytes : EVIDENCE_LIMITS.readAnswerBytes)) {
    exchange.answerUnread = true;
    return;
  }
  exchange.reading = true;
  session
    .send("Network.getResponseBody", { requestId })
    .then(
      ({ body, base64Encoded }) => Buffer.from(body, base64Encoded ? "base64" : "utf8"),
      // Chromium keeps no body that is empty.
      () => (received === 0 ? EMPTY : undefined),
    )
    .then((body) => {
      decode(open, isCutShort && body?.length === 0 ? undefined : body);
      end(exchange, journal, { reading: false, endedAt: exchange.endedAt });
    });
}

function mayReportFailure({ exchange }: Open): boolean {
  const { type, mimeType = "" } = exchange;
  if (type === "Document") return isWrite(exchange) && /json|^text\/plain/.test(mimeType);
  // Many servers send JSON under their default type.
  const isText = /json|^text\/(?:html|plain)/.test(mimeType);
  const isFile = /^(?:image|audio|video|font)\/|pdf|zip/.test(mimeType);
  return /^(?:Fetch|XHR)$/.test(type) && (isWrite(exchange) ? !isFile : isText);
}
