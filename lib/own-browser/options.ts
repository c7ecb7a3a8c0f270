// What `verify` takes and gives in the caller's own page: the fields of /verify that need no page of ours.
import type { z } from "zod";
import type { Expectation, ExpectationOf } from "../contract/browsing/expectations.ts";
import {
  type Check,
  checkRecheckExpectations,
  type VerifyAnswer,
  type VerifyRequest,
  verifyFields,
} from "../contract/browsing/verify.ts";
import { parseRequest } from "../contract/loose.ts";

const ownFields = verifyFields.pick({
  expect: true,
  allow: true,
  recheck: true,
  timeoutSec: true,
  mask: true,
  expected: true,
  record: true,
  observe: true,
  maxTokens: true,
  evidence: true,
});

const ownRequest = ownFields.superRefine((request, context) => {
  if (request.recheck) checkRecheckExpectations(request, context);
});

/** A baseline is a screenshot, or the path of one. */
type OwnExpectation =
  | Exclude<Expectation, { type: "looksLike" }>
  | (Omit<ExpectationOf<"looksLike">, "baseline"> & { baseline: Uint8Array | string });

export interface VerifyOptions extends Omit<z.input<typeof ownFields>, "expect"> {
  expect?: OwnExpectation[];
  /** Prepares the action. Changes caused by `setup` do not count as evidence. */
  setup?: () => unknown;
}

type WithImage<Part> = Omit<Part, "image"> & { image?: Buffer };

export interface VerifyResult
  extends Omit<VerifyAnswer, "images" | "checks" | "recheck" | "recording" | "reportId" | "reportUrl"> {
  checks: WithImage<Check>[];
  recheck?: WithImage<NonNullable<VerifyAnswer["recheck"]>>;
  /** PNG files. */
  images: Record<keyof VerifyAnswer["images"], Buffer>;
  /** With `record`: an animated WebP. */
  recording?: Buffer;
  /** The report, as one HTML document with its screenshots inside. */
  report(): string;
}

export function requestFrom({ setup: _, ...options }: VerifyOptions): VerifyRequest {
  const expect = [options.expect ?? []]
    .flat()
    .map((each) =>
      each?.type === "looksLike" && each.baseline instanceof Uint8Array
        ? { ...each, baseline: `data:image/png;base64,${Buffer.from(each.baseline).toString("base64")}` }
        : each,
    );
  return { ...verifyFields.parse({}), ...parseRequest(ownRequest, { ...options, expect }).request };
}

export interface Watch extends AsyncDisposable {
  /** Takes Afterimage out of the page. Closing the page does as well. */
  stop(): Promise<void>;
}
