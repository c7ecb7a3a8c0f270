// `${NAME}` in a request file. Only names that the command line gives are filled in, and their values are secrets.
import type { Variable } from "../../contract/browsing/page-options.ts";
import { SHORTEST_PASSWORD } from "../../secrets/gather.ts";
import { hostIn } from "../../text/hosts.ts";
import { mistake } from "../terminal.ts";

export type Variables = readonly Variable[];

export interface VariableFlags {
  var?: string[];
  env?: string[];
}

const NAME = /^[a-z_]\w*$/i;
const USE = /\$\{([a-z_]\w*)\}/gi;

/** Reads `NAME` and `NAME@host`. No message repeats an argument that is not a name, since it may be the value. */
export function namesIn(written: string[]): Omit<Variable, "value">[] {
  const read = written
    .flatMap((names) => names.trim().split(/\s*,\s*/))
    .map((each) => {
      const [, name = "", where] = /^([^@]*)(?:@(.*))?$/s.exec(each) ?? [];
      if (!NAME.test(name))
        throw mistake("--env takes the name of an environment variable, as in --env PASSWORD or PASSWORD@example.com.");
      const host = where === undefined ? undefined : hostIn(where);
      if (where !== undefined && !host)
        throw mistake("--env takes one whole host after @, as in PASSWORD@login.example.com.");
      return { name, host };
    });
  return [...Map.groupBy(read, ({ name }) => name)].map(([name, uses]) => {
    const hosts = [...new Set(uses.flatMap(({ host }) => host ?? []))];
    return hosts.length > 0 ? { name, hosts } : { name };
  });
}

export function variablesFrom(flags: VariableFlags, env: NodeJS.ProcessEnv): Variable[] {
  const fromEnv = namesIn(flags.env ?? []).map(({ name, hosts }) => {
    const value = env[name];
    // A CI system gives a secret that it withholds as an empty one.
    if (!value) throw mistake(`--env: ${name === name.toUpperCase() ? name : "the variable"} is not set, or is empty.`);
    return { name, value, hosts };
  });
  const given = (flags.var ?? []).map((pair) => {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    if (!NAME.test(name)) throw mistake("--var takes NAME=value, where NAME is letters, digits and _.");
    return { name, value };
  });
  return [...new Map([...fromEnv, ...given].map((each) => [each.name, each])).values()];
}

/** Fills in the values of a parsed file, so that no value can add a field to it. `unknown` hears of the names that stay.
 * With `leavesTyping`, what steps type is left for the service, which alone knows on which host that will be.
 */
export function fillIn<Value>(
  value: Value,
  variables: Variables,
  unknown: (name: string) => void,
  leavesTyping = false,
): Value {
  if (typeof value === "string")
    return value.replace(USE, (written, name: string) => {
      const variable = variables.find((each) => each.name === name);
      if (!variable) unknown(name);
      return variable && !variable.hosts ? variable.value : written;
    }) as Value;
  if (Array.isArray(value)) return value.map((item) => fillIn(item, variables, unknown, leavesTyping)) as Value;
  if (typeof value !== "object" || value === null) return value;
  const isLeft = (key: string) =>
    leavesTyping && key === "value" && /^(?:fill|type)$/i.test(String(Reflect.get(value, "action")));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      isLeft(key) ? item : fillIn(item, variables, unknown, leavesTyping),
    ]),
  ) as Value;
}

export const secretsIn = (variables: Variables): string[] =>
  variables.map(({ value }) => value).filter((value) => value.trim().length >= SHORTEST_PASSWORD);
