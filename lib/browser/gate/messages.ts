// Takes the messages that a page or a worker wants to send on a socket to its gate.
import { z } from "zod";
import type { Order } from "../../injected/main-world/socket-gate.ts";
import { GATE_EVENT, SOCKET_SEND } from "../../injected/names.ts";
import { messagesIn } from "../../protocols/index.ts";
import { jsonIn } from "../../protocols/values.ts";
import { inBackground, unlessGone } from "../cdp/commands.ts";
import type { Session } from "../cdp/session.ts";
import { end } from "../page/exchange.ts";
import type { Journal } from "../page/journal.ts";
import { recordMessages } from "../page/sockets.ts";
import type { Gate } from "./gate.ts";

const question = z.object({
  ambient: z.boolean().default(false),
  gated: z.boolean().optional(),
  asks: z.object({ id: z.number(), url: z.string(), text: z.string().optional(), bytes: z.string().optional() }),
});

export const tellGate = (detail: unknown[]): string =>
  `self.dispatchEvent(new CustomEvent("${GATE_EVENT}", { detail: ${JSON.stringify(JSON.stringify(detail))} }))`;

/** Without a gate, everything is sent. */
export function decideMessages(session: Session, journal: Journal, gateOf: () => Gate | undefined): void {
  session.on("Runtime.bindingCalled", ({ name, payload, executionContextId: contextId }) => {
    const asked = name === SOCKET_SEND ? question.safeParse(jsonIn(payload)).data : undefined;
    if (!asked) return;
    const { id, url, text, bytes = "/w==" } = asked.asks;
    const order = async (what: Order) =>
      (await unlessGone(session.send("Runtime.evaluate", { expression: tellGate([id, what]), contextId }))) !==
      undefined;
    const frame = text ?? Buffer.from(bytes, "base64");
    const gate = gateOf();
    const isWrite = messagesIn(url, frame).some(({ isControl, isRead }) => !isControl && !isRead);
    if (!gate || !isWrite || (gate.mode === "send" && !asked.gated)) return inBackground(order("send"));

    const all = recordMessages(url, frame, asked.ambient, journal).map(({ exchange }) => exchange);
    const exchange = all.find(({ onlyReads }) => !onlyReads) ?? (all[0] as (typeof all)[number]);
    exchange.isOfGatedAction = asked.gated;
    // DevTools tells of a frame when it is sent, and the messages are recorded again then.
    const unrecord = (some: typeof all) => {
      journal.requests = journal.requests.filter((each) => !some.includes(each));
      for (const each of some) journal.inFlight.delete(each);
    };
    unrecord(all.filter((each) => each !== exchange));
    async function send(what: Order): Promise<boolean> {
      const isSent = await order(what);
      if (isSent) unrecord([exchange]);
      return isSent;
    }
    const body =
      text ??
      `[${frame.length} bytes] ${String(frame)
        .replace(/[^\p{L}\p{N}\p{P} ]+/gu, " ")
        .trim()}`;
    const deciding = gate.decide({
      exchange,
      body,
      send: () => send("send"),
      drop: () => order("drop"),
      async spoil(fault) {
        if (fault === "lose-reply") return send("send and close");
        if (fault === "hang") return order("drop");
        // A socket has no statuses.
        end(exchange, journal, { networkError: "the socket closed first" });
        return order("close");
      },
    });
    inBackground(deciding);
  });
}
