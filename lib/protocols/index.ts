// What a request is for, and what its answer says of it. Pure, and safe on any input. See docs/protocols.md.
import { failureByStatus, saidIn } from "./endings.ts";
import { reactRouter, serverAction, svelteKit } from "./http/actions.ts";
import { batch, database } from "./http/batches.ts";
import { type Call, type Decoder, parseRequest, parseResponse, redirected, type Sent } from "./http/decoder.ts";
import { graphql } from "./http/graphql.ts";
import { endingOfInertiaConflict, htmx, inertia, livewire, turboStream } from "./http/pages.ts";
import { endingOfHttpRedirect, plainEnding, plainOperation, redirectInHeaders } from "./http/plain.ts";
import { polling } from "./http/polling.ts";
import { grpc, jsonRpc, trpc, xmlRpc } from "./http/rpc.ts";
import type { Ending, HttpRequest, HttpResponse, Operation } from "./types.ts";

export { messagesIn } from "./sockets/index.ts";

/** The first that knows a request, or an answer, reads it. */
const DECODERS: Decoder[] = [
  polling,
  serverAction,
  graphql,
  trpc,
  jsonRpc,
  xmlRpc,
  grpc,
  reactRouter,
  svelteKit,
  inertia,
  livewire,
  htmx,
  turboStream,
  batch,
  database,
];

function recognise(sent: Sent): Operation {
  for (const { protocol, operation } of DECODERS) {
    const found = operation?.(sent);
    if (found) return { protocol, ...found };
  }
  return plainOperation(sent);
}

export const operationOf = (request: HttpRequest): Operation => recognise(parseRequest(request));

/** For a write that was redirected, ask of the redirect. Where that is `unreadable`, ask of the last response. */
export function endingOf(request: HttpRequest, response: HttpResponse): Ending {
  const [sent, answer] = [parseRequest(request), parseResponse(response)];
  const operation = recognise(sent);
  const call: Call = {
    ...sent,
    ...operation,
    verb: operation.name?.split(".").at(-1) ?? sent.path.split("/").findLast(Boolean),
  };
  const { status, redirectedTo, headers } = answer;
  const location = redirectInHeaders(answer);
  if (location && status === 409 && (headers["x-inertia-location"] ?? headers["x-inertia-redirect"]))
    return endingOfInertiaConflict(call, location);
  if (location && status < 400) return redirected(call, location);
  if (redirectedTo && status < 400) return endingOfHttpRedirect(call, status, redirectedTo);
  const ending =
    DECODERS.values()
      .map((decoder) => decoder.ending?.(call, answer))
      .find(Boolean) ?? plainEnding(call, answer);
  if (ending.state === "handshake" || status < 400) return ending;
  return failureByStatus(status, saidIn(ending) ?? saidIn(plainEnding(call, answer))) ?? ending;
}
