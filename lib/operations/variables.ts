// `${NAME}` in what a step types. The caller gives the values, and whoever wrote the steps never sees them.
import type { Variable } from "../contract/browsing/page-options.ts";
import type { Step } from "../contract/browsing/steps.ts";
import { invalidRequest } from "../contract/errors.ts";
import type { BrowserTask, StepOutcome } from "../contract/workers/browser-task.ts";
import { hideSecrets } from "../secrets/hide.ts";

const USE = /\$(\$?)\{\s*([a-z_]\w*)\s*\}/gi;

/** Without variables, `${NAME}` is text like any other. */
export function withVariables(task: BrowserTask): BrowserTask {
  const { page, verify } = task;
  const { variables = [], secrets = [] } = page;
  if (variables.length === 0) return task;
  const templates: NonNullable<BrowserTask["templates"]> = {};

  function unknown(name: string, index: number): never {
    const inSteps = index - (verify?.setupSteps ?? 0);
    const path = inSteps < 0 ? `setup[${index}].value` : `steps[${inSteps}].value`;
    const message = `${name} is not a variable. Known: ${variables.map((each) => each.name).join(", ")}`;
    throw invalidRequest([{ path, message }], `Nothing was typed. To type \${${name}} itself, write $\${${name}}.`);
  }

  const steps = task.steps.map((step, index): Step => {
    if (step.action !== "fill" && step.action !== "type") return step;
    const used: Variable[] = [];
    const value = step.value.replace(USE, (written, escaped: string, name: string) => {
      if (escaped) return written.slice(1);
      const variable = variables.find((each) => each.name === name) ?? unknown(name, index);
      used.push(variable);
      return variable.value;
    });
    if (used.length > 0) templates[index] = { value: step.value, names: used.map(({ name }) => name) };
    return { ...step, value };
  });
  return {
    ...task,
    steps,
    templates,
    page: { ...page, secrets: [...secrets, ...variables.map(({ value }) => value)] },
  };
}

/** A script's result keeps other secrets, since the caller asked for it. Here the caller must not have them. */
export function hideInScriptResults(outcomes: StepOutcome[], variables: Variable[] = []): void {
  const values = variables.map(({ value }) => value);
  for (const outcome of values.length > 0 ? outcomes : []) {
    if (outcome.action !== "evaluate" || outcome.result === undefined) continue;
    const text = typeof outcome.result === "string" ? outcome.result : JSON.stringify(outcome.result);
    const hidden = hideSecrets(text, values);
    if (hidden !== text) outcome.result = hidden;
  }
}
