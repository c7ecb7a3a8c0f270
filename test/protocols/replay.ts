import { readFileSync } from "node:fs";
import { endingOf, messagesIn, operationOf } from "../../lib/protocols/index.ts";

const frameOf = (kept) => (typeof kept === "string" ? kept : Buffer.from(kept.base64, "base64"));
const bytesOf = (kept) => Buffer.from(frameOf(kept));

export const captured = (file) =>
  JSON.parse(readFileSync(`${import.meta.dirname}/captured/${file}.json`, "utf8")).cases;

export const describeEnding = (ending) => [ending?.state ?? "unanswered", ending?.said].filter(Boolean).join(": ");
const lineOf = ({ name, isRead }, ending) => [isRead && "read", name, describeEnding(ending)].filter(Boolean).join(" ");

export function exchangeOf({ request, response }) {
  const redirectedTo =
    response.status < 400 && response.headers.location && new URL(response.headers.location, request.url).href;
  return [
    { ...request, body: bytesOf(request.body), isNavigation: false },
    { ...response, body: redirectedTo ? undefined : bytesOf(response.body), redirectedTo: redirectedTo || undefined },
  ];
}

/** What a socket sent and received, whether as frames or over polling. */
export const framesOf = (events) =>
  events.flatMap(({ url, sent, received, request, response }) => {
    if (!request) return [sent === undefined ? { received: frameOf(received) } : { url, sent: frameOf(sent) }];
    if (request.method === "GET") return [{ received: frameOf(response.body) }];
    return request.body ? [{ url: request.url, sent: frameOf(request.body) }] : [];
  });

/** One line for each message that is not control, with the last thing that was said of it. */
export function replayFrames(frames) {
  const open = [];
  for (const { url = "ws://app.test/", sent, received } of frames)
    if (sent !== undefined) open.push(...messagesIn(url, sent).map((message) => ({ message })));
    else for (const each of open) each.ending = each.message.endingIn(received) ?? each.ending;
  return open.filter(({ message }) => !message.isControl).map(({ message, ending }) => lineOf(message, ending));
}

/** One line for each request. A redirected one also tells what its last response says. */
export function replayRequests(events) {
  const exchanges = events.filter(({ request }) => request).map(exchangeOf);
  return exchanges.flatMap(([request, response], index) => {
    if (request.method === "GET" && exchanges[0][0].method !== "GET") return [];
    const line = lineOf(operationOf(request), endingOf(request, response));
    return response.redirectedTo ? `${line}, then ${describeEnding(endingOf(request, exchanges[index + 1][1]))}` : line;
  });
}
