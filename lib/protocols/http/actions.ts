// The server functions of full-stack frameworks. They refuse inside a 200, by what they return.
import { confirms } from "../../lexicon/meaning.ts";
import { ACCEPTED, failed, failureByStatus, refused, UNREADABLE } from "../endings.ts";
import { endingOfAction, endingOfError, isSomething, messageIn, wordsIn } from "../json.ts";
import {
  assemble,
  at,
  bufferOf,
  DEEPEST,
  fieldsOf,
  isFields,
  itemsOf,
  jsonIn,
  mapFields,
  nameOf,
  stringOf,
} from "../values.ts";
import { type Decoder, redirected } from "./decoder.ts";

const MOST_ROWS = 50_000;

/** React's rows are `id:JSON` or `id:E{error}` to the end of the line, or `id:Tlength,` and that many bytes. */
function flightRows(body: Buffer): Map<string, string> {
  const rows = new Map<string, string>();
  for (let start = 0, count = 0; start < body.length && count < MOST_ROWS; count++) {
    const [head, id = "", length] =
      /^([\da-f]*):(?:[TAOoUSsLlGgMmVb]([\da-f]+),)?/.exec(body.toString("latin1", start, start + 32)) ?? [];
    if (!head) break;
    start += head.length;
    const end = length ? start + Number.parseInt(length, 16) : body.indexOf("\n", start);
    const row = body.toString("utf8", start, end < 0 ? body.length : end);
    rows.set(id, length ? JSON.stringify(row) : row);
    start = end < 0 ? body.length : end + (length ? 0 : 1);
  }
  return rows;
}

const REFERENCE = /^\$@?([\da-f]+)$/;

function flightValue(rows: Map<string, string>, root: unknown): unknown {
  function revive(value: unknown, part: (id: unknown) => unknown, depth = DEEPEST): unknown {
    if (typeof value === "string")
      return value === "$undefined" ? undefined : REFERENCE.test(value) ? part(REFERENCE.exec(value)?.[1]) : value;
    if (depth === 0 || typeof value !== "object" || value === null) return value;
    const inner = (item: unknown) => revive(item, part, depth - 1);
    return Array.isArray(value) ? value.map(inner) : mapFields(fieldsOf(value), inner);
  }
  return assemble(rows, (id, part) => revive(id === rows ? root : jsonIn(rows.get(stringOf(id) ?? "") ?? ""), part));
}

export const serverAction: Decoder = {
  protocol: "server-action",
  operation({ headers }) {
    const id = headers["next-action"] ?? headers["rsc-action"] ?? headers["x-rsc-action"];
    // Only a hash is left of its name in a build.
    return id
      ? { name: nameOf(id.includes("#") ? id.split("#").at(-1) : `action:${id.slice(0, 8)}`), isRead: false }
      : undefined;
  },
  ending(call, { type, bytes, headers }) {
    if (type !== "text/x-component" || !bytes || call.isRead) return undefined;
    const rows = flightRows(bufferOf(bytes));
    const root = jsonIn(rows.get("0") ?? "");
    // The rest of the root is the page, drawn afresh. Next.js had it in a list until version 15.
    const returned = Array.isArray(root) ? root[0] : (at(root, "a") ?? at(root, "returnValue"));
    const id = REFERENCE.exec(stringOf(returned) ?? "")?.[1];
    const row = rows.get(id ?? "0");
    if (row?.startsWith("E")) return failed(messageIn(jsonIn(row.slice(1))));
    if (row === undefined || returned === undefined) return UNREADABLE;
    const value = flightValue(rows, returned);
    const ending = endingOfAction(value, call);
    // An action has the page drawn afresh once it has changed something, be it only a cookie.
    const isRevalidated = /[1-9]/.test(headers["x-action-revalidated"] ?? "");
    return ending.state === "unreadable" && isRevalidated && confirms(messageIn(value) ?? "") ? ACCEPTED : ending;
  },
};

/** devalue and turbo-stream list all values in one array, and refer to them by index. turbo-stream does so for names too. */
function unflatten(table: unknown): unknown {
  const values = itemsOf(table);
  const nameAt = (name: string) => (/^_\d+$/.test(name) ? (stringOf(values[Number(name.slice(1))]) ?? name) : name);
  return assemble(0, (index, part) => {
    const value = typeof index === "number" ? values[index] : index;
    if (isFields(value) && typeof index === "number")
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [nameAt(name), part(item)]));
    if (!Array.isArray(value)) return value;
    // An array that begins with a text is a value of another type, such as a date or an error.
    const [tag, ...rest] = value;
    if (typeof tag !== "string") return value.map(part);
    if (tag === "SanitizedError") return { message: part(rest[1]), status: 500 };
    if (tag === "ErrorResponse") return { message: part(rest[0]), status: part(rest[1]) };
    return tag === "E" || tag === "Error" ? { error: rest[0] } : tag;
  });
}

export const reactRouter: Decoder = {
  protocol: "react-router",
  ending(call, { type, text, status }) {
    if (!/^text\/x-(?:script|turbo)$/.test(type)) return undefined;
    const root = unflatten(jsonIn(text.split("\n", 1)[0] ?? ""));
    if (!isFields(root) || call.isRead) return UNREADABLE;
    if (typeof root.redirect === "string") return redirected(call, root.redirect);
    if (root.error) return endingOfError(root.error);
    return (
      failureByStatus(status, wordsIn(root.data)) ?? ("data" in root ? endingOfAction(root.data, call) : UNREADABLE)
    );
  },
};

export const svelteKit: Decoder = {
  protocol: "sveltekit",
  operation({ method, path, query }) {
    const name =
      /\/remote\/\w+\/(\w+)/.exec(path.includes("/_app/") ? path : "")?.[1] ??
      query
        .keys()
        .find((key) => key.startsWith("/"))
        ?.slice(1);
    return method === "POST" && name ? { name: nameOf(name), isRead: false } : undefined;
  },
  ending(call, { json }) {
    const { type, status, location, error, data, result } = fieldsOf(json);
    if (type === "redirect" && typeof location === "string") return redirected(call, location);
    const table = jsonIn(stringOf(data ?? result) ?? "");
    const isOwn = call.protocol === "sveltekit" || call.headers["x-sveltekit-action"] || Array.isArray(table);
    if (!isOwn) return undefined;
    const value = unflatten(table);
    if (type === "error") return failureByStatus(status, wordsIn(error)) ?? endingOfError(error);
    if (type === "failure") return failureByStatus(status, wordsIn(value)) ?? refused(wordsIn(value));
    if (type === "success") return endingOfAction(value, call);
    if (type !== "result") return undefined;
    // A remote function's value stands beside the queries that it refreshed, and a form's beside its issues.
    const redirect = stringOf(at(value, "redirect"));
    if (redirect) return redirected(call, redirect);
    const returned = data ? at(value, "_") : value;
    if (isSomething(at(returned, "issues"))) return refused(wordsIn(at(returned, "issues")));
    return endingOfAction(at(returned, "submission") ? at(returned, "result") : returned, call);
  },
};
