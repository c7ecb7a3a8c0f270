import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { database } from "../resources/stored-databases.ts";
import { httpUrl, milliseconds, selector } from "../values.ts";
import { DEVICES } from "./devices.ts";
import { fault, mock, writes } from "./writes.ts";

const TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;
const headerValue = z
  .string()
  .trim()
  .max(16_384)
  .regex(/^[^\r\n\0]*$/, "must be one line");

/** Whether `Intl` takes a value without a `RangeError`. */
const knownTo = (use: (value: string) => unknown) => (value: string) => {
  try {
    return use(value) !== undefined;
  } catch {
    return false;
  }
};

export const cookieObject = z.looseObject({
  name: z.string().trim().min(1),
  value: z.string(),
  domain: z.string().trim().optional(),
  url: httpUrl.optional(),
  path: z.string().optional(),
  expires: z.number().optional().describe("Seconds since the epoch."),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(["Strict", "Lax", "None", "no_restriction", "unspecified"]).optional(),
});
export const cookies = z.array(z.union([z.string().regex(/^[^=]+=/, "must be name=value"), cookieObject])).max(300);
export type Cookie = z.infer<typeof cookies>[number];

const items = z.array(z.object({ name: z.string(), value: z.string() }));
const originStorage = z.object({ origin: httpUrl, items });
export type OriginStorage = z.infer<typeof originStorage>;

const playwrightOrigin = z.object({
  origin: httpUrl,
  localStorage: items.optional(),
  indexedDB: z.array(database).optional(),
});

/** Once it is parsed, all of its local storage is in `localStorage`. */
export const authState = z
  .object({
    cookies: cookies.optional(),
    localStorage: z.array(originStorage).max(50).optional(),
    origins: z.array(playwrightOrigin).max(50).optional().describe("As Playwright's storageState() writes them."),
  })
  .overwrite(({ origins, ...state }) => {
    if (!origins) return state;
    const more = origins.flatMap(({ origin, localStorage: items }) => (items?.length ? [{ origin, items }] : []));
    return {
      ...state,
      localStorage: [...(state.localStorage ?? []), ...more],
      origins: origins.map(({ localStorage: _, ...rest }) => rest),
    };
  });

export const databasesIn = (state?: z.output<typeof authState>) =>
  (state?.origins ?? []).flatMap(({ origin, indexedDB: databases }) =>
    databases?.length ? { origin, databases } : [],
  );

const variable = z.object({
  name: z.string().regex(/^[a-z_]\w*$/i, "must be letters, digits and _"),
  value: z.string().max(20_000),
  hosts: z
    .array(z.string().trim().toLowerCase().min(1).max(300))
    .min(1)
    .max(20)
    .optional()
    .describe("Such as example.com, or localhost:3000."),
});
export type Variable = z.infer<typeof variable>;

export const screenFields = {
  width: z.int().min(1).max(3840).optional().describe("1280 unless a device gives it."),
  height: z.int().min(1).max(2160).optional().describe("720 unless a device gives it."),
  deviceScaleFactor: z.number().min(0.25).max(3).optional(),
  viewportDevice: z
    .enum(DEVICES.map(({ id }) => id))
    .optional()
    .describe("An id from GET /devices."),
  viewportMobile: z.boolean().optional().describe("Like a phone, it zooms out on a page with no viewport <meta>."),
  viewportHasTouch: z.boolean().optional(),
  viewportLandscape: z.boolean().optional(),
};

const RESOURCE_TYPES = [
  "document",
  "stylesheet",
  "image",
  "media",
  "font",
  "script",
  "texttrack",
  "xhr",
  "fetch",
  "eventsource",
  "websocket",
  "manifest",
  "other",
] as const;

const sourceFields = {
  url: httpUrl.optional().describe("The page to open."),
  html: z.string().optional().describe("A document to open, in place of url."),
  markdown: z.string().max(500_000).optional().describe("A document to render and open, in place of url."),
  session_id: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .optional()
    .describe("Carries cookies and storage, or a live page, between calls."),
};

export const totalTimeoutSec = z
  .number()
  .min(0.1)
  .max(LIMITS.jobSec)
  .optional()
  .describe(`The call's timeout: ${LIMITS.syncCallSec} unless given. Only a job may have more.`);

