// What real libraries sent and answered: see capture/main.ts. Each line is a request or message, and how it ended.
import { describe, expect, test } from "vitest";
import { endingOf, operationOf } from "../../lib/protocols/index.ts";
import { captured, describeEnding, exchangeOf, framesOf, replayFrames, replayRequests } from "./replay.ts";

const REQUESTS = {
  apollo: {
    query: ["read Jobs accepted"],
    added: ["AddItem accepted"],
    denied: ["Deny refused: Not allowed"],
    crashed: ["Crash failed: Unexpected end of JSON input"],
    invalid: ['Typo refused: Cannot query field "ad" on type "Mutation". Did you mean "add"?'],
    "null result": ["Missing unreadable"],
    "no user errors": ["Check accepted"],
    "user errors": ["Check refused: Name is blank"],
    union: ["Either unreadable"],
    "error in a field of the result": ["AddItem failed: Not allowed"],
    "one of two fields denied": ["Both failed: Not allowed"],
    "batch, denied mutation": ["Deny refused: Not allowed"],
    "batch, denied query": ["AddItem accepted"],
    "batch, partly denied": ["AddItem, Deny failed: Not allowed"],
    persisted: ["AddItem handshake", "AddItem accepted"],
  },
  connect: {
    "gRPC-web": ["Add accepted", "Deny refused: Not allowed", "Import failed: Disk full"],
    "Connect, JSON": ["Add accepted", "Deny refused: Not allowed", "Import failed: Disk full"],
    "Connect, binary": ["Add accepted", "Deny refused: Not allowed", "Import failed: Disk full"],
  },
  couchdb: {
    saved: ["accepted"],
    conflict: ["refused: Document update conflict."],
    partly: ["failed: Document update conflict."],
    find: ["read accepted"],
  },
  events: { whole: ["accepted"], broken: ["failed: Overloaded"] },
  hypermedia: {
    turboAdded: ["accepted"],
    turboInvalid: ["unreadable"],
    turboAlert: ["unreadable"],
    htmxFragment: ["unreadable"],
    htmxRedirect: ["accepted"],
    htmxSignIn: ["refused: Redirected to /login"],
    htmxTrigger: ["refused: No stock"],
  },
  inertia: {
    saved: ["unreadable, then accepted"],
    invalid: ["unreadable, then refused: name: Taken"],
    expired: ["refused: Redirected to /login, then refused: Redirected to /login"],
    external: ["accepted"],
    stale: ["unreadable, then unreadable"],
  },
  jsonrpc: {
    add: ["add accepted"],
    deny: ["deny refused: Not allowed"],
    soft: ["soft refused: No stock"],
    batch: ["add, deny failed: Not allowed"],
  },
  next: {
    nothing: ["accepted"],
    record: ["accepted"],
    revalidated: ["accepted"],
    message: ["unreadable"],
    error: ["refused: Too long"],
    fieldErrors: ["refused: email: Use your work address"],
    errorAfterText: ["refused: Too long"],
    thrown: ["failed"],
    redirected: ["accepted"],
    signIn: ["refused: Redirected to /login"],
  },
  odata: {
    reads: ["read accepted", "read accepted"],
    created: ["accepted", "accepted"],
    refused: ["refused: Name is blank", "refused: Name is blank"],
    partly: ["failed: Name is blank", "failed: Name is blank"],
  },
  "react-router": {
    saved: ["saved accepted"],
    nothing: ["nothing accepted"],
    errors: ["errors refused: email: Use your work address"],
    status: ["status refused: Too long"],
    thrown: ["thrown failed: Unexpected Server Error"],
    redirected: ["redirected accepted"],
    signIn: ["signIn refused: Redirected to /login"],
  },
  soap: { Add: ["Add accepted"], Deny: ["Deny refused: Not allowed"] },
  sveltekit: {
    saved: ["saved accepted"],
    nothing: ["nothing accepted"],
    failed: ["failed refused: Too long"],
    returnedError: ["returnedError refused: No stock"],
    thrown: ["thrown failed: Internal Error"],
    redirected: ["redirected accepted"],
    signIn: ["signIn refused: Redirected to /login"],
    add: ["add accepted"],
    soft: ["soft refused: No stock"],
    deny: ["deny refused: Not allowed"],
    valid: ["valid accepted"],
    invalidForm: ["invalidForm refused: Too long"],
    formSignIn: ["formSignIn refused: Redirected to /login"],
  },
  trpc: {
    single: [
      "read jobs accepted",
      "item.add accepted",
      "deny refused: Not allowed",
      "crash failed: Disk full",
      "soft refused: No stock",
    ],
    batch: [
      "read jobs accepted",
      "item.add accepted",
      "deny refused: Not allowed",
      "crash failed: Disk full",
      "soft refused: No stock",
      "item.add, deny failed: Not allowed",
    ],
    stream: [
      "read jobs accepted",
      "item.add accepted",
      "deny refused: Not allowed",
      "crash failed: Disk full",
      "soft refused: No stock",
      "item.add, deny failed: Not allowed",
    ],
  },
  vendure: {
    "signed out": ["CreateCustomer refused: You are not currently authorized to perform this action"],
    created: ["CreateCustomer accepted"],
    "error result": ["CreateCustomer refused: The email address is not available."],
    "not deleted": ["DeleteCountries refused: The selected Country cannot be deleted as it is used in 1 Address"],
    deleted: ["DeleteCountries accepted"],
  },
  xmlrpc: { add: ["add accepted"], deny: ["deny refused: Not allowed"] },
  yoga: {
    deferred: ["AddItem accepted"],
    "deferred error": ["AddItem failed: Not allowed"],
    "denied, as events": ["Deny refused: Not allowed"],
    "query by GET": ["read Jobs accepted"],
    upload: ["Upload accepted"],
  },
};

