import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Download } from "../../contract/evidence.ts";
import { fold } from "../../text/match.ts";
import { matchesWildcard } from "../../text/url-pattern.ts";
import type { Analysis } from "../analysis.ts";
import { describeDownload, quoted } from "../explain/wording.ts";
import { isFromSteps } from "../reading/steps.ts";
import type { CheckDetail } from "./detail.ts";

export function findDownload({ name = "*", text, not }: ExpectationOf<"download">, analysis: Analysis): CheckDetail {
  const made = analysis.downloads.filter((download) => isFromSteps(analysis, download));
  const named = made.filter((download) => matchesWildcard(fold(name), fold(download.name)));
  const arrived = named.filter(({ state }) => state !== "failed" && state !== "running");
  const hasText = ({ holds }: Download) => text === undefined || holds?.find((each) => each.text === text)?.found;
  const found = arrived.find(hasText);
  const unread = arrived.find((download) => hasText(download) === undefined);
  const running = named.find(({ state }) => state === "running");
  const shown = found ?? unread ?? running ?? arrived.at(-1) ?? named.at(-1) ?? made.at(-1);
  const lack = shown === unread ? ", and could not be read as text" : `, and does not contain ${quoted(text ?? "")}`;
  const isWanting = shown && !found && arrived.includes(shown);
  return {
    holds: found !== undefined,
    heldBefore: false,
    unknown: !found && (!!unread || !!running || analysis.dropped.includes("downloads")),
    doubt: found?.size === 0 && !not ? `The downloaded file ${quoted(found.name)} is empty` : undefined,
    actual: shown ? describeDownload(shown, analysis) + (isWanting ? lack : "") : "nothing was downloaded",
  };
}
