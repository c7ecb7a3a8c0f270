// The expectations that the browser evaluated in the page, and the one about its console.
import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Look } from "../../contract/evidence.ts";
import { probeOf } from "../../evidence/probes.ts";
import { fold } from "../../text/match.ts";
import type { Analysis } from "../analysis.ts";
import { quoted } from "../explain/wording.ts";
import type { CheckDetail } from "./detail.ts";

const LEVELS = ["log", "warning", "error"];

export function findProbed(
  expectation: ExpectationOf<"storage" | "value" | "layout">,
  analysis: Analysis,
): CheckDetail {
  const readingIn = ({ readings = [] }: Look) => readings.find(({ probe }) => probe === probeOf(expectation));
  const [before, after] = [readingIn(analysis.before), readingIn(analysis.after)];
  const holds = after?.holds ?? false;
  return {
    holds,
    // What was not asked before the steps may have been so all along.
    heldBefore: before?.holds ?? holds,
    seenEarlier: before?.holds,
    unknown: !after || (after.failed && expectation.not),
    actual: after?.actual ?? "the page could not be asked",
  };
}

export function findLogged({ level = "log", text }: ExpectationOf<"console">, { logged }: Analysis): CheckDetail {
  const found = logged?.lines.find(
    (line) => LEVELS.indexOf(line.level) >= LEVELS.indexOf(level) && fold(line.text).includes(fold(text ?? "")),
  );
  return {
    holds: found !== undefined,
    heldBefore: false,
    // Without text, a typo cannot cause a false match.
    seenEarlier: text === undefined,
    unknown: !found && (!logged || logged.overflowed.some((full) => LEVELS.indexOf(full) >= LEVELS.indexOf(level))),
    actual: found
      ? `the page logged the ${found.level} ${quoted(found.text)}`.replace("the log ", "")
      : "the page logged no such line",
  };
}
