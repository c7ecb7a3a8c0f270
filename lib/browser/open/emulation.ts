import { DEVICES } from "../../contract/browsing/devices.ts";
import type { PageOptions } from "../../contract/browsing/page-options.ts";
import type { SavedState } from "../../contract/resources/saved-state.ts";
import type { Connection } from "../cdp/session.ts";
import { DEFAULT_SCREEN, type Screen, sizeScreen } from "../page/screen.ts";
import type { ContextVisit } from "../pool/context.ts";

export function screenOf(page: PageOptions, saved: SavedState["screen"]): Screen {
  const options = { ...(page.viewportDevice ? {} : saved), ...page };
  const device = DEVICES.find(({ id }) => id === options.viewportDevice);
  const width = options.width ?? device?.width ?? DEFAULT_SCREEN.width;
  const height = options.height ?? device?.height ?? DEFAULT_SCREEN.height;
  const mobile = options.viewportMobile ?? device?.mobile ?? false;
  return {
    ...(options.viewportLandscape && height > width ? { width: height, height: width } : { width, height }),
    scale: options.deviceScaleFactor ?? device?.deviceScaleFactor ?? 1,
    mobile,
    touch: options.viewportHasTouch ?? (mobile && device !== undefined),
    device,
  };
}

export async function emulate({ context, page, options }: ContextVisit): Promise<void> {
  const { connection, id: browserContextId } = context;
  const { screen } = page;
  const { darkMode, reducedMotion, mediaType, timeZone, locale, geolocation, bypassCSP, ignoreHTTPSErrors } = options;
  const userAgent = await userAgentOf(connection, options, screen);
  const features = [
    { name: "prefers-color-scheme", value: darkMode ? "dark" : "light" },
    { name: "prefers-reduced-motion", value: reducedMotion ? "reduce" : "no-preference" },
  ];
  if (geolocation)
    await connection.send("Browser.grantPermissions", { permissions: ["geolocation"], browserContextId });
  await page.setUpTabs("emulation", (tab) => {
    const { session } = tab;
    const commands = [
      ...sizeScreen(tab, screen),
      (darkMode ?? reducedMotion ?? mediaType) !== undefined &&
        session.send("Emulation.setEmulatedMedia", { media: mediaType, features }),
      // Both hold for a whole process, and Chromium refuses them from a second tab that shares it.
      timeZone && session.send("Emulation.setTimezoneOverride", { timezoneId: timeZone }).catch(unlessInEffect),
      locale && session.send("Emulation.setLocaleOverride", { locale }).catch(unlessInEffect),
      userAgent !== undefined && session.send("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: locale }),
      geolocation && session.send("Emulation.setGeolocationOverride", { accuracy: 10, ...geolocation }),
      bypassCSP !== undefined && session.send("Page.setBypassCSP", { enabled: bypassCSP }),
      ignoreHTTPSErrors !== undefined &&
        session.send("Security.setIgnoreCertificateErrors", { ignore: ignoreHTTPSErrors }),
    ];
    return commands.filter((command) => command instanceof Promise);
  });
}

function unlessInEffect(error: Error): void {
  if (!error.message.includes("already in effect")) throw error;
}

/** Undefined where the browser's own will do. Chromium takes a language only together with a user agent. */
async function userAgentOf(
  connection: Connection,
  { userAgent, locale }: PageOptions,
  screen: Screen,
): Promise<string | undefined> {
  if (userAgent !== undefined || (locale === undefined && !screen.mobile)) return userAgent;
  const own = (await connection.send("Browser.getVersion")).userAgent;
  if (!screen.mobile) return own;
  const name = screen.device?.name ?? "";
  if (name.startsWith("iPhone")) return safariOn("iPhone; CPU iPhone");
  if (name.startsWith("iPad")) return safariOn("iPad; CPU");
  return own
    .replace(/\(.*?\)/, "(Linux; Android 10; K)")
    .replace("HeadlessChrome", "Chrome")
    .replace(" Safari/", " Mobile Safari/");
}

const safariOn = (device: string): string =>
  `Mozilla/5.0 (${device} OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1`;