/** How a page is opened, whatever its source. */
export const browsingFields = {
  ...screenFields,
  darkMode: z.boolean().optional(),
  reducedMotion: z.boolean().optional(),
  mediaType: z.enum(["screen", "print"]).optional(),
  timeZone: z
    .string()
    .trim()
    .refine(
      knownTo((timeZone) => new Intl.DateTimeFormat("en", { timeZone })),
      "must be a time zone, such as Europe/Paris",
    )
    .optional(),
  locale: z
    .string()
    .trim()
    .overwrite((tag) => tag.replaceAll("_", "-"))
    .refine(knownTo(Intl.getCanonicalLocales), "must be a language tag, such as de-DE")
    .optional(),
  userAgent: headerValue.optional(),
  geolocation: z
    .object({
      latitude: z.number().min(-90).max(90),
      longitude: z.number().min(-180).max(180),
      accuracy: z.number().min(0).optional(),
    })
    .optional(),
  cookies: cookies.optional(),
  headers: z.record(z.string().regex(TOKEN), headerValue).optional().describe("Sent to the target's origin only."),
  authorization: headerValue.optional().describe("The Authorization header, for the target's origin only."),
  authState: authState.optional(),
  secrets: z.array(z.string().max(20_000)).max(100).optional().describe("More values to hide in answers and reports."),
  variables: z
    .array(variable)
    .max(50)
    .optional()
    .describe("Secrets that fill and type steps can use by name. One with hosts is typed only on those."),
  headed: z.boolean().optional().describe("Use an installed Chrome, in a window. For the operator, on one machine."),
  waitUntil: z
    .enum(["auto", "load", "domcontentloaded", "networkidle0", "networkidle2"])
    .default("auto")
    .describe("auto waits until the page has finished its pending work."),
  waitForSelector: selector.optional().describe("Wait until this is visible, for at most navigationTimeout."),
  navigationTimeout: milliseconds.default(25_000),
  delay: milliseconds.default(0),
  blockBanners: z.boolean().optional().describe("Decline and hide cookie consent banners."),
  blockAds: z
    .boolean()
    .optional()
    .describe("Uses the lists of third-party-web. A company's scripts still load on its own site."),
  blockTrackers: z.boolean().optional(),
  blockChats: z.boolean().optional(),
  blockRequests: z
    .array(z.string().trim().min(1).max(2000))
    .max(200)
    .optional()
    .describe("Parts of URLs; * is a wildcard."),
  blockResources: z.array(z.enum(RESOURCE_TYPES)).optional().describe("fetch and xhr each block both."),
  mock: z
    .array(mock)
    .max(100)
    .optional()
    .describe("Responds to requests instead of the server. The first match is used."),
  writes: writes.optional(),
  fault: fault.optional(),
  hideSelectors: z.array(selector).max(200).optional().describe("Hidden, also when they appear later."),
  injectCss: z.string().optional().describe("For the top document of every page. @import is not followed."),
  injectJs: z.string().optional().describe("Runs once a page has loaded, and again after navigate, reload and back."),
  bypassCSP: z.boolean().optional().describe("hideSelectors, injectCss and injectJs work without it."),
  ignoreHTTPSErrors: z.boolean().optional().describe("Accept any certificate, as for a staging site."),
  dialogs: z.enum(["dismiss", "accept"]).default("dismiss").describe("How native dialogs are answered."),
  promptText: z.string().max(10_000).optional().describe("Accepts prompt() with this text."),
  totalTimeoutSec,
};

export const pageFields = { ...sourceFields, ...browsingFields };
export const pageOptions = z.object(pageFields);
export type PageOptions = z.output<typeof pageOptions>;

type Source = Pick<PageOptions, keyof typeof sourceFields>;

export const hasSource = ({ url, html, markdown, session_id }: Source): boolean =>
  (url ?? html ?? markdown ?? session_id) !== undefined;

export function checkSource(request: Source, context: z.RefinementCtx): void {
  if (!hasSource(request)) context.addIssue({ code: "custom", path: ["url"], message: "give url, html or session_id" });
  if (request.url !== undefined && request.html !== undefined)
    context.addIssue({ code: "custom", path: ["html"], message: "give url or html, not both" });
  if (request.markdown !== undefined && opensPage(request))
    context.addIssue({ code: "custom", path: ["markdown"], message: "takes the place of url and html" });
}

/** Taken by the routes that can run as a job. */
export const jobFields = {
  async: z.boolean().optional().describe("Return 202 immediately, and run as a job."),
  webhookUrl: httpUrl.optional().describe("Receives a POST when the job ends. Implies async."),
};

/** Otherwise the call goes on from its session's page. */
export const opensPage = ({ url, html }: { url?: string; html?: string }): boolean => (url ?? html) !== undefined;
