// Names the secrets that a call typed, so that a check can ask for them in place of holding them.
import type { Variable } from "../../contract/browsing/page-options.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import type { Secrets } from "../../secrets/gather.ts";
import { hideSecrets } from "../../secrets/hide.ts";

const LONGEST_NAME = 30;
/** A shell has these already, with values of its own. */
const TAKEN = /^(?:USER|USERNAME|PWD|PATH|HOME|HOST|NAME|LANG|MAIL|SHELL|TERM)$/;

function nameFor(label: string, isPassword: boolean): string {
  const words =
    label
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toUpperCase()
      .match(/[A-Z][A-Z\d]*/g) ?? [];
  const name = words.join("_");
  if (!name || name.length > LONGEST_NAME) return isPassword ? "PASSWORD" : "SECRET";
  return TAKEN.test(name) ? `SITE_${name}` : name;
}

export function secretNamer({ steps, templates, page }: BrowserTask, secrets: Secrets) {
  const known = new Map((page.variables ?? []).map((variable) => [variable.name, variable]));
  const used = new Set<string>();
  return {
    /** What a step is to type, if what it typed was secret. `label` is its field's. */
    name(index: number, wentInSecretField = false, label = ""): string | undefined {
      const [step, template] = [steps[index], templates?.[index]];
      for (const name of template?.names ?? []) used.add(name);
      if (template) return template.value;
      if ((step?.action !== "fill" && step?.action !== "type") || step.value === "") return undefined;
      if (!wentInSecretField && hideSecrets(step.value, secrets) === step.value) return undefined;
      const [, value = "", keys = ""] = /^(.*?)([\r\n\t]*)$/s.exec(step.value) ?? [];
      const stem = nameFor(hideSecrets(label, secrets), wentInSecretField);
      let name = [...known.values()].find((each) => each.value === value)?.name;
      for (let count = 1; name === undefined; count++) {
        const tried = count === 1 ? stem : `${stem}_${count}`;
        if (!known.has(tried)) name = tried;
      }
      known.set(name, known.get(name) ?? { name, value });
      used.add(name);
      return `\${${name}}${keys}`;
    },
    variables: (): Omit<Variable, "value">[] => [...used].map((name) => ({ name, hosts: known.get(name)?.hosts })),
  };
}
