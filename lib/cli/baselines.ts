// --update-baselines: each `looksLike` that names a file becomes a screenshot, taken where it would have been checked.
import { resolve } from "node:path";
import type { Expectation } from "../contract/browsing/expectations.ts";
import { type Step, steps as stepsSchema } from "../contract/browsing/steps.ts";
import type { VerifyAnswer, VerifyRequest } from "../contract/browsing/verify.ts";
import type { ImageReference } from "../contract/values.ts";
import { IMAGE_FILE, isAddress } from "./files.ts";
import type { Output } from "./operations.ts";
import { mistake } from "./terminal.ts";

export interface Baseline {
  path: string;
  phase: "setup" | "steps";
  step_index: number;
}

/** Changes the request in place. `folderOf` says where a top-level field's paths start. */
export function replaceBaselines(request: VerifyRequest, folderOf: (field: string) => string): Baseline[] {
  const paths = new Map<Step, string>();
  const screenshots = new Set([...request.setup, ...request.steps].map((step) => "name" in step && step.name));

  function split(expect: Expectation[], field: string): { kept: Expectation[]; shots: Step[] } {
    const kept: Expectation[] = [];
    const shots: Step[] = [];
    for (const each of expect) {
      const namesFile = each.type === "looksLike" && IMAGE_FILE.test(each.baseline) && !isAddress(each.baseline);
      if (!namesFile || each.not || screenshots.has(each.baseline)) {
        kept.push(each);
        continue;
      }
      const { baseline, within: selector, fullPage } = each;
      if (request.before) throw mistake("--update-baselines needs a page, not images.");
      if (!/\.png$/i.test(baseline)) throw mistake(`${baseline}: a baseline is written as PNG, so name it .png`);
      const [shot] = stepsSchema.parse([{ action: "screenshot", selector, fullPage, mask: request.mask }]) as [Step];
      paths.set(shot, resolve(folderOf(field), baseline));
      shots.push(shot);
    }
    return { kept, shots };
  }

  for (const phase of PHASES)
    request[phase] = request[phase].flatMap((step) => {
      if (step.action !== "expect") return step;
      const { kept, shots } = split(step.expect, phase);
      return kept.length > 0 ? [{ ...step, expect: kept }, ...shots] : shots;
    });
  const { kept, shots } = split(request.expect, "expect");
  request.expect = kept;
  request.steps.push(...shots);
  return PHASES.flatMap((phase) =>
    request[phase].flatMap((step, step_index) => {
      const path = paths.get(step);
      return path ? { path, phase, step_index } : [];
    }),
  );
}

const PHASES = ["setup", "steps"] as const;

/** A page on which anything else went wrong must not become what later pages are held to. */
export function tellUpdate(
  told: Output,
  { checks, problems, step_results }: VerifyAnswer,
  baselines: Baseline[],
): Output {
  if (problems.length > 0 || checks.some(({ passed }) => !passed))
    return { ...told, lines: [...told.lines, "No baseline was written."] };
  const files = baselines.map(({ path, phase, step_index }) => {
    const step = step_results.find((each) => each.phase === phase && each.step_index === step_index);
    return { path, id: (step?.result as { image?: ImageReference } | undefined)?.image?.id, always: true };
  });
  return {
    ...told,
    outcome: "pass",
    lines: ["The baselines are the page as it is now."],
    files: [...files, ...(told.files ?? [])],
  };
}
