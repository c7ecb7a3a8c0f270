import { EVIDENCE_VERSION, noHappenings } from "../../lib/contract/evidence.ts";
// Evidence made by hand, for the tests that need no browser.
import { judge } from "../../lib/verdict/judge.ts";
import { EMPTY_LOOK } from "../../lib/verdict/reading/steps.ts";

export const PAGE = "https://shop.test/account";
export const BOX = { x: 20, y: 200, width: 100, height: 20 };

export const passage = (text, more = {}) => ({ key: text, text, box: BOX, ...more });
export const look = (passages, more = {}) => ({ ...EMPTY_LOOK, url: PAGE, document: "first", passages, ...more });
let requests = 0;
const endingBy = ({ status = 200, ...more }) =>
  "networkError" in more ? undefined : { state: status < 400 ? "accepted" : status < 500 ? "refused" : "failed" };
export const sent = (path, more = {}) => ({
  id: `r${++requests}`,
  step: 0,
  method: "POST",
  url: new URL(path, PAGE).href,
  type: "Fetch",
  status: 200,
  ending: endingBy(more),
  startedAt: 1000,
  endedAt: 1010,
  ...more,
});

/** A click that made the page say "Saved", unless `changes` say otherwise. */
export const evidenceOf = (changes = {}) => ({
  ...noHappenings(),
  version: EVIDENCE_VERSION,
  dropped: [],
  firstStep: 0,
  stepCount: 1,
  inputs: [{ step: 0, action: "click", commits: true, domChanged: true }],
  before: look([passage("Account")]),
  after: look([passage("Account"), passage("Saved", { written: true })]),
  endedAt: 2000,
  pending: [],
  likeness: [],
  ...changes,
});

const comparison = {
  identical: false,
  changed: true,
  ssim: 0.9,
  changedFraction: 0.01,
  regions: [{ ...BOX, kind: "added" }],
};

export const judged = (evidence, expect = [{ type: "text", text: "Saved" }], failedStep = undefined) =>
  judge({ ...evidence, expect, comparison, failedStep });
