// How each library gives out DevTools sessions. Only their shapes are named, so neither library is imported.
import { ApiError } from "../contract/errors.ts";

export interface Driver {
  page: object;
  pageSession(): Promise<unknown>;
  browserSession(): Promise<unknown>;
}

export interface PlaywrightPage {
  context(): {
    newCDPSession(page: never): Promise<unknown>;
    browser(): { browserType(): { name(): string }; newBrowserCDPSession(): Promise<unknown> } | null;
  };
}

export interface PuppeteerPage {
  createCDPSession(): Promise<unknown>;
  browser(): { version(): Promise<string>; target(): { createCDPSession(): Promise<unknown> } };
}

const refusal = (message: string) => new ApiError("invalid_request", message);

const needsChromium = (name: string) =>
  refusal(`Afterimage needs Chromium, Chrome or Edge, whose DevTools protocol it listens to. This page is in ${name}.`);

export function playwrightDriver(page: PlaywrightPage): Driver {
  if (typeof page?.context !== "function")
    throw refusal('page: must be a Playwright Page. For one of Puppeteer\'s, import "afterimage/puppeteer".');
  const browser = page.context().browser();
  if (!browser) throw refusal("Playwright gives no browser for this page's context. Update it, or connect over CDP.");
  if (browser.browserType().name() !== "chromium") throw needsChromium(browser.browserType().name());
  return {
    page,
    pageSession: () => page.context().newCDPSession(page as never),
    browserSession: () => browser.newBrowserCDPSession(),
  };
}

export function puppeteerDriver(page: PuppeteerPage): Driver {
  if (typeof page?.createCDPSession !== "function")
    throw refusal('page: must be a Puppeteer Page. For one of Playwright\'s, import "afterimage/playwright".');
  return {
    page,
    async pageSession() {
      const version = await page.browser().version();
      if (/firefox/i.test(version)) throw needsChromium(version);
      return page.createCDPSession();
    },
    browserSession: () => page.browser().target().createCDPSession(),
  };
}
