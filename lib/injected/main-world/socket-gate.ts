// DevTools cannot stop a socket's message. So where writes are under control, each waits here for Node's word. It runs in
// documents and in workers, and without an answer nothing is sent.
import { GATE_EVENT } from "../names.ts";
import { apply, listenFirst, wrap } from "./wrap.ts";

/** What Node answers: "on", or one of these after a message's number. */
export type Order = "send" | "drop" | "close" | "send and close";

export interface Asking {
  id: number;
  url: string;
  text?: string;
  /** In base64. A blob has neither. */
  bytes?: string;
}

const { close } = WebSocket.prototype;
const waiting = new Map<number, { socket: WebSocket; send(): unknown }>();
const closing = new WeakMap<WebSocket, () => unknown>();
let isOn = false;
let asked = 0;

const bytesOf = (data: unknown): Uint8Array<ArrayBuffer> | undefined => {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return data instanceof ArrayBuffer ? new Uint8Array(data).slice() : undefined;
};

/** Gives the function through which a message is sent. */
export function gateSockets() {
  listenFirst(globalThis, GATE_EVENT, (event) => {
    const [id, order] = JSON.parse((event as CustomEvent<string>).detail) as ["on"] | [number, Order];
    if (id === "on") turnOn();
    else follow(id, order);
  });
  return (
    socket: WebSocket,
    data: unknown,
    send: (data: unknown) => unknown,
    ask: (asking: Asking) => void,
  ): unknown => {
    if (!isOn || socket.readyState !== socket.OPEN) return send(data);
    // The page may reuse its buffer.
    const bytes = bytesOf(data);
    const text = bytes || data instanceof Blob ? undefined : String(data);
    waiting.set(++asked, { socket, send: () => send(bytes ?? text ?? data) });
    return ask({ id: asked, url: socket.url, text, bytes: bytes?.toBase64() });
  };
}

export function turnOn(): void {
  if (isOn) return;
  isOn = true;
  const isWaitedFor = (socket: unknown) => waiting.values().some((each) => each.socket === socket);
  wrap(WebSocket.prototype, "close", (call, _, socket) =>
    isWaitedFor(socket) ? void closing.set(socket as WebSocket, call) : call(),
  );
  // These roads cannot be watched, so they are closed.
  for (const name of ["WebSocketStream", "WebTransport"]) Reflect.deleteProperty(globalThis, name);
  wrap(Reflect.get(globalThis, "RTCDataChannel")?.prototype ?? {}, "send", () => undefined);
}

function follow(id: number, order: Order | undefined): void {
  const message = waiting.get(id);
  if (!message) return;
  const { socket, send } = message;
  waiting.delete(id);
  if (order?.startsWith("send")) send();
  if (order?.endsWith("close")) apply(close, socket, []);
  if (!waiting.values().some((each) => each.socket === socket)) closing.get(socket)?.();
}
