import type { AnswerOf, OperationName, RequestOf } from "../contract/operations.ts";
import { act } from "./act.ts";
import type { Browsed } from "./browse.ts";
import { recordOf } from "./checks/record.ts";
import { audit } from "./diagnosis/audit.ts";
import { sweep } from "./diagnosis/sweep.ts";
import { diff } from "./diff.ts";
import { findText } from "./find-text.ts";
import { inspect, log, observe, pdf, screenshot, waitForChange } from "./one-page.ts";
import { open } from "./open.ts";
import { askingThePerson } from "./person.ts";
import { sequence } from "./sequence.ts";
import type { Services } from "./services.ts";
import { verify } from "./verify.ts";

const RUN: { [Name in OperationName]: (request: RequestOf<Name>, services: Services) => Promise<AnswerOf<Name>> } = {
  verify,
  open,
  act,
  observe,
  screenshot,
  pdf,
  inspect,
  sequence,
  diff,
  "wait-for-change": waitForChange,
  "find-text": findText,
  log,
  sweep,
  audit,
};

/** Only a live session's calls follow on from each other, as a check's steps do. */
async function record(browsed: Browsed | undefined, answer: object, services: Services): Promise<void> {
  const sessionId = browsed?.task.live?.sessionId;
  const judged: Partial<AnswerOf<"verify">> = answer;
  const action = browsed && sessionId && recordOf(browsed.task, browsed, judged, services.secrets());
  if (action) await services.saveAction?.(sessionId, action, judged.reportId);
}

/** The one path that HTTP, jobs and MCP share. */
export async function runOperation<Name extends OperationName>(
  name: Name,
  request: RequestOf<Name>,
  services: Services,
): Promise<AnswerOf<Name>> {
  let browsed: Browsed | undefined;
  const browser: Services["browser"] = async (task) => {
    const result = await services.browser(task);
    browsed = { ...result, task };
    return result;
  };
  // These only try things out beside a session, and are no part of what it did.
  if (name === "sweep" || name === "audit") return RUN[name](request, services);
  const answer = await RUN[name](request, { ...services, browser }).catch(async (error: unknown) => {
    await record(browsed, {}, services);
    throw error;
  });
  await record(browsed, answer, services);
  return browsed ? askingThePerson(answer, browsed) : answer;
}
