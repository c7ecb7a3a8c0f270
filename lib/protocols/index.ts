// What a request is for, and what its answer says of it. Pure, and safe on any input.
import { failureByStatus, saidIn } from "./endings.ts";
import { type Decoder, parseRequest, parseResponse, type Sent } from "./http/decoder.ts";
import { graphql } from "./http/graphql.ts";
import { plainEnding, plainOperation } from "./http/plain.ts";
import { plainMessage } from "./sockets/plain.ts";
import type { Ending, Frame, HttpRequest, HttpResponse, Operation, SocketMessage } from "./types.ts";

const DECODERS: Decoder[] = [graphql];

function recognise(sent: Sent): Operation {
  for (const { protocol, operation } of DECODERS) {
    const found = operation?.(sent);
    if (found) return { protocol, ...found };
  }
  return plainOperation(sent);
}

export const operationOf = (request: HttpRequest): Operation => recognise(parseRequest(request));

export function endingOf(request: HttpRequest, response: HttpResponse): Ending {
  const [sent, answer] = [parseRequest(request), parseResponse(response)];
  const operation = recognise(sent);
  const ending =
    DECODERS.values()
      .map((decoder) => decoder.ending?.(sent, answer, operation))
      .find(Boolean) ?? plainEnding(sent, answer, operation);
  return ending.state === "handshake" ? ending : (failureByStatus(answer.status, saidIn(ending)) ?? ending);
}

export const messagesIn = (_url: string, sent: Frame): SocketMessage[] => [plainMessage(sent)];
