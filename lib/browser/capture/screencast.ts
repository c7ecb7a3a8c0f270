// A tab has one screencast, so all who watch it share that one.
import { inBackground } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Page } from "../page/page.ts";
import type { Tab } from "../page/tab.ts";

/** Given each painted frame, as a PNG in base64. */
type Viewer = (data: string) => void;

export interface Screencast extends Disposable {
  /** Moves on to the page's current tab, if that is another by now. */
  follow(): void;
}

const audiences = new WeakMap<Tab, Set<Viewer>>();

export function watchScreencast(page: Page, viewer: Viewer): Screencast {
  let watched: Tab | undefined;
  function stop(): void {
    if (watched) leave(watched, viewer);
    watched = undefined;
  }
  function follow(): void {
    if (page.tab === watched) return;
    stop();
    watched = page.tab;
    join(watched, viewer);
  }
  follow();
  return { follow, [Symbol.dispose]: stop };
}

function join(tab: Tab, viewer: Viewer): void {
  const viewers = audienceOf(tab);
  // Starting again sends the newcomer the screen as it is.
  if (viewers.size > 0) inBackground(tab.session.send("Page.stopScreencast"));
  viewers.add(viewer);
  inBackground(tab.session.send("Page.startScreencast", { format: "png" }));
}

function leave(tab: Tab, viewer: Viewer): void {
  const viewers = audienceOf(tab);
  viewers.delete(viewer);
  if (viewers.size === 0) inBackground(tab.session.send("Page.stopScreencast"));
}

function audienceOf(tab: Tab): Set<Viewer> {
  const known = audiences.get(tab);
  if (known) return known;
  const viewers = new Set<Viewer>();
  audiences.set(tab, viewers);
  tab.session.on("Page.screencastFrame", ({ data, sessionId }: Protocol.Page.ScreencastFrameEvent) => {
    inBackground(tab.session.send("Page.screencastFrameAck", { sessionId }));
    for (const viewer of viewers) viewer(data);
  });
  return viewers;
}
