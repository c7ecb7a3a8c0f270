import { z } from "zod";
import { pageMetadata } from "../browsing/capture.ts";
import type { Expectation } from "../browsing/expectations.ts";
import { foundText } from "../browsing/find-text.ts";
import { inspection, pageElement } from "../browsing/inspect.ts";
import { observation } from "../browsing/observe.ts";
import type { PageOptions } from "../browsing/page-options.ts";
import { stepResult } from "../browsing/sequence.ts";
import type { Step } from "../browsing/steps.ts";
import type { Allowance } from "../browsing/verify.ts";
import { watched } from "../browsing/wait-for-change.ts";
import type { Release } from "../browsing/writes.ts";
import { type LogQuery, pageLog } from "../diagnosis/log.ts";
import { standingProblems } from "../diagnosis/problems.ts";
import { ERROR_STATUS, type ErrorCode } from "../errors.ts";
import { evidence, recheckEvidence } from "../evidence.ts";
import { type SavedState, savedState } from "../resources/saved-state.ts";
import type { LiveTerms } from "../resources/sessions.ts";
import { anyBox, warning } from "../values.ts";
import { examined, type Sweep } from "./sweep-task.ts";
import { type ImageSource, storedImage } from "./work.ts";

/** Every page route is one of these: open a page, run steps, and bring back pixels and facts. */
export interface BrowserTask {
  page: PageOptions;
  steps: Step[];
  /** What the image references in steps and expectations stand for. Any other is an earlier screenshot's name. */
  images?: Record<string, ImageSource>;
  /** By a step's index: its value as it was written, and the variables that have been filled into it. */
  templates?: Record<number, { value: string; names: string[] }>;
  /** A session's state. With it, the result carries the state at the end. */
  state?: SavedState;
  /** The page stays open for the session's next call. */
  live?: LiveTerms;
  /** Take a screenshot, with the error across it, when a step fails. */
  screenshotOnFailure?: boolean;
  /** Ends the wait of the page's held writes, before anything else. */
  release?: Release;
  /** The ids of the writes that `release` is for, if not all. */
  only?: string[];
  /** Record a video of the steps. */
  record?: boolean;
  observeAfterEachStep?: boolean;
  /** Gather evidence round the steps. */
  verify?: Verification;
  /** In place of steps. */
  sweep?: Sweep;
  /** In place of everything else: read a live page's log. */
  log?: LogQuery;
}

export interface PageClosing {
  /** A session's id. */
  closePageOf: string;
}

export interface Verification {
  /** How many of the steps only lead up to the action. */
  setupSteps: number;
  expect: Expectation[];
  timeoutSec: number;
  mask: string[];
  listElements: boolean;
  /** Add the outline, in this many tokens. */
  outlineTokens?: number;
  /** Take screenshots only if the verdict may hang on them. */
  skipsScreenshots?: boolean;
  allow?: Allowance[];
  /** The steps meet a fault, and what the page does about it is waited for. */
  audit?: { setupMayWrite: boolean };
  recheck?: { url?: string; expect: Expectation[] };
}

/** What a step made, besides its result. */
const product = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("screenshot"),
    image: storedImage,
    masked: z.array(anyBox),
    tiles: z.array(storedImage).optional(),
    metadata: pageMetadata.optional(),
  }),
  z.object({ kind: z.literal("pdf"), data: z.string() }),
  z.object({ kind: z.literal("inspection"), inspection }),
  z.object({ kind: z.literal("observation"), observation }),
  z.object({ kind: z.literal("watched"), watched: watched.extend({ image: storedImage }) }),
  z.object({ kind: z.literal("text"), found: foundText }),
  z.object({ kind: z.literal("to-read"), image: storedImage }),
  z.object({ kind: z.literal("to-compare"), a: storedImage, b: storedImage }),
]);
export type Product = z.infer<typeof product>;

const stepOutcome = stepResult.extend({
  product: product.optional(),
  /** It typed into a field for a secret, such as a password. */
  secret: z.boolean().optional(),
});
export type StepOutcome = z.infer<typeof stepOutcome>;

const gathered = z.object({
  evidence,
  screenshots: z.object({ before: storedImage, after: storedImage, masked: z.array(anyBox) }).optional(),
  outline: z.string().optional(),
  likenessImages: z.array(z.object({ index: z.number(), image: storedImage })),
  recording: storedImage.optional(),
  elements: z.array(pageElement).optional(),
  recheck: z.object({ evidence: recheckEvidence, image: storedImage.optional() }).optional(),
});
export type Gathered = z.infer<typeof gathered>;

export const browserResult = z.object({
  outcomes: z.array(stepOutcome),
  warnings: z.array(warning),
  httpStatusCode: z.number().optional(),
  failureScreenshot: storedImage.optional(),
  recording: storedImage.optional(),
  gathered: gathered.optional(),
  swept: z.array(examined).optional(),
  log: pageLog.optional(),
  /** Where the last step looked at the page. */
  problems: standingProblems,
  state: savedState.optional(),
  /** What the page's secret fields have held. */
  typedSecrets: z.array(z.string()).readonly().optional(),
  /** `secrets` are those of all the calls that the page has served. */
  live: z.object({ hasPage: z.boolean(), secrets: z.array(z.string()) }).optional(),
  /** For each selector that would find nothing on another day, one that would. Only for a live page. */
  lasting: z.record(z.string(), z.string()).optional(),
  /** Why the call as a whole could not go on. `outcomes` still says which steps ran. */
  failure: z
    .object({
      code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
      error: z.string(),
      hint: z.string().optional(),
      issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
    })
    .optional(),
});
export type BrowserResult = z.infer<typeof browserResult>;
