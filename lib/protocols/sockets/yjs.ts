// The sync protocol of Yjs, as y-websocket speaks it, and Hocuspocus, which puts the document's name first.
import { ACCEPTED, refused } from "../endings.ts";
import { bufferOf, sizedAt, textOf, varintAt } from "../values.ts";
import { CONTROL, type Message, type SocketDecoder, write } from "./decoder.ts";

const [SYNC, AWARENESS, AUTH, SYNC_REPLY, SYNC_STATUS] = [0, 1, 2, 4, 8];
const [STATE_VECTOR, MISSING_UPDATES, UPDATE] = [0, 1, 2];

const lastSized = (bytes: Uint8Array, start: number): Uint8Array | undefined => {
  const sized = sizedAt(bytes, start);
  return sized?.end === bytes.length ? sized.content : undefined;
};

function syncIn(bytes: Uint8Array): { step: number; content: Uint8Array } | undefined {
  const [type, step = UPDATE + 1] = bytes;
  const content = (type === SYNC || type === SYNC_REPLY) && step <= UPDATE ? lastSized(bytes, 2) : undefined;
  return content?.length ? { step, content } : undefined;
}

/** An update begins with two counts, its author and the author's clock. A server may encode the rest anew. */
function originOf(update: Uint8Array): Uint8Array {
  if (update[0] === 0) return update;
  const after = (start?: number) => (start === undefined ? undefined : varintAt(update, start)?.end);
  const start = after(after(0));
  return update.subarray(start, after(after(start)));
}

function messageOf(sent: Uint8Array, open: (received: Uint8Array) => Uint8Array | undefined): Message | undefined {
  const sync = syncIn(sent);
  // Awareness ends in a state as JSON.
  if (!sync)
    return sent[0] === AWARENESS && /(?:\}|null)$/.test(textOf(lastSized(sent, 1)?.subarray(-4) ?? ""))
      ? CONTROL
      : undefined;
  // On connecting, a client lists all deletions that it knows of, which is seldom news.
  if (sync.step === STATE_VECTOR || (sync.step === MISSING_UPDATES && sync.content[0] === 0)) return CONTROL;
  const origin = bufferOf(originOf(sync.content));
  return write("update", ({ bytes }) => {
    const received = bytes && open(bytes);
    if (!received) return undefined;
    const [type, status] = received;
    if (type === SYNC_STATUS && status === 0) return refused("The update was not applied");
    const echo = syncIn(received);
    return echo && echo.step !== STATE_VECTOR && origin.equals(originOf(echo.content)) ? ACCEPTED : undefined;
  });
}

export const yjs: SocketDecoder = {
  protocol: "yjs",
  messages({ bytes }) {
    if (!bytes) return undefined;
    const plain = messageOf(bytes, (received) => received);
    if (plain) return [plain];
    const name = sizedAt(bytes, 0);
    if (!name || !/^[^\p{Cc}\ufffd]+$/u.test(textOf(name.content))) return undefined;
    const [prefix, rest] = [bufferOf(bytes.subarray(0, name.end)), bytes.subarray(name.end)];
    if (rest[0] === AUTH && rest[1] === 0 && sizedAt(rest, 2)) return [CONTROL];
    const named = messageOf(rest, (received) =>
      prefix.equals(received.subarray(0, name.end)) ? received.subarray(name.end) : undefined,
    );
    return named && [named];
  },
};
