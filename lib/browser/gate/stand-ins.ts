// What a request meets in place of its server: a mock, or a fault.
import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault, Mock } from "../../contract/browsing/writes.ts";
import { matchesUrl } from "../../text/url-pattern.ts";
import type { Connection } from "../cdp/session.ts";
import { inLowerCase } from "../page/answers.ts";
import type { Paused } from "./pausing.ts";

const FAULTS = {
  500: { status: 500, json: { error: "Internal Server Error" } },
  401: { status: 401, json: { error: "Unauthorized" } },
};

/** A preflight goes by the request that it asks about. */
export function mockFor({ request }: Paused, mocks: Mock[]): Mock | undefined {
  const asked = inLowerCase(request.headers)["access-control-request-method"];
  const found = mocks.find(
    ({ url, method }) => matchesUrl(url, request.url) && (!method || method === (asked ?? request.method)),
  );
  return found && asked ? { url: found.url, status: 204 } : found;
}

export async function answerWith(connection: Connection, { requestId, request }: Paused, mock: Omit<Mock, "url">) {
  const { status = 200, json, body = "", ms } = mock;
  if (ms) await sleep(ms, undefined, { ref: false });
  const asked = inLowerCase(request.headers);
  const type = json !== undefined ? "application/json" : /^\s*</.test(body) ? "text/html" : "text/plain";
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "cache-control": "no-store",
    "access-control-allow-origin": asked.origin ?? "*",
    "access-control-allow-credentials": "true",
    "access-control-allow-methods": asked["access-control-request-method"] ?? "",
    "access-control-allow-headers": asked["access-control-request-headers"] ?? "",
  };
  return connection.send("Fetch.fulfillRequest", {
    requestId,
    responseCode: status,
    // Chromium knows no phrase for some statuses, and then refuses them.
    responsePhrase: STATUS_CODES[status] ?? "Unknown",
    responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
    body: Buffer.from(json === undefined ? body : JSON.stringify(json)).toString("base64"),
  });
}

/** One that is to hang is left as it is. */
export async function spoil(connection: Connection, paused: Paused, fault: Fault): Promise<unknown> {
  const { requestId } = paused;
  if (fault === "500" || fault === "401") return answerWith(connection, paused, FAULTS[fault]);
  if (fault === "lose-reply") return connection.send("Fetch.continueRequest", { requestId, interceptResponse: true });
  return fault === "drop" ? dropConnection(connection, paused) : undefined;
}

export const dropConnection = (connection: Connection, { requestId }: Paused): Promise<unknown> =>
  connection.send("Fetch.failRequest", { requestId, errorReason: "ConnectionReset" });