const MESSAGES = {
  actioncable: { messages: ["say accepted", "lost unanswered"] },
  jsonrpc: { socket: ["add accepted", "deny refused: Not allowed"] },
  mqtt: { publish: ["once accepted", "exactly accepted", "heard accepted", "unheard unanswered"] },
  phoenix: { channel: ["add accepted", "deny refused: Not allowed", "say accepted", "lost unanswered"] },
  sharedb: { edits: ["lists accepted", "lists accepted", "lists refused: Not allowed"] },
  signalr: {
    WebSockets: ["Add accepted", "Deny refused: Not allowed", "Say accepted"],
    LongPolling: ["Add accepted", "Deny refused: Not allowed", "Say accepted"],
    click: ["click unreadable"],
    crash: [expect.stringMatching(/^click failed: There was an unhandled exception/)],
  },
  socketio: {
    websocket: ["add accepted", "deny refused: Not allowed", "say accepted", "lost unanswered"],
    polling: ["add accepted", "deny refused: Not allowed", "say accepted", "lost unanswered"],
  },
  sockjs: { meteor: ["add accepted", "deny refused: Not allowed", "crash failed: Internal server error"] },
  stomp: { messages: ["/topic/receipt accepted", "/topic/heard accepted", "/nowhere failed: Unknown destination"] },
  trpc: {
    socket: [
      "read jobs accepted",
      "item.add accepted",
      "deny refused: Not allowed",
      "crash failed: Disk full",
      "soft refused: No stock",
      "item.add accepted",
      "deny refused: Not allowed",
    ],
  },
  yjs: {
    "connect with an unsent change": ["update accepted"],
    add: ["update accepted"],
    replace: ["update accepted"],
    delete: ["update accepted"],
    cursor: [],
  },
  yoga: {
    socket: [
      "read Jobs accepted",
      "AddItem accepted",
      "Deny refused: Not allowed",
      'Typo refused: Cannot query field "ad" on type "Mutation". Did you mean "add"?',
    ],
  },
};

