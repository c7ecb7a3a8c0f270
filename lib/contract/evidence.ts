import { z } from "zod";
import { comparison } from "./browsing/diff.ts";
import { expectations } from "./browsing/expectations.ts";
import { dialog } from "./browsing/inspect.ts";
import { codePlace, pageProblem } from "./diagnosis/problems.ts";
import { anyBox, downloadState } from "./values.ts";

// What the browser saw, with no judgement in it. Boxes are pixels of the viewport's image, and may lie outside it.

const box = anyBox;
const flag = z.boolean().optional();
/** The step that had last sent input when something happened, counted across `setup` and `steps`; -1 is the load. */
const step = z.number();

/** A run of text that a person reads as one: a paragraph, a label, a cell. */
export const passage = z.object({
  /** Names its element, for as long as the document lives. */
  key: z.string(),
  text: z.string(),
  box,
  selector: z.string().optional(),
  /** The colour of its text, or of the box it sits in. */
  colour: z.enum(["red", "green"]).optional(),
  /** What its markup calls it. */
  markedAs: z.enum(["error", "warning", "success"]).optional(),
  role: z.enum(["alert", "status", "control", "heading", "cell"]).optional(),
  /** The key of the box that sets it apart as a message: an alert, a toast, a coloured panel. */
  message: z.string().optional(),
  /** The key of the dialog that holds it. */
  dialog: z.string().optional(),
  /** The page changes it by itself. */
  ambient: flag,
  /** The page wrote it, or wrote it again, because of the steps. */
  written: flag,
  /** The page wrote it in answer to typing alone, as a preview does. */
  mirrored: flag,
  /** The page wrote it before any write of the action had been answered. */
  optimistic: flag,
  /** The DOM suggests that it cannot be seen, and the pixels have not said otherwise. */
  doubtful: flag,
  /** The parts that lie inside a `within` or `mask` selector. */
  scopes: z.array(z.object({ selector: z.string(), start: z.number(), end: z.number() })).optional(),
});
export type Passage = z.infer<typeof passage>;

const located = z.object({ key: z.string(), selector: z.string(), box });

const elementFacts = located.extend({
  text: z.string(),
  value: z.string().optional(),
  /** A password's value is compared, and never shown. */
  secret: flag,
  checked: flag,
  disabled: z.boolean(),
  dialog: z.string().optional(),
});
export type ElementFacts = z.infer<typeof elementFacts>;

const openDialog = located.extend({ text: z.string(), modal: z.boolean(), buttons: z.number() });
export type OpenDialog = z.infer<typeof openDialog>;

const invalidField = located.extend({ message: z.string() });
export const challenge = located.extend({ kind: z.enum(["second_factor", "captcha", "login"]) });
export type Challenge = z.infer<typeof challenge>;

/** The page's answer to an expectation about its storage, a script's value or its layout. */
const reading = z.object({
  probe: z.string(),
  holds: z.boolean(),
  actual: z.string(),
  /** The question could not be put. */
  failed: flag,
});
export type Reading = z.infer<typeof reading>;

const level = z.enum(["log", "warning", "error"]);

/** The page at one moment. */
export const look = z.object({
  url: z.string(),
  title: z.string(),
  /** Differs once another document has loaded. */
  document: z.string(),
  passages: z.array(passage),
  /** Pieces of text that lie under something else, such as a dialog. */
  covered: z.array(z.string()).optional(),
  /** What the page has more of than a look takes in. */
  truncated: z.enum(["text", "frames"]).optional(),
  /** The language that the page declares. */
  language: z.string().optional(),
  /** What its editors and text fields hold, passwords apart. */
  drafts: z.array(z.string()),
  /** The action has written to these stores of the browser's. */
  stored: z.array(z.enum(["localStorage", "sessionStorage", "cookie", "indexedDB", "clipboard"])),
  /** When the action changed the content: ahead of the answer to its write, or in answer. */
  drew: z.array(z.enum(["ahead", "in answer"])),
  dialogs: z.array(openDialog),
  invalid: z.array(invalidField),
  challenges: z.array(challenge),
  /** The visible matches of each selector that an expectation names. `count` includes those that are not described. */
  elements: z.array(z.object({ selector: z.string(), count: z.number(), matches: z.array(elementFacts) })),
  /** Elements that the steps made the page change. */
  touched: z.array(located),
  /** What moves by itself. */
  ambient: z.array(box),
  /** What can change with no trace in the DOM: canvases and videos. */
  painted: z.array(box),
  readings: z.array(reading).optional(),
});
export type Look = z.infer<typeof look>;

