import type { z } from "zod";
import { actAnswer, actRequest } from "./browsing/act.ts";
import { pdfAnswer, pdfRequest, screenshotAnswer, screenshotRequest } from "./browsing/capture.ts";
import { diffAnswer, diffRequest } from "./browsing/diff.ts";
import { findTextAnswer, findTextRequest } from "./browsing/find-text.ts";
import { inspectAnswer, inspectRequest } from "./browsing/inspect.ts";
import { observeAnswer, observeRequest } from "./browsing/observe.ts";
import { openAnswer, openRequest } from "./browsing/open.ts";
import { sequenceAnswer, sequenceRequest } from "./browsing/sequence.ts";
import { verifyAnswer, verifyRequest } from "./browsing/verify.ts";
import { waitForChangeAnswer, waitForChangeRequest } from "./browsing/wait-for-change.ts";
import { auditAnswer, auditRequest } from "./diagnosis/audit.ts";
import { logAnswer, logRequest } from "./diagnosis/log.ts";
import { sweepAnswer, sweepRequest } from "./diagnosis/sweep.ts";

/** The metered operations, by their path under `/api/v1`. Routes, OpenAPI, MCP and the client derive from this. */
export const OPERATIONS = {
  verify: { summary: "Act, and judge whether it worked", request: verifyRequest, answer: verifyAnswer },
  open: { summary: "Open a page that stays open, and read it", request: openRequest, answer: openAnswer },
  act: { summary: "Act, and say what happened and what is new", request: actRequest, answer: actAnswer },
  observe: { summary: "Read a page as an outline, with refs", request: observeRequest, answer: observeAnswer },
  screenshot: { summary: "Take a screenshot", request: screenshotRequest, answer: screenshotAnswer },
  pdf: { summary: "Print a page", request: pdfRequest, answer: pdfAnswer },
  inspect: { summary: "List the page's controls", request: inspectRequest, answer: inspectAnswer },
  sequence: { summary: "Run steps in one page", request: sequenceRequest, answer: sequenceAnswer },
  diff: { summary: "Compare two images or pages", request: diffRequest, answer: diffAnswer },
  "wait-for-change": {
    summary: "Wait for a change, a still screen or text",
    request: waitForChangeRequest,
    answer: waitForChangeAnswer,
  },
  "find-text": { summary: "Find text on a page or in an image", request: findTextRequest, answer: findTextAnswer },
  log: { summary: "Read an open page's console and requests", request: logRequest, answer: logAnswer },
  sweep: { summary: "Find what is broken, and what an edit changed", request: sweepRequest, answer: sweepAnswer },
  audit: { summary: "See what a page does when its write fails", request: auditRequest, answer: auditAnswer },
} as const;

export type OperationName = keyof typeof OPERATIONS;
/** As a caller writes it: fields with defaults may be left out. */
export type InputOf<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]["request"]>;
export type RequestOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]["request"]>;
export type AnswerOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]["answer"]>;
