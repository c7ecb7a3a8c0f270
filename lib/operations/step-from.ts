import { type Action, type StepOf, step } from "../contract/browsing/steps.ts";

/** The step that a route stands for: parsing keeps that step's own fields and drops the page's. */
export function stepFrom<Name extends Action>(action: Name, fields: object): StepOf<Name> {
  return step.parse({ ...fields, action }) as StepOf<Name>;
}