/** What an answer says of its request, by its protocol. lib/protocols explains each. */
const ending = z.object({
  state: z.enum(["accepted", "refused", "failed", "unreadable", "handshake"]),
  said: z.string().optional(),
});

/** An HTTP request, or a message sent on a socket. */
const pageRequest = z.object({
  /** Valid while the page is open. */
  id: z.string(),
  step,
  method: z.string(),
  url: z.string(),
  /** Chromium's resource type: Document, Fetch, XHR, Image, Ping, WebSocket… */
  type: z.string(),
  /** Where many share an address: a GraphQL operation, an RPC method, a socket's event. */
  operation: z.string().optional(),
  /** Equal for equal bodies. The bodies themselves stay in the browser. */
  bodyHash: z.string().optional(),
  answerHash: z.string().optional(),
  /** It has an idempotency key, by which its server knows a repetition. */
  isIdempotent: flag,
  /** The steps whose typed values it carries, if any. */
  carries: z.array(step).optional(),
  /** Its body names an event, as analytics do. */
  namesEvent: flag,
  /** Its protocol says that it changes nothing, as a GraphQL query does whatever its method. */
  onlyReads: flag,
  /** Sent by a timer or stream that was running before the steps. */
  ambient: flag,
  /** Sent to a known advertising or analytics company. */
  tracker: flag,
  topLevel: flag,
  startedAt: z.number(),
  endedAt: z.number().optional(),
  status: z.number().optional(),
  redirectedTo: z.string().optional(),
  /** Why no whole answer came. */
  networkError: z.string().optional(),
  /** The page itself called it off. */
  cancelled: flag,
  mimeType: z.string().optional(),
  ending: ending.optional(),
  /** The body was past a limit. */
  answerUnread: flag,
  /** What we did to it: it was kept from the server, met a `fault`, or was answered by a `mock`. */
  gate: z.enum(["held", "blocked", "spoiled", "mocked"]).optional(),
  /** The start of the body, and the query, of one that is held or blocked. */
  body: z.string().optional(),
  query: z.string().optional(),
  /** A service worker made up its answer. */
  answeredLocally: flag,
  /** The id of the request by which a service worker passed it on. */
  relayedBy: z.string().optional(),
  /** On a socket: something was received afterwards, which no decoder could tell to be the answer. */
  heardBack: flag,
});
export type PageRequest = z.infer<typeof pageRequest>;

const exception = z.object({
  step,
  at: z.number(),
  message: z.string(),
  ambient: flag,
  tracker: flag,
  /** Thrown in a frame from another origin. */
  foreign: flag,
  ...codePlace.shape,
});
export type Exception = z.infer<typeof exception>;

const sighting = passage.extend({ step, at: z.number(), frameId: z.string().optional() });
export type Sighting = z.infer<typeof sighting>;

const download = z.object({
  step,
  name: z.string(),
  url: z.string(),
  /** The address of its request among `requests`, for a link with `download`. */
  link: z.string().optional(),
  state: downloadState.optional(),
  size: z.number().optional(),
  /** The texts that were looked for in it. Absent if it could not be read as text. */
  holds: z.array(z.object({ text: z.string(), found: z.boolean() })).optional(),
});
export type Download = z.infer<typeof download>;

