import type { Fault } from "./gateway.ts";

export interface Condition {
  name: string;
  fault?: Fault;
  /** The input is one that the app turns down. */
  refused?: boolean;
  /** The call has no `expect`. */
  nothingExpected?: boolean;
  /** The call has a `recheck`. */
  rechecked?: boolean;
}

export const CONDITIONS: Condition[] = [
  { name: "works" },
  { name: "slow", fault: "slow" },
  { name: "refused", refused: true },
  { name: "502", fault: "502" },
  { name: "dropped", fault: "dropped" },
  { name: "signed out", fault: "signed out" },
  { name: "reply lost", fault: "reply lost" },
  { name: "works, nothing expected", nothingExpected: true },
  { name: "refused, nothing expected", refused: true, nothingExpected: true },
  { name: "502, rechecked", fault: "502", rechecked: true },
  { name: "reply lost, rechecked", fault: "reply lost", rechecked: true },
];

export const shouldWork = ({ fault, refused }: Condition): boolean => !refused && (!fault || fault === "slow");

/** With an expectation and no recheck: what an assertion can say too. */
export const isPlain = ({ nothingExpected, rechecked }: Condition): boolean => !nothingExpected && !rechecked;
