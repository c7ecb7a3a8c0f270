// What an answer says when the page wants something that only a person can give, and a person can see the page.
import type { Judgement } from "../contract/browsing/verify.ts";
import type { Browsed } from "./browse.ts";

const ASK = "Ask the person to complete it in the browser window. When they have, observe the page and go on.";

/** Only a live page is still there to be used. */
const staysInWindow = ({ state, task }: Browsed): boolean => task.live !== undefined && state?.options?.headed === true;

export function askingThePerson<Answer extends object>(answer: Answer, browsed: Browsed): Answer {
  const { summary, problems = [] }: Partial<Judgement> = answer;
  const asks = staysInWindow(browsed) && problems.some(({ code }) => code === "challenge");
  return asks ? { ...answer, summary: `${summary} ${ASK}` } : answer;
}
