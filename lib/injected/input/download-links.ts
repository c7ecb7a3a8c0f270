// Tells Node when a link with `download` is followed, by a click or by a script.
import { DOWNLOAD_LINK } from "../names.ts";

export function followDownloadLinks(): void {
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest === null) return;
    const url = event.destination.url.slice(0, 2000);
    const tell = (calledOff: boolean) => Reflect.get(globalThis, DOWNLOAD_LINK)?.(JSON.stringify({ url, calledOff }));
    tell(false);
    // A router may cancel it, or make a move within the page of it.
    if (url.startsWith("http"))
      void scheduler.postTask(() => (event.defaultPrevented || location.href === event.destination.url) && tell(true));
  });
}