/** Everything that happened between looks. */
const happenings = z.object({
  requests: z.array(pageRequest),
  navigations: z.array(
    z.object({ step, at: z.number(), url: z.string(), status: z.number().optional(), error: z.string().optional() }),
  ),
  exceptions: z.array(exception),
  dialogs: z.array(dialog.extend({ step })),
  downloads: z.array(download),
  /** Text that appeared, however briefly. */
  sightings: z.array(sighting),
  /** In-page dialogs that were open when a step sent input. A later step may have closed them. */
  openings: z.array(z.object({ step, key: z.string(), text: z.string() })),
  /** The steps that sent input, and whether the DOM answered before the next one. */
  inputs: z.array(
    z.object({
      step,
      action: z.string(),
      at: z.number().optional(),
      /** It can submit something: a click, Enter, a script. Typing and pointing do not. */
      commits: z.boolean(),
      /** `unfolds` is for a tab, or the head of something folded. */
      target: z.object({ selector: z.string(), label: z.string(), box, unfolds: flag }).optional(),
      typed: z.string().optional(),
      domChanged: z.boolean(),
      /** It opened a file chooser, which nobody answered. */
      askedForFile: flag,
    }),
  ),
});
export type Happenings = z.infer<typeof happenings>;
export const noHappenings = (): Happenings => ({
  requests: [],
  navigations: [],
  exceptions: [],
  dialogs: [],
  downloads: [],
  sightings: [],
  openings: [],
  inputs: [],
});

export type Input = Happenings["inputs"][number];

/** An action that met a problem. */
const failedTry = z.object({
  /** The selector of its control. */
  target: z.string().optional(),
  /** The method and address of each of its writes. */
  sentTo: z.array(z.string()),
  /** The texts that the page complained in. */
  said: z.array(z.string()),
  /** The selectors of the refused fields, the challenges and the dialogs. */
  marked: z.array(z.string()),
});
export type Try = z.infer<typeof failedTry>;

/** What earlier calls have left on a page that stays open. */
const earlierCalls = z.object({
  tries: z.array(failedTry),
  /** What was typed and not yet submitted, as inputs of the load. */
  typing: happenings.shape.inputs,
  /** The key and text of each passage that came of that typing alone. */
  previews: z.array(z.string()),
});
export type EarlierCalls = z.infer<typeof earlierCalls>;

export const EVIDENCE_VERSION = 2;

export const evidence = happenings.extend({
  version: z.literal(EVIDENCE_VERSION),
  /** The lists that overflowed, and lost an entry that could have told something. */
  dropped: z.array(happenings.keyof()),
  /** The index of the first step to judge: those before it are `setup`. */
  firstStep: z.number(),
  stepCount: z.number(),
  /** The page as loaded, where `setup` ran after that. */
  loaded: look.optional(),
  before: look,
  after: look,
  earlier: earlierCalls.optional(),
  /** The writes of earlier calls that have failed since those answered. */
  lateFailures: z.array(pageRequest).optional(),
  /** What the steps made the page log: all of it if an expectation asks, else some errors. A level that `overflowed` lost lines. */
  logged: z
    .object({
      lines: z.array(codePlace.extend({ level, text: z.string(), thrown: z.boolean() })),
      overflowed: z.array(level),
    })
    .optional(),
  /** A crash or a dev server's overlay, whoever caused it. */
  standing: pageProblem.optional(),
  endedAt: z.number(),
  /** What the page was still doing when the wait ended. */
  pending: z.array(z.string()),
  /** In an audit: the busy indicators that the steps left on show. */
  busy: z.array(z.string()).optional(),
  /** The looks were read from a caller's images by OCR, which misses words. */
  fromImages: flag,
  /** For each `looksLike`, by its index among the expectations. */
  likeness: z.array(z.object({ index: z.number(), comparison: comparison.optional() })),
});
export type Evidence = z.infer<typeof evidence>;

/** One page, opened afresh before the steps and after them. Each opening is the evidence of a load. */
export const recheckEvidence = z.object({
  url: z.string(),
  expect: expectations,
  before: evidence.optional(),
  after: evidence.optional(),
  /** The fresh page could see what the steps had put into IndexedDB. */
  sharesStorage: flag,
  /** Why one of them is missing. */
  error: z.string().optional(),
});
export type RecheckEvidence = z.infer<typeof recheckEvidence>;
