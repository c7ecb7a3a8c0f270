// The shape of a scenario, and the shorthand that the tables are written in.
import type { Expectation } from "../../../lib/contract/browsing/expectations.ts";
import type { Step } from "../../../lib/contract/browsing/steps.ts";
import type { Judgement, Problem } from "../../../lib/contract/browsing/verify.ts";

export interface Reply {
  status?: number;
  /** Answer this much later. */
  ms?: number;
  json?: unknown;
  html?: string;
  type?: string;
  headers?: Record<string, string>;
  redirect?: string;
  /** Close the connection, before the answer or halfway through it. */
  drop?: "at once" | "midway";
  /** Send this as a server-sent event, again and again. */
  stream?: string;
}

export interface Setting {
  /** By path. A list is answered in turn, and its last reply from then on. Any other `/api/` path answers `{}`. */
  server?: Record<string, Reply | Reply[]>;
  /** What a socket answers to each message. */
  socket?: Reply;
  setup?: Step[];
  steps?: Step[];
  expect?: Expectation[];
  mask?: string[];
  dialogs?: "accept";
  viewportDevice?: string;
  timeoutSec?: number;
}

export interface Label {
  /** The verdicts that the contract allows. */
  verdicts: Judgement["verdict"][];
  problem?: Problem["code"];
  next?: Judgement["next"];
  /** Of the first check. */
  transient?: boolean;
  heldBefore?: boolean;
}

/** A page from an npm package, with markup added at its end. */
export interface App {
  path: string;
  inject: string;
}

export interface Scenario extends Setting, Label {
  name: string;
  page: string | App;
  steps: Step[];
  expect: Expectation[];
  timeoutSec: number;
  /** Afterimage is known to get it wrong, and the tests expect that. */
  knownLimit?: boolean;
}

export const click = (selector: string): Step => ({ action: "click", selector });
export const fill = (selector: string, value: string): Step => ({ action: "fill", selector, value });
export const press = (key: string, selector?: string): Step => ({ action: "press_key", key, selector });

type Fields<Type> = Partial<Omit<Extract<Expectation, { type: Type }>, "type">>;
export const text = (text: string, more: Fields<"text"> = {}): Expectation => ({ type: "text", text, ...more });
export const url = (url: string, more: Fields<"url"> = {}): Expectation => ({ type: "url", url, ...more });
export const request = (url: string, more: Fields<"request"> = {}): Expectation => ({ type: "request", url, ...more });
export const element = (selector: string, more: Fields<"element"> = {}): Expectation => ({
  type: "element",
  selector,
  ...more,
});

/** Unless it says otherwise, a scenario clicks `#go` and expects "Saved". */
const labelled =
  (verdicts: Label["verdicts"], timeoutSec: number) =>
  (name: string, page: Scenario["page"], more: Setting & Partial<Label> = {}): Scenario => ({
    name,
    page,
    steps: [click("#go")],
    expect: [text("Saved")],
    verdicts,
    timeoutSec: more.problem ? Math.max(timeoutSec, TO_FIND_PROBLEM_SEC) : timeoutSec,
    ...more,
  });

// Only an unmet expectation waits out its time, so the others can have plenty for a slow machine.
const TO_FIND_PROBLEM_SEC = 3;
export const passes = labelled(["pass"], 20);
export const isUncertain = labelled(["uncertain"], 20);
export const fails = labelled(["fail"], 1);
export const neverPasses = labelled(["fail", "uncertain"], 2.5);

/** A true success that Afterimage does not pass. */
export const isWronglyDoubted: typeof passes = (...given) => ({ ...passes(...given), knownLimit: true });

/** A failure that Afterimage passes. */
export const wronglyPasses: typeof passes = (...given) => ({ ...neverPasses(...given), knownLimit: true });

/** A problem that must be found with no expectation to point at it. */
export const isCaught = (
  name: string,
  page: Scenario["page"],
  problem: Problem["code"],
  more: Setting & Partial<Label> = {},
): Scenario => fails(name, page, { expect: [], problem, timeoutSec: 20, ...more });

/** What every scenario's scripts may use. */
export const PRELUDE = `<script>
const post = (path = "/api/save", body = {}) =>
  fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const say = (words, css = "") => { out.textContent = words; out.style.cssText = css };
const add = (html) => { document.body.insertAdjacentHTML("beforeend", html); return document.body.lastElementChild };
</script>`;

/** A page whose button `#go` runs `script`, above an empty `#out`. */
export const onClick = (script: string, more = "", label = "Save"): string =>
  `<h1>Account</h1><button id=go>${label}</button><div id=out></div>${more}
   <script>go.onclick = async () => { ${script} }</script>`;

/** A script that handles an event in place of the browser. */
export const on = (
  target: string,
  script: string,
  event = "click",
): string => `<script>document.querySelector("${target}")
  .addEventListener("${event}", async (event) => { event.preventDefault(); ${script} })</script>`;

export const saveAnswers = (...replies: Reply[]): Setting => ({ server: { "/api/save": replies } });

/** Enough ordinary text to make a page a page. */
export const CONTENT = ["Overview", "Billing", "Team", "Devices", "Privacy", "Help", "About us"]
  .map((line) => `<p>${line}</p>`)
  .join("");
