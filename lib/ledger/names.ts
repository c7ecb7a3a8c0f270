// What a request's address suggests. A name never removes a write by itself: cause.ts says where it may count.
import type { PageRequest } from "../contract/evidence.ts";
import { pathOf } from "../evidence/requests.ts";

const TELEMETRY_SEGMENT =
  /^_*(?:analytics|telemetry|beacons?|collect|metrics|rum|(?:web-)?vitals|pixel|heartbeat|keep-?alive|ping|sentry|gtag|gtm|favicon|matomo|piwik|pageviews?|csp-report)(?:\.\w+)?$/i;
/** Only as the whole of a path: `/orders/7/track` is a product's own. */
const LOGGING_PATH = /^\/(?:api\/|v\d\/)*(?:track|tracking|logs?|\d+\/envelope)(?:\/(?:events?|clicks?))?\/?$/i;
/** Applied to one record, these are real actions: `/invoices/7/collect`. */
const RECORD_ACTION_PATH = /s\/[^/]*\d[^/]*\/(?:collect|ping)\/?$/i;
/** Only with a body that names an event: `/events` is also where a calendar saves. */
const EVENTS_PATH = /\/(?:events?|stats|activity|track|logs?|e|t)\/?$/i;
const POLL_PATH = /poll|status|presence|session|notifications|unread/i;
const SEARCH_PATH = /\/_?(?:search|query|list|filter|count)\/?$/;

/** Whether it is named as analytics or logging are. On a page about analytics, such a path is the product. */
export function telemetryName(request: PageRequest, pageUrl: string): "clear" | "possible" | undefined {
  const { url, method, type, tracker, namesEvent, topLevel } = request;
  if (topLevel) return undefined;
  if (tracker || type === "CSPViolationReport") return "clear";
  const path = pathOf(url);
  if (/^(?:PUT|PATCH|DELETE)$/.test(method) || RECORD_ACTION_PATH.test(path)) return undefined;
  const pageSegments = pathOf(pageUrl).split("/");
  const marked = path.split("/").some((segment) => TELEMETRY_SEGMENT.test(segment) && !pageSegments.includes(segment));
  if (marked || (namesEvent && EVENTS_PATH.test(path))) return "clear";
  return LOGGING_PATH.test(path) ? "possible" : undefined;
}

export const isNamedAsPoll = ({ url }: PageRequest): boolean => POLL_PATH.test(pathOf(url));

export const isNamedAsSearch = ({ url, method, status }: PageRequest): boolean =>
  method === "POST" && status !== 201 && SEARCH_PATH.test(pathOf(url));
