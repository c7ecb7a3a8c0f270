import type { ChromiumSettings } from "./settings.ts";

/** Nothing leaves except through a context's own proxy: no name resolves, and the default proxy does not exist. */
const NETWORK = [
  "--proxy-server=http://nowhere.invalid:1",
  "--proxy-bypass-list=<-loopback>",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-sync",
  "--no-pings",
];

const PIXELS = [
  "--force-color-profile=srgb",
  "--font-render-hinting=none",
  "--disable-lcd-text",
  "--disable-partial-raster",
  "--disable-checker-imaging",
  "--disable-skia-runtime-opts",
  "--disable-smooth-scrolling",
  // A capture is copied from the next frame, without first waiting for that frame to be presented.
  "--enable-features=CDPScreenshotNewSurface",
];

const BLINK_SETTINGS = [
  // A mouse: fine, and able to hover.
  "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
  // On Linux the middle button pastes what was last selected, in any context.
  "middleClickPasteAllowed=false,selectionClipboardBufferAvailable=false",
];

/** Pages are composited in software, which is quickest without a GPU. Only WebGL goes through SwiftShader. */
const GRAPHICS = ["--disable-gpu", "--enable-unsafe-swiftshader"];

/** A person needs scrollbars, and sound for a spoken captcha. */
const WITHOUT_WINDOW = ["--headless", "--hide-scrollbars", "--mute-audio"];
const withWindow = ({ DISPLAY, WAYLAND_DISPLAY }: ChromiumSettings["display"]) => [
  "--no-default-browser-check",
  "--disable-search-engine-choice-screen",
  ...(WAYLAND_DISPLAY && !DISPLAY ? ["--ozone-platform=wayland"] : []),
];

const AUTOMATION = [
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--lang=en-US",
  "--allow-pre-commit-input",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-back-forward-cache",
  "--disable-breakpad",
  "--disable-dev-shm-usage",
  "--disable-extensions",
  "--disable-field-trial-config",
  "--disable-hang-monitor",
  "--password-store=basic",
  "--use-mock-keychain",
  // Keeps every frame of a tab in the tab's one process and CDP session. Callers are kept apart by contexts.
  "--disable-site-isolation-trials",
  // A memory hog then crashes its own tab, before the machine runs out.
  "--js-flags=--max-old-space-size=1024",
];

const DISABLED_FEATURES = [
  "IsolateOrigins",
  "IsolateSandboxedIframes",
  "OriginKeyedProcessesByDefault",
  // The guard decides which addresses a page may reach, and nobody is there to answer a prompt.
  "LocalNetworkAccessChecks",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "PaintHolding",
  "Prerender2",
  "AudioServiceOutOfProcess",
  // These talk to the network on their own.
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "Translate",
  "WebRtcHideLocalIpsWithMdns",
];

export function chromiumFlags(settings: ChromiumSettings, profile: string): string[] {
  const { noSandbox, singleProcess, assetsFolder, headed, display } = settings;
  return [
    ...NETWORK,
    ...PIXELS,
    ...GRAPHICS,
    ...AUTOMATION,
    ...(headed ? withWindow(display) : WITHOUT_WINDOW),
    `--blink-settings=${BLINK_SETTINGS.join(",")}`,
    `--disable-features=${DISABLED_FEATURES.join(",")}`,
    `--user-data-dir=${profile}`,
    ...(noSandbox || singleProcess ? ["--no-sandbox"] : []),
    // Lambda forbids the system calls that the zygote makes.
    ...(assetsFolder || singleProcess ? ["--no-zygote"] : []),
    ...(singleProcess ? ["--single-process"] : []),
  ];
}
