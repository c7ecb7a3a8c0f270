// Runs in each worker of a page whose writes are under control.
import { gateSockets, turnOn } from "../main-world/socket-gate.ts";
import { wrap } from "../main-world/wrap.ts";
import { SOCKET_SEND } from "../names.ts";

const toNode: (message: string) => void = Reflect.get(globalThis, SOCKET_SEND);
const throughGate = gateSockets();

wrap(WebSocket.prototype, "send", (call, [data], socket) =>
  throughGate(
    socket as WebSocket,
    data,
    (copy) => call([copy]),
    (asks) => toNode(JSON.stringify({ asks })),
  ),
);
turnOn();