const casesOf = (table) =>
  Object.entries(table).flatMap(([file, cases]) => Object.entries(cases).map(([name, lines]) => [file, name, lines]));

describe("a request is read as its library meant it", () => {
  test.each(casesOf({ ...REQUESTS, "trpc-superjson": REQUESTS.trpc }))("%s: %s", (file, name, lines) => {
    // A server action's name is a hash that each build makes anew.
    expect(replayRequests(captured(file)[name]).map((line) => line.replace(/^action:\w+ /, ""))).toEqual(lines);
  });
});

describe("a socket's message is read as its library meant it", () => {
  const hocuspocus = { ...MESSAGES.yjs, "read only": ["update refused: The update was not applied"] };
  test.each(casesOf({ ...MESSAGES, "trpc-superjson": MESSAGES.trpc, hocuspocus }))("%s: %s", (file, name, lines) => {
    expect(replayFrames(framesOf(captured(file)[name]))).toEqual(lines);
  });
});

test("the answers to one socket's messages accept nothing that another sent", () => {
  const sockets = casesOf(MESSAGES).map(([file, name]) => ({ file, frames: framesOf(captured(file)[name]) }));
  for (const { file, frames } of sockets) {
    const foreign = sockets
      .filter((other) => other.file !== file)
      .flatMap((other) => other.frames.filter(({ received }) => received));
    const lines = replayFrames([...frames.filter(({ sent }) => sent), ...foreign]);
    expect(
      lines.filter((line) => line.endsWith(" accepted")),
      file,
    ).toEqual([]);
  }
});

test("somebody else's Yjs update is no echo", () => {
  const { add, replace, delete: removal } = captured("yjs");
  expect(replayFrames(framesOf([add[0], replace[1], removal[1]]))).toEqual(["update unanswered"]);
  expect(replayFrames(framesOf([removal[0], add[1], replace[1]]))).toEqual(["update unanswered"]);
});

test.each([
  ["socketio", "polling", ["add", "deny", "say", "lost"]],
  ["signalr", "LongPolling", ["Add", "Deny", "Say"]],
])("over the %s of %s, the POST's own 200 accepts nothing", (file, name, names) => {
  const writes = replayRequests(captured(file)[name].filter(({ request }) => request.method === "POST"));
  expect(writes.filter((line) => !line.startsWith("read"))).toEqual(names.map((each) => `${each} unreadable`));
});

test("gRPC-web says the same as text, and nothing without its trailer", () => {
  const [added, denied] = captured("connect")["gRPC-web"].map(exchangeOf);
  const asText = ([request, { body }]) => {
    const pieces = [body.subarray(0, 4), body.subarray(4)].map((piece) => piece.toString("base64"));
    return endingOf(request, {
      status: 200,
      headers: { "content-type": "application/grpc-web-text" },
      body: Buffer.from(pieces.join("")),
    });
  };
  expect([added, denied].map(asText).map(describeEnding)).toEqual(["accepted", "refused: Not allowed"]);
  expect(endingOf(added[0], { ...added[1], body: added[1].body.subarray(0, 11) }).state).toBe("unreadable");
});

test.each([
  ["trpc", "stream", 1],
  ["next", "record", 0],
])("a stream of %s that breaks off before its result is not accepted", (file, name, index) => {
  const [request, response] = exchangeOf(captured(file)[name][index]);
  const lines = String(response.body).trimEnd().split("\n");
  for (let count = 1; count < lines.length; count++)
    expect(endingOf(request, { ...response, body: Buffer.from(`${lines.slice(0, count).join("\n")}\n`) }).state).toBe(
      "unreadable",
    );
});

test("two server actions at one address have different names", () => {
  const [first, second] = ["nothing", "record"].map(
    (name) => operationOf(exchangeOf(captured("next")[name][0])[0]).name,
  );
  expect(first).not.toBe(second);
});
