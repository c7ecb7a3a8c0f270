import { type Command, Option } from "commander";
import type { z } from "zod";
import { pageOptions } from "../../contract/browsing/page-options.ts";
import { fieldsOf } from "../../contract/fields.ts";

/** The command decides these itself. */
const WITHOUT_FLAG = [
  "response_type",
  "webhookUrl",
  "secrets",
  "variables",
  "a",
  "b",
  "url_a",
  "url_b",
  "html_a",
  "html_b",
];

/** Gives a command a flag for each field of its request, and answers with a reader of the flags that were given. */
export function requestOptions(command: Command, request: z.ZodType): () => Record<string, unknown> {
  const fields = fieldsOf(request).filter(({ name }) => !WITHOUT_FLAG.includes(name));
  const options = fields.map(({ name, schema: { type, enum: choices, description, default: fallback } }) => {
    const flag = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
    const takes = choices && choices.length < 4 ? choices.join("|") : (PLACEHOLDERS[String(type)] ?? "value");
    const negated = fallback === true;
    const usage = type === "boolean" ? `--${negated ? "no-" : ""}${flag}` : `--${flag} <${takes}>`;
    const option = new Option(usage, negated ? "" : description);
    option.helpGroup(name in pageOptions.shape ? "Page options:" : "Request:");
    if (type === "array") option.argParser((item, earlier: string[] = []) => [...earlier, item]);
    command.addOption(option);
    return { name, attribute: option.attributeName() };
  });
  return () => {
    const given = options.filter(({ attribute }) => command.getOptionValueSource(attribute) === "cli");
    // One value may be a whole list in JSON, which the contract reads as such.
    const single = (value: unknown) => (Array.isArray(value) && value.length === 1 ? value[0] : value);
    return Object.fromEntries(given.map(({ name, attribute }) => [name, single(command.getOptionValue(attribute))]));
  };
}

const PLACEHOLDERS: Record<string, string> = { integer: "n", number: "n", object: "json", array: "item" };
