import { z } from "zod";
import { browsingFields, cookies, screenFields } from "../browsing/page-options.ts";
import { writes } from "../browsing/writes.ts";
import { database } from "./stored-databases.ts";

const storage = z.array(
  z.object({ origin: z.string(), items: z.array(z.object({ name: z.string(), value: z.string() })) }),
);

/** The page options that a live page keeps until a later call gives them anew. */
export const persistentOptions = z.object(browsingFields).pick({
  darkMode: true,
  reducedMotion: true,
  mediaType: true,
  timeZone: true,
  locale: true,
  userAgent: true,
  geolocation: true,
  headers: true,
  authorization: true,
  blockBanners: true,
  blockAds: true,
  blockTrackers: true,
  blockChats: true,
  blockRequests: true,
  blockResources: true,
  mock: true,
  hideSelectors: true,
  injectCss: true,
  bypassCSP: true,
  ignoreHTTPSErrors: true,
  headed: true,
});

/** What a session carries from one call to the next. */
export const savedState = z.object({
  url: z.string().optional(),
  screen: z.object(screenFields).optional(),
  cookies: z.array(cookies.element),
  localStorage: storage,
  sessionStorage: storage,
  indexedDB: z.array(z.object({ origin: z.string(), databases: z.array(database) })).optional(),
  /** Holds for every call of the session. */
  writes: writes.optional(),
  /** Live sessions only, like the rest. */
  options: persistentOptions.optional(),
  /** The origin that the headers among `options` were given for. */
  headersOrigin: z.string().optional(),
  /** Numbers go on after a page is lost, so that a ref of the old page names nothing in the new one. */
  nextRef: z.int().optional(),
  /** The page is a tab of the operator's own Chrome: the one that `tab` names, or a new one, and then `targetId`. */
  attachment: z
    .object({
      cdpUrl: z.string(),
      tab: z.string().optional(),
      opensTab: z.boolean().optional(),
      targetId: z.string().optional(),
    })
    .optional(),
});
export type SavedState = z.infer<typeof savedState>;
