import type { EncodedImage } from "../../contract/workers/work.ts";
import { unlessGone } from "../cdp/commands.ts";
import { isNavigating } from "../page/tab.ts";
import type { Visit } from "../page/visit.ts";
import { grabViewport, pngImage } from "./pixels.ts";
import { type Screencast, watchScreencast } from "./screencast.ts";

const MOST_KEPT = 40;

/** The frames that Chromium paints, in order. A still page paints none, so watching one costs nothing. */
export class PaintedFrames implements Disposable {
  readonly #visit: Visit;
  readonly #size: { width: number; height: number };
  readonly #queue: string[] = [];
  readonly #screencast: Screencast;
  #last: string | undefined;

  constructor(visit: Visit, size: { width: number; height: number }) {
    this.#visit = visit;
    this.#size = size;
    this.#screencast = watchScreencast(visit.page, (data) => this.#receive(data));
  }

  /** The next frame that has not been taken, if there is one. */
  async take(): Promise<EncodedImage | undefined> {
    this.#screencast.follow();
    const data = this.#queue.shift();
    if (data === undefined) return undefined;
    const frame = pngImage(Buffer.from(data, "base64"));
    if (frame.width === this.#size.width && frame.height === this.#size.height) return frame;
    // Under some emulations frames come at another size, and only tell that something was painted.
    this.#queue.length = 0;
    return isNavigating(this.#visit.page.tab) ? undefined : unlessGone(grabViewport(this.#visit));
  }

  #receive(data: string): void {
    if (data === this.#last) return;
    this.#last = data;
    // The earliest frames hold a brief change, and the latest is the screen as it is.
    if (this.#queue.push(data) > MOST_KEPT) this.#queue.splice(MOST_KEPT / 2, 1);
    this.#visit.page.journal.wake();
  }

  [Symbol.dispose](): void {
    this.#screencast[Symbol.dispose]();
  }
}
