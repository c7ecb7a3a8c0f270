// Sockets that fall back on HTTP. The answer to such a POST says only that it arrived: the real one comes in a later poll.
import { UNREADABLE } from "../endings.ts";
import { messagesIn } from "../sockets/index.ts";
import { namesOf } from "../values.ts";
import type { Decoder, Sent } from "./decoder.ts";

function isPolling({ path, query, text }: Sent): boolean {
  const isSignalR = query.has("id") && (text.endsWith("\x1e") || path.endsWith("/_blazor"));
  return isSignalR || query.has("EIO") || /\/(?:xhr_send|longpoll)$/.test(path);
}

/** SignalR's negotiation, and the poll of SockJS. */
const opensOnly = ({ path, query }: Sent): boolean =>
  (path.endsWith("/negotiate") && query.has("negotiateVersion")) || /\/\d{3}\/\w{8}\/xhr(?:_streaming)?$/.test(path);

export const polling: Decoder = {
  protocol: "polling",
  operation(sent) {
    if (sent.method !== "POST") return undefined;
    if (opensOnly(sent)) return { isRead: true };
    if (!isPolling(sent)) return undefined;
    const frame = sent.path.endsWith("/_blazor") ? sent.bytes : sent.text;
    const writes = messagesIn(sent.url, frame ?? "").filter(({ isRead }) => !isRead);
    return { name: namesOf(writes.map(({ name }) => name)), isRead: writes.length === 0 && sent.text !== "" };
  },
  ending: ({ protocol }) => (protocol === "polling" ? UNREADABLE : undefined),
};
