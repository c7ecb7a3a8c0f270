// A page's log as lines, for the terminal and for a model.
import type { LoggedRequest, PageLog } from "../contract/diagnosis/log.ts";

const requestLine = ({ id, method, url, operation, status, error, ms }: LoggedRequest): string =>
  [id, method, url, operation, "→", error ?? status ?? "pending", `(${ms} ms)`].filter(Boolean).join(" ");

/** A page's own lines are indented, so that none can pass for an entry. */
const indented = (text: string): string[] => text.split("\n").map((line) => `    ${line}`);

export function logLines({ console: lines, requests, request, truncated }: PageLog): string[] {
  const part = (name: string, headers: Record<string, string> = {}, body?: string) => [
    `${name}:`,
    ...Object.entries(headers)
      .filter(([header]) => !/^(?:sec-|user-agent$|date$|connection$|keep-alive$)/.test(header))
      .flatMap(([header, value]) => indented(`${header}: ${value}`)),
    ...(body ? ["", ...indented(body)] : []),
  ];
  const all = request
    ? [
        requestLine(request),
        ...part("Sent", request.requestHeaders, request.requestBody),
        ...part("Received", request.responseHeaders, request.responseBody),
      ]
    : [
        ...lines.flatMap(({ level, text, count, stack = [] }) => {
          // The app's own frames take the place of an error's raw ones.
          const [first, ...rest] = text.split("\n").filter((line) => stack.length === 0 || !/^ +at /.test(line));
          const more = [...rest.filter(Boolean), ...stack.map((frame) => `at ${frame}`)];
          return [`${level}${count > 1 ? ` ×${count}` : ""}: ${first}`, ...more.flatMap(indented)];
        }),
        ...requests.map(requestLine),
      ];
  return [...(all.length > 0 ? all : ["Nothing matches."]), ...(truncated ? ["Some output was left out."] : [])];
}
