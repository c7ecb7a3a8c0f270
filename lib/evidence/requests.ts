// Whose a request is: the action's, the page's own routine, or a measurement's.
import type { PageRequest } from "../contract/evidence.ts";

const DATA_TYPES = /^(?:Fetch|XHR|Document|WebSocket|Ping)$/;
/** Path segments that mark measurement, which no user's action depends on. */
const TELEMETRY_SEGMENT =
  /^_*(?:analytics|telemetry|beacons?|collect|metrics|rum|(?:web-)?vitals|pixel|heartbeat|keep-?alive|ping|sentry|gtag|gtm|favicon|matomo|piwik|pageviews?|csp-report)(?:\.\w+)?$/i;
/** These mark it only as the whole of a path: `/orders/7/track` is a product's own. */
const TELEMETRY_PATH = /^\/(?:api\/|v\d\/)*(?:track|tracking|logs?|\d+\/envelope)(?:\/(?:events?|clicks?))?\/?$/i;
/** Done to one record, these are work: `/invoices/7/collect`. */
const RECORD_ACTION_PATH = /s\/[^/]*\d[^/]*\/(?:collect|ping)\/?$/i;
/** These mark it only with a body that names an event: `/events` is also where a calendar saves. */
const EVENTS_PATH = /\/(?:events?|stats|activity|track|e|t)\/?$/i;
export const POLL_PATH = /poll|status|presence|session|notifications|unread/i;
/** A beacon to such a path carries work, and does not only measure. */
const SAVING_PATH = /(?:^|[^a-z])(?:(?:auto)?save|drafts?|submit)(?![a-z])/i;

export const pathOf = (url: string): string => URL.parse(url)?.pathname ?? "";

export const isWrite = ({ method }: PageRequest): boolean => !/^(?:GET|HEAD|OPTIONS)$/.test(method);
export const isForData = ({ type }: PageRequest): boolean => DATA_TYPES.test(type);
export const endpointOf = ({ method, url }: PageRequest): string => `${method} ${url.split(/[?#]/)[0]}`;

/** Its host or its path says that it only measures. On a page about analytics, such a path is the product. */
export function isAddressedToTelemetry({ url, method, tracker, namesEvent }: PageRequest, pageUrl: string): boolean {
  if (tracker) return true;
  const path = pathOf(url);
  if (/^(?:PUT|PATCH|DELETE)$/.test(method) || RECORD_ACTION_PATH.test(path)) return false;
  const pageSegments = pathOf(pageUrl).split("/");
  const marked = path.split("/").some((segment) => TELEMETRY_SEGMENT.test(segment) && !pageSegments.includes(segment));
  return marked || TELEMETRY_PATH.test(path) || (!!namesEvent && EVENTS_PATH.test(path));
}

export function isTelemetry(request: PageRequest, pageUrl: string): boolean {
  const { type, tracker, carries, topLevel } = request;
  if (topLevel) return false;
  const isBeacon = (type === "Ping" && !SAVING_PATH.test(pathOf(request.url))) || type === "CSPViolationReport";
  const addressed = isAddressedToTelemetry(request, pageUrl);
  // What carries the typing may be the save itself, and one sign is not enough to write it off.
  return !!tracker || (carries ? isBeacon && addressed : isBeacon || addressed);
}

/** The page would have sent it, as it is, without the steps. */
export const isRoutine = ({ ambient, carries }: PageRequest): boolean => !!ambient && !carries;

/** A request for data that the page would not have made by itself. */
export const isOwn = (request: PageRequest, pageUrl: string): boolean =>
  isForData(request) && !isRoutine(request) && !isTelemetry(request, pageUrl);
