// The browser's half of /log. It only reads: the next call can still judge what has happened since the last one.
import type { LoggedRequest, LogQuery, PageLog } from "../../../contract/diagnosis/log.ts";
import { ApiError } from "../../../contract/errors.ts";
import type { BrowserResult } from "../../../contract/workers/browser-task.ts";
import { isCredentialHeader, type Secrets, secretsInHeaders, secretsInText } from "../../../secrets/gather.ts";
import { hideSecrets } from "../../../secrets/hide.ts";
import { LATE, within } from "../../cdp/commands.ts";
import { consoleOf } from "../../page/log/console.ts";
import { hasFailed, isPlainFile, type LoggedExchange, requestsOf } from "../../page/log/requests.ts";
import type { Call } from "../../steps/call.ts";
import { locateLines } from "./sources.ts";

const MOST_LISTED = 50;
const LONGEST_BODY = 10_000;
const ARRIVES_WITHIN_MS = 2000;
const RANK = { log: 0, warning: 1, error: 2 };

/** `known` are the secrets of the calls that the page has served. */
export async function readLog(call: Call, query: LogQuery, known: Secrets): Promise<BrowserResult> {
  const { journal } = call.page;
  const earlier = journal.warnings.length;
  const { entries } = requestsOf(journal);
  const credentials = entries.flatMap(({ open }) =>
    secretsInHeaders({ ...open.response?.headers, ...open.request.headers }),
  );
  const secrets = [...new Set([...known, ...call.page.secrets.list(), ...credentials])];
  const made = await (query.id ? oneRequest(entries, query.id, secrets) : listing(call, query, secrets));
  return {
    ...(made instanceof ApiError ? { failure: made.toFailure() } : { log: made }),
    outcomes: [],
    warnings: journal.warnings.splice(earlier),
    state: call.task.state,
    live: { hasPage: true, secrets },
  };
}

async function listing(call: Call, { level, since, query }: LogQuery, secrets: Secrets): Promise<PageLog> {
  const { journal, tab } = call.page;
  const [logged, sent] = [consoleOf(journal), requestsOf(journal)];
  const arrival = sent.entries.findLast(
    ({ open }) => open.exchange.topLevel && open.exchange.startedAt <= tab.arrivedAt,
  );
  const starts = { load: arrival?.open.exchange.startedAt ?? tab.arrivedAt, action: sent.actedAt ?? Date.now() };
  const from = since ? starts[since] : 0;
  const isAsked = (text: string) => text.toLowerCase().includes(query?.toLowerCase() ?? "");

  const wanted = logged.lines.filter(
    (line) => line.at >= from && RANK[line.level] >= RANK[level] && isAsked(line.text),
  );
  // In the order in which each was last logged.
  const groups = [...Map.groupBy(wanted.toReversed(), (line) => `${line.level} ${line.text}`).values()];
  const lines = groups
    .toSorted(([a], [b]) => Number(b?.level === "error") - Number(a?.level === "error"))
    .slice(0, MOST_LISTED)
    .flatMap(([last, ...others]) => (last ? { last, count: others.length + 1 } : []))
    .sort((a, b) => logged.lines.indexOf(a.last) - logged.lines.indexOf(b.last));
  await locateLines(
    call,
    lines.flatMap(({ last }) => (last.level === "log" ? [] : last)),
  );

  const requests = sent.entries
    .filter((each) => each.open.exchange.startedAt >= from && (level === "log" || hasFailed(each)))
    .filter((each) => query !== undefined || !isPlainFile(each))
    .map(describe)
    .filter(({ method, url, operation = "", status = "" }) => isAsked(`${method} ${url} ${operation} ${status}`));
  const log = {
    console: lines.map(({ last: { level, text, place }, count }) => ({ level, text, count, ...place })),
    requests: requests.slice(-MOST_LISTED),
    truncated:
      Math.max(groups.length, requests.length) > MOST_LISTED ||
      Math.max(logged.droppedAt ?? -1, sent.droppedAt ?? -1) >= from,
  };
  const texts = [...log.console.map(({ text }) => text), ...log.requests.map(({ url }) => url)];
  return hideSecrets(log, [...secrets, ...texts.flatMap((text) => secretsInText(text))]);
}

function describe({ open: { exchange } }: LoggedExchange): LoggedRequest {
  const { id, method, url, operation, status, networkError, cancelled, startedAt, endedAt = Date.now() } = exchange;
  const error = networkError ?? (cancelled ? "cancelled" : undefined);
  return { id: String(id), method, url, operation, status, error, ms: endedAt - startedAt };
}

async function oneRequest(entries: LoggedExchange[], id: string, known: Secrets): Promise<PageLog | ApiError> {
  const entry = entries.find(({ open }) => open.exchange.id === id);
  const hint = "Without id, /log lists those that are kept. A socket's messages are not.";
  if (!entry) return new ApiError("not_found", `id: this page has no request ${id}.`, { hint });
  const { request, response } = entry.open;
  const [sent, received] = [request.body && asText(request.body), await responseOf(entry)];
  const secrets = [
    ...known,
    ...secretsInText(request.url),
    ...secretsInText(sent ?? "", { wasSent: true }),
    ...secretsInText(`${received ?? ""} ${response?.headers.location ?? ""}`),
  ];
  const cut = (body?: string) =>
    body && (body.length > LONGEST_BODY ? `${body.slice(0, LONGEST_BODY).toWellFormed()}…` : body);
  const shown = (headers: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [
        name,
        isCredentialHeader(name) ? "[hidden]" : value.slice(0, 1000),
      ]),
    );
  const whole = {
    ...describe(entry),
    requestHeaders: shown(request.headers),
    requestBody: cut(sent),
    responseHeaders: response && shown(response.headers),
    responseBody: cut(received),
  };
  const truncated = [sent, received].some((body = "") => body.length > LONGEST_BODY);
  return { console: [], requests: [], request: hideSecrets(whole, secrets), truncated };
}

/** Twice what is shown, so that a secret is whole where the cut falls. */
function asText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes.subarray(0, 8 * LONGEST_BODY)).slice(0, 2 * LONGEST_BODY);
  return text.includes("\0") ? `[${bytes.length} bytes that are not text]` : text;
}

async function responseOf({ session, requestId, open: { exchange } }: LoggedExchange): Promise<string | undefined> {
  if (exchange.redirectedTo || !exchange.endedAt) return undefined;
  // Chromium answers with an error for a body that is empty, was too large, or has made way for later ones.
  const asked = session.send("Network.getResponseBody", { requestId }).catch(() => undefined);
  const kept = await within(ARRIVES_WITHIN_MS, asked);
  return kept && kept !== LATE ? asText(Buffer.from(kept.body, kept.base64Encoded ? "base64" : "utf8")) : undefined;
}
