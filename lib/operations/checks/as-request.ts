// A check as a request for /verify. Its last action is the one that is judged, and `expect` steps guard the others.
import { Document } from "yaml";
import type { Expectation } from "../../contract/browsing/expectations.ts";
import type { Step } from "../../contract/browsing/steps.ts";
import { ApiError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Check, Expected } from "./check.ts";

const plain = ({ redirect: _, except: __, ...expectation }: Expected): Expectation => expectation;
const guard = (expect: Expected[]): Step[] =>
  expect.length > 0 ? [{ action: "expect", expect: expect.map(plain) }] : [];

export function requestOf({ options, actions }: Check): Record<string, unknown> {
  const setup = actions.slice(0, -1).flatMap(({ steps, expect }) => {
    const guarded = steps.flatMap((each, index) => [
      each.step,
      ...guard([...each.expect, ...(index === steps.length - 1 ? expect : [])]),
    ]);
    return steps.length > 0 ? guarded : guard(expect);
  });
  const { steps = [], expect = [] } = actions.at(-1) ?? {};
  if (setup.length + steps.length > LIMITS.steps) {
    const hint = "The format playwright has no such limit.";
    throw new ApiError(
      "too_large",
      `The check has ${setup.length + steps.length} steps, and a request may have ${LIMITS.steps}.`,
      { hint },
    );
  }
  return {
    ...options,
    ...(setup.length > 0 && { setup }),
    steps: steps.map(({ step }) => step),
    expect: [...steps.flatMap((each) => each.expect), ...expect].slice(0, LIMITS.expectations).map(plain),
  };
}

export const leftOutNote = ({ leftOut }: Check): string[] =>
  leftOut > 0 ? [`Left out: ${leftOut === 1 ? "1 action" : `${leftOut} actions`} that failed in the session.`] : [];

export function yamlOf(check: Check): string {
  const request = JSON.parse(JSON.stringify(requestOf(check)));
  const document = new Document(request, { aliasDuplicateObjects: false });
  // One line for each step, as people write them.
  for (const list of ["setup", "steps", "expect"])
    for (const [index, item] of (request[list] ?? []).entries())
      if (item.action !== "expect") document.setIn([list, index], document.createNode(item, { flow: true }));
      else
        document.setIn(
          [list, index, "expect"],
          document.createNode(item.expect.map((each: object) => document.createNode(each, { flow: true }))),
        );
  const flags = check.variables.flatMap(({ name, hosts }) =>
    (hosts ?? [""]).map((host) => ` --env ${name}${host && `@${host.replace(/[^\w.:[\]-]/g, "")}`}`),
  );
  document.commentBefore = [`Run it with: afterimage verify FILE${flags.join("")}`, ...leftOutNote(check)]
    .map((line) => ` ${line}`)
    .join("\n");
  return document.toString({ lineWidth: 0 });
}
