// The findings of one run of an audit. Pure, like the verdict that they stand beside.
import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Problem } from "../../contract/browsing/verify.ts";
import type { Fault } from "../../contract/browsing/writes.ts";
import type { AuditFinding, AuditResult } from "../../contract/diagnosis/audit.ts";
import type { Evidence } from "../../contract/evidence.ts";
import { isCaused, isStopped, mayOnlyMeasure } from "../../ledger/ledger.ts";
import { type Analysis, analyse } from "../analysis.ts";
import { contextOf } from "../context.ts";
import { nameRequest, sentence } from "../explain/wording.ts";
import { isFromSteps } from "../reading/steps.ts";
import { claim, complaint, isBlank, isLeftToBrowser, lockedControl, lostTyping, spoiledWrites } from "./reaction.ts";

export interface Run {
  fault: Fault;
  evidence: Evidence;
  expect: Expectation[];
  /** Of its judgement. */
  problems: Problem[];
  /** What password, card and code fields held. */
  secrets: readonly string[];
}

const MET: Record<Fault, string> = {
  500: "was answered 500",
  401: "was answered 401",
  drop: "lost its connection",
  hang: "got no answer",
  "lose-reply": "reached the server, and its answer was lost",
};

/** What the page said during `setup` is no answer to the fault. */
const sinceSetup = (evidence: Evidence): Analysis => analyse({ ...evidence, loaded: undefined });

export function findingsOf(run: Run): Pick<AuditResult, "findings" | "summary"> {
  const { fault, evidence, problems } = run;
  const context = contextOf(sinceSetup(evidence), run.expect);
  const problemOf = (wanted: Problem["code"]) => problems.find(({ code }) => code === wanted)?.message;
  const resultOf = (findings: AuditFinding[], ...parts: (string | undefined)[]) => ({
    findings,
    summary: parts.flatMap((part) => (part ? sentence(part) : [])).join(" "),
  });

  const [write] = spoiledWrites(context);
  if (!write) return resultOf(["no_write"], "The steps sent no write, so nothing was tested", problems[0]?.message);
  const waited = fault === "hang" ? ` in ${Math.round((evidence.endedAt - write.startedAt) / 1000)} s` : "";
  const met = `${nameRequest(write, evidence.before.url)} ${MET[fault]}${waited}`;
  if (isLeftToBrowser(context)) return resultOf([], met, "The form left the page, and the browser shows the failure");

  const [complained, claimed, lost] = [complaint(context), claim(context), lostTyping(context, run.secrets)];
  const [busy] = evidence.busy ?? [];
  const threw = evidence.exceptions.some((each) => isFromSteps(evidence, each)) && problemOf("page_error");
  const found: Record<Exclude<AuditFinding, "no_write">, string | false | undefined> = {
    // That write did work, and a page may have found out.
    claims_success: fault !== "lose-reply" && claimed,
    silent: !complained && !claimed && "The page does not mention the failure",
    // A form that is empty, or believed saved, has nothing to submit.
    stuck: busy ? `It still shows the busy indicator ${busy}` : !lost && !claimed && lockedControl(context),
    loses_input: !(fault === "lose-reply" && claimed) && lost,
    crashes: threw || (isBlank(context) && "It went blank"),
  };
  const held = Object.entries(found).filter((entry): entry is [AuditFinding, string] => !!entry[1]);
  const findings = held.map(([finding]) => finding);
  return resultOf(findings, met, complained, ...held.map(([, why]) => why), problemOf("step_failed"));
}

/** More waiting cannot help: the page has reported the failure, and can be used again. */
export function hasRecovered(evidence: Evidence): boolean {
  const analysis = sinceSetup(evidence);
  if (spoiledWrites(analysis).length === 0 || isLeftToBrowser(analysis)) return true;
  return complaint(analysis) !== undefined && lockedControl(analysis) === undefined;
}

/** The name of a write that `setup` tried to send and could not. */
export function stoppedInSetup(evidence: Evidence): string | undefined {
  const write = analyse(evidence).requests.find(
    (each) =>
      isStopped(each) && isCaused(each) && !mayOnlyMeasure(each) && each.step >= 0 && !isFromSteps(evidence, each),
  );
  return write && nameRequest(write, evidence.before.url);
}

export function summarizeAudit(results: Pick<AuditResult, "fault" | "findings">[]): string {
  if (results.every(({ findings }) => findings.includes("no_write")))
    return "The steps sent no write, so nothing was tested.";
  const handled = results.filter(({ findings }) => findings.length === 0).length;
  const pairs = results.flatMap(({ fault, findings }) => findings.map((finding) => ({ fault, finding })));
  const found = [...Map.groupBy(pairs, ({ finding }) => finding)].map(
    ([finding, some]) => `${finding} (${some.map(({ fault }) => fault).join(", ")})`,
  );
  const score = `The page handled ${handled} of ${results.length} fault${results.length === 1 ? "" : "s"}.`;
  return found.length > 0 ? `${score} Found: ${found.join("; ")}.` : score;
}
