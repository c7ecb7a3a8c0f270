import type { EncodedImage } from "../../contract/work.ts";
import { inBackground, unlessGone } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import { isNavigating, type Tab } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { grabViewport, pngImage } from "./pixels.ts";

const MOST_KEPT = 40;

/** The frames that Chromium paints, in order. A still page paints none, so watching one costs nothing. */
export class PaintedFrames implements Disposable {
  readonly #visit: Visit;
  readonly #size: { width: number; height: number };
  readonly #queue: string[] = [];
  #last: string | undefined;
  #tab: Tab | undefined;

  constructor(visit: Visit, size: { width: number; height: number }) {
    this.#visit = visit;
    this.#size = size;
    this.#followCurrentTab();
  }

  /** The next frame that has not been taken, if there is one. */
  async take(): Promise<EncodedImage | undefined> {
    this.#followCurrentTab();
    const data = this.#queue.shift();
    if (data === undefined) return undefined;
    const frame = pngImage(Buffer.from(data, "base64"));
    if (frame.width === this.#size.width && frame.height === this.#size.height) return frame;
    // Under some emulations frames come at another size, and only tell that something was painted.
    this.#queue.length = 0;
    return isNavigating(this.#visit.page.tab) ? undefined : unlessGone(grabViewport(this.#visit));
  }

  readonly #receive = ({ data, sessionId }: Protocol.Page.ScreencastFrameEvent): void => {
    if (this.#tab) inBackground(this.#tab.session.send("Page.screencastFrameAck", { sessionId }));
    if (data === this.#last) return;
    this.#last = data;
    // The earliest frames hold a brief change, and the latest is the screen as it is.
    if (this.#queue.push(data) > MOST_KEPT) this.#queue.splice(MOST_KEPT / 2, 1);
    this.#visit.page.journal.wake();
  };

  #followCurrentTab(): void {
    const { tab } = this.#visit.page;
    if (tab === this.#tab) return;
    this[Symbol.dispose]();
    this.#tab = tab;
    tab.session.on("Page.screencastFrame", this.#receive);
    inBackground(tab.session.send("Page.startScreencast", { format: "png" }));
  }

  [Symbol.dispose](): void {
    this.#tab?.session.off("Page.screencastFrame", this.#receive);
    if (this.#tab) inBackground(this.#tab.session.send("Page.stopScreencast"));
    this.#tab = undefined;
  }
}
