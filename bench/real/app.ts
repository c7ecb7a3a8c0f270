// What an app's file provides, and the shorthand that its cases are written in.
import type { Expectation } from "../../lib/contract/browsing/expectations.ts";
import type { Step } from "../../lib/contract/browsing/steps.ts";

export interface App {
  /** Fetches the app into `home`. Safe to repeat. */
  install(home: string): void;
  /** Starts it with fresh data. */
  start(place: Place): Promise<Action[]>;
  signIn?: SignIn;
}

export interface Place {
  /** Where it was installed. */
  home: string;
  /** An empty folder. */
  data: string;
  /** It listens here, on 127.0.0.1. */
  port: number;
  /** Browsers reach it here, through the gateway. */
  origin: string;
  /** Takes whatever must be stopped afterwards. */
  cleanup: AsyncDisposableStack;
}

export interface SignIn {
  path: string;
  steps: Step[];
}

export interface Action {
  name: string;
  /** It has an input that the app itself turns down. */
  canBeRefused?: boolean;
  /** It is done by someone who has not signed in. */
  asVisitor?: boolean;
  /** Makes the records that one try needs. `id` is a new word each time. */
  prepare(id: string, refused: boolean): Case | Promise<Case>;
}

export interface Case {
  path: string;
  dialogs?: "accept";
  setup?: Step[];
  steps: Step[];
  expect: Expectation[];
  /** A page that shows, when opened afresh, whether the action lasted. */
  recheck?: { path: string; expect: Expectation[] };
  /** Picks the requests that the gateway is to spoil. */
  isWrite(request: SeenRequest): boolean;
  /** The truth, from the app's own database or files. */
  happened(): boolean | Promise<boolean>;
}

export interface SeenRequest {
  method: string;
  /** With its query. */
  path: string;
  body: string;
}

export const USER = "robin";
export const PASSWORD = "plum-orchard-58";
export const WRONG_PASSWORD = "plum-orchard-85";

export { click, element, fill, press, text, url } from "../../test/verdict/corpus/scenario.ts";
export const check = (selector: string): Step => ({ action: "check", selector });
export const uncheck = (selector: string): Step => ({ action: "uncheck", selector });
export const select = (selector: string, value: string): Step => ({ action: "select", selector, value });
export const waitFor = (selector: string): Step => ({ action: "wait_for", selector });
export const noText = (text: string): Expectation => ({ type: "text", text, not: true });
export const button = (name: string): string => `role=button[name="${name}"]`;

/** Matches a request by its method, a part of its path and, if given, a part of its body. */
export const sends =
  (method: string, inPath: string, inBody = ""): Case["isWrite"] =>
  (request) =>
    request.method === method && request.path.includes(inPath) && request.body.includes(inBody);
