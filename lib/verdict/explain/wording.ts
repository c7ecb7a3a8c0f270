// How evidence is put into the sentences of an answer.

import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Check } from "../../contract/browsing/verify.ts";
import type { Download } from "../../contract/evidence.ts";
import type { Entry } from "../../ledger/ledger.ts";
import { shortUrl } from "../../text/short-url.ts";
import type { Entered } from "../reading/requests.ts";

export const clipped = (text: string, longest = 160): string =>
  text.length > longest ? `${text.slice(0, longest - 1).toWellFormed()}…` : text;

const LONGEST_WHOLE = 1000;

/** A page's message is given `whole`. */
export const quoted = (text: string, whole = false): string =>
  `"${clipped(text.replace(/\s+/g, " ").trim(), whole ? LONGEST_WHOLE : undefined)}"`;

export const nameRequest = (
  { method, url, operation }: Pick<Entry, "method" | "url" | "operation">,
  pageUrl: string,
): string => `${method} ${shortUrl(url, pageUrl)}${operation ? ` (${clipped(operation, 60)})` : ""}`;

/** What the server said is left out where it is `known` already. */
export function describeEnding(
  { failure, status, ending, endedAt, state }: Entry,
  known?: (said: string) => boolean,
): string {
  const said = failure?.said && clipped(failure.said.replace(/\.$/, ""), 200);
  if (failure)
    return said && !known?.(said) && !said.startsWith(`${status} `) ? `${failure.how}: ${said}` : failure.how;
  if (state === "held" || state === "blocked") return `was ${state}`;
  if (status) return `answered ${status}`;
  return ending || state === "accepted" ? "was answered" : `got no response${endedAt ? "" : " yet"}`;
}

const STAND_INS: Record<string, string> = { mocked: ", which was mocked,", spoiled: ", with the injected fault," };

export const describeRequest = (request: Entry, pageUrl: string, known?: (said: string) => boolean): string =>
  `${nameRequest(request, pageUrl)}${STAND_INS[request.gate ?? ""] ?? ""} ${describeEnding(request, known)}`;

export const requestOf = ({ link }: Download, { requests }: Entered): Entry | undefined =>
  requests.findLast(({ type, url }) => type === "Download" && url === link);

export function describeDownload(download: Download, evidence: Entered): string {
  const { name, state } = download;
  if (state !== "failed") return `${quoted(name)} ${state === "running" ? "is still being" : "was"} downloaded`;
  const request = requestOf(download, evidence);
  const cause = request?.failure ? `: ${describeRequest(request, evidence.before.url)}` : "";
  return `the download of ${quoted(name)} failed${cause}`;
}

function requestSubjectOf({ method, url, operation, status, state, count, not }: ExpectationOf<"request">): string {
  const wantsNone = not || count === 0;
  const answered = status ?? (state || wantsNone ? undefined : "2xx");
  const parts = [
    `a request ${method ?? "to"} ${url}`,
    operation && ` (${clipped(operation, 60)})`,
    answered && ` answered ${answered}`,
    state && !wantsNone && " to be accepted",
    count !== undefined && `, with count ${count}`,
  ];
  return parts.filter(Boolean).join("");
}

/** What an expectation is about, as a noun. */
function subjectOf(expectation: Expectation): string {
  const inside = "within" in expectation && expectation.within ? ` in ${expectation.within}` : "";
  switch (expectation.type) {
    case "text":
      return `the text ${quoted(expectation.text)}${inside}`;
    case "url":
      return `the URL ${expectation.url}`;
    case "title":
      return `the title ${quoted(expectation.text)}`;
    case "element": {
      const { selector, count, text, value, checked, disabled } = expectation;
      const states = Object.entries({ count, text, checked, disabled }).flatMap(([name, state]) =>
        state === undefined ? [] : [`${name} ${JSON.stringify(state)}`],
      );
      const all = value === undefined ? states : [...states, "the given value"];
      return `${selector}${all.length > 0 ? ` with ${all.join(", ")}` : ""}`;
    }
    case "dialog":
      return `a dialog${expectation.text ? ` saying ${quoted(expectation.text)}` : ""}`;
    case "changed":
      return `a change on screen${inside}`;
    case "request":
      return requestSubjectOf(expectation);
    case "download": {
      const { name, text } = expectation;
      return `a download${name ? ` named ${quoted(name)}` : ""}${text ? ` with the text ${quoted(text)}` : ""}`;
    }
    case "console":
      return `a console ${expectation.level ?? "line"}${expectation.text ? ` with ${quoted(expectation.text)}` : ""}`;
    case "storage":
      return `${quoted(expectation.key)} to be stored${expectation.value === undefined ? "" : " with the given value"}`;
    case "value":
      return `${quoted(expectation.script)} to be ${JSON.stringify(expectation.equals).slice(0, 200)}`;
    case "layout":
      return `a layout without faults${inside}`;
    case "looksLike":
      return `a match with the baseline${inside}`;
  }
}

export const describeFailure = ({ expectation, actual }: Check): string =>
  `${expectation.not ? "Did not expect" : "Expected"} ${subjectOf(expectation)}, but ${actual}`;

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]"?$/.test(text) ? "" : ".");
