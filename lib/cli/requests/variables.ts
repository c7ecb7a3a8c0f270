// `${NAME}` in a request file. Only names that the command line gives are filled in, and their values are secrets.
import { SHORTEST_PASSWORD } from "../../secrets/gather.ts";
import { mistake } from "../terminal.ts";

export type Variables = ReadonlyMap<string, string>;

export interface VariableFlags {
  var?: string[];
  env?: string[];
}

const NAME = /^[a-z_]\w*$/i;
const USE = /\$\{([a-z_]\w*)\}/gi;

/** No message repeats an argument that is not a name, since it may be the value. */
export function variablesFrom(flags: VariableFlags, env: NodeJS.ProcessEnv): Variables {
  const fromEnv = (flags.env ?? [])
    .flatMap((names) => names.split(/\s*,\s*/))
    .map((name) => {
      if (!NAME.test(name)) throw mistake("--env takes the name of an environment variable, as in --env PASSWORD.");
      const value = env[name];
      // A CI system gives a secret that it withholds as an empty one.
      if (!value)
        throw mistake(`--env: ${name === name.toUpperCase() ? name : "the variable"} is not set, or is empty.`);
      return [name, value] as const;
    });
  const given = (flags.var ?? []).map((pair) => {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    if (!NAME.test(name)) throw mistake("--var takes NAME=value, where NAME is letters, digits and _.");
    return [name, value] as const;
  });
  return new Map([...fromEnv, ...given]);
}

/** Fills in the values of a parsed file, so that no value can add a field to it. `unknown` hears of the names that stay. */
export function fillIn<Value>(value: Value, variables: Variables, unknown: (name: string) => void): Value {
  if (typeof value === "string")
    return value.replace(USE, (written, name: string) => {
      if (!variables.has(name)) unknown(name);
      return variables.get(name) ?? written;
    }) as Value;
  if (Array.isArray(value)) return value.map((item) => fillIn(item, variables, unknown)) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, fillIn(item, variables, unknown)]),
  ) as Value;
}

export const secretsIn = (variables: Variables): string[] =>
  [...variables.values()].filter((value) => value.trim().length >= SHORTEST_PASSWORD);
