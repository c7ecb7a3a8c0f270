import type { InputOf, OperationName } from "./operations.ts";
import type { RouteName } from "./routes.ts";

export interface Example<Request = object> {
  summary: string;
  value: Request;
}

type Examples = { [Name in OperationName]: Record<string, Example<InputOf<Name>>> };

/** Requests that run as they are against the service at `base`. OpenAPI, `/docs` and the playground show them. */
export function operationExamples(base: string): Examples {
  const url = `${base}/demo`;
  const save = { action: "click", selector: "#save" } as const;
  const saveOn = (page: string): Pick<InputOf<"verify">, "url" | "steps" | "expect"> => ({
    url: page,
    steps: [save],
    expect: [{ type: "text", text: "Settings saved" }],
  });
  return {
    verify: {
      saved: { summary: "A save that works", value: saveOn(url) },
      silent: { summary: "A save that only looks successful", value: saveOn(`${url}?fault=silent`) },
      dead: { summary: "A button that does nothing", value: { ...saveOn(`${url}?fault=dead`), timeoutSec: 1 } },
      invalid: {
        summary: "A form with a bad email",
        value: {
          url,
          setup: [{ action: "fill", selector: "#email", value: "demo.example.com" }],
          ...saveOn(url),
          timeoutSec: 1,
        },
      },
      forgotten: {
        summary: "A save that is gone after a reload",
        value: {
          ...saveOn(url),
          setup: [{ action: "fill", selector: "#name", value: "Ada" }],
          recheck: { expect: [{ type: "element", selector: "#name", value: "Ada" }] },
          timeoutSec: 1,
        },
      },
      filmed: { summary: "A slow save, on video", value: { ...saveOn(`${url}?fault=slow`), record: true } },
      job: { summary: "A save as a job", value: { ...saveOn(url), async: true, totalTimeoutSec: 90 } },
    },
    open: {
      page: { summary: "A page to work on, step by step", value: { url, idleSec: 120 } },
      held: { summary: "A page whose writes wait for you", value: { url, idleSec: 120, writes: "hold" } },
    },
    act: { save: { summary: "Act, and see what is new", value: { url, steps: [save] } } },
    observe: { outline: { summary: "A page as a model should read it", value: { url } } },
    screenshot: { phone: { summary: "A screenshot on a phone", value: { url, viewportDevice: "iphone_se" } } },
    pdf: { letter: { summary: "A page on Letter paper", value: { url, format: "Letter" } } },
    inspect: { form: { summary: "List the controls", value: { url, limit: 5 } } },
    sequence: {
      save: {
        summary: "Fill, save and take a screenshot",
        value: { url, steps: [{ action: "fill", selector: "#name", value: "Ada" }, save, { action: "screenshot" }] },
      },
    },
    diff: { pages: { summary: "What differs between two pages", value: { url_a: url, url_b: `${url}?fault=slow` } } },
    "wait-for-change": {
      slow: {
        summary: "Wait for a slow save",
        value: { url: `${url}?fault=slow`, steps: [save], mode: "text", text: "Settings saved" },
      },
    },
    // It needs the id of an open page.
    log: {},
    sweep: { pages: { summary: "Layout faults on a phone and a desktop", value: { urls: [url] } } },
    audit: {
      silent: {
        summary: "A page that hides a failed save",
        value: { ...saveOn(`${url}?fault=silent`), faults: ["500", "drop"], timeoutSec: 1 },
      },
    },
    "find-text": { label: { summary: "Find words on a page", value: { url, query: "weekly digest" } } },
  };
}

export const ROUTE_EXAMPLES: Partial<Record<RouteName, Record<string, Example>>> = {
  createKey: { free: { summary: "A free key", value: { name: "my agent" } } },
  changeKey: { upgrade: { summary: "Move a key to another plan", value: { plan: "starter" } } },
  changeOwnKey: { live: { summary: "Make sessions live", value: { liveSessions: true } } },
  createSession: {
    live: { summary: "A page that stays open", value: { live: true } },
    cookie: { summary: "Start with a cookie", value: { cookies: ["theme=dark"] } },
  },
};
