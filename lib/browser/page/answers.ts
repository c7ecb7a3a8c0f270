// Reads what a server answered, for the evidence. Many say under a 200 that they failed.

import { EVIDENCE_LIMITS } from "../../contract/evidence-limits.ts";
import { abridge } from "../../evidence/abridge.ts";
import { isWrite } from "../../evidence/requests.ts";
import type { Session } from "../cdp/session.ts";
import { end } from "./exchange.ts";
import type { Exchange, Journal } from "./journal.ts";

export const BUFFERS = {
  maxTotalBufferSize: 4 * EVIDENCE_LIMITS.writeAnswerBytes,
  maxResourceBufferSize: EVIDENCE_LIMITS.writeAnswerBytes,
};

export function readAnswer(session: Session, requestId: string, exchange: Exchange, journal: Journal): void {
  const { received = 0 } = exchange;
  if (journal.step < 0 || !mayReportFailure(exchange)) return;
  if (received > (isWrite(exchange) ? EVIDENCE_LIMITS.writeAnswerBytes : EVIDENCE_LIMITS.readAnswerBytes)) {
    exchange.answerUnread = true;
    return;
  }
  exchange.reading = true;
  session
    .send("Network.getResponseBody", { requestId })
    .then(
      ({ body, base64Encoded }) =>
        keepAnswer(exchange, base64Encoded ? String(Buffer.from(body, "base64")) : body, journal),
      // Chromium keeps no body that is empty.
      () => undefined,
    )
    .then(() => end(exchange, journal, { reading: false, endedAt: exchange.endedAt }));
}

function mayReportFailure(exchange: Exchange): boolean {
  const { type, mimeType = "" } = exchange;
  if (type === "Document") return isWrite(exchange) && mimeType.includes("json");
  // Many servers send JSON under their default type.
  const isText = /json|^text\/(?:html|plain)/.test(mimeType);
  const isFile = /^(?:image|audio|video|font)\/|pdf|zip/.test(mimeType);
  return /^(?:Fetch|XHR)$/.test(type) && (isWrite(exchange) ? !isFile : isText);
}

/** Reads have a budget of their own, so that they cannot crowd out the answer to a write. */
export function keepAnswer(exchange: Exchange, body: string, { answerChars }: Journal): void {
  const kind = isWrite(exchange) ? "writes" : "reads";
  const kept = abridge(body);
  if (answerChars[kind] + kept.length > EVIDENCE_LIMITS.answerChars) exchange.answerUnread = true;
  else if (kept) {
    answerChars[kind] += kept.length;
    exchange.answer = exchange.answer ? `${exchange.answer}\n${kept}` : kept;
  }
}
