// Who carries out a case and judges it: Afterimage, or Playwright.
import type { Case, SignIn } from "./app.ts";
import type { Condition } from "./conditions.ts";
import type { Watch } from "./gateway.ts";
import type { Answer, Score } from "./score.ts";

export type Judge = "Afterimage" | "Playwright";

export interface Driver extends AsyncDisposable {
  judge: Judge;
  /** Those that it can be tried in. */
  conditions: Condition[];
  score(condition: Condition, happened: boolean, answer: Answer): Score;
  /** A browser state of its own, signed in if `signIn` is given. */
  openSession(origin: string, signIn?: SignIn): Promise<Session>;
}

export interface Session extends AsyncDisposable {
  attempt(task: Case, condition: Condition, watch: Watch): Promise<Exchange>;
}

export interface Exchange {
  request: object;
  answer: Answer;
  /** All that the verdict was made from, if that was asked for. */
  evidence?: object;
}
