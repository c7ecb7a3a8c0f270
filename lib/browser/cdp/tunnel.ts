// A DevTools connection of our own inside one that Playwright or Puppeteer holds. Neither gives out the sessions of
// frames and workers before they run, and this way all that we switch on ends with one detach.
import { unlessGone } from "./commands.ts";
import { connectOver, type Transport } from "./puppeteer.ts";
import type { Link, Session } from "./session.ts";

/** `outer` speaks to the browser, and is detached with the link. */
export async function tunnelThrough(outer: Session & { detach(): Promise<void> }): Promise<Link> {
  const { targetId } = (await outer.send("Target.getTargetInfo")).targetInfo;
  const { sessionId } = await outer.send("Target.attachToTarget", { targetId, flatten: false });
  const transport: Transport = {
    send(message) {
      // The library refuses once its browser has gone, and then nothing that we asked will be answered.
      outer.send("Target.sendMessageToTarget", { sessionId, message }).catch(() => transport.onclose?.());
    },
    close() {},
  };
  outer.on("Target.receivedMessageFromTarget", ({ message }) => transport.onmessage?.(message));
  const connection = connectOver(transport);
  return {
    connection,
    async close() {
      connection.dispose();
      await unlessGone(outer.detach());
    },
  };
}
