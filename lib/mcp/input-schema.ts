import type { JSONObject, Tool } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { expectation } from "../contract/browsing/expectations.ts";
import { step } from "../contract/browsing/steps.ts";
import { fieldsOf, type JsonSchema, signature, variantsOf } from "../contract/fields.ts";

export interface Advertised {
  /** The lists whose every kind of item is named. */
  spelledOut?: readonly string[];
  /** Shown as required, though the route has another way. */
  needed?: readonly string[];
  /** The descriptions that earlier tools have given, which are not said again. */
  explained: Set<string>;
}

/**
 * What a tool advertises: some fields of its request, without their bounds. The exact schemas would take a model
 * tens of thousands of tokens in every conversation. A call is still checked against them, and may use any field.
 */
export function inputSchema(
  request: z.ZodType,
  shown: readonly string[],
  { spelledOut = [], needed = [], explained }: Advertised,
): Tool["inputSchema"] {
  const fields = fieldsOf(request).filter(({ name }) => shown.includes(name));
  const required = fields.filter((field) => field.required || needed.includes(field.name)).map(({ name }) => name);
  const properties = fields.map(({ name, schema }): [string, JsonSchema] => {
    const items = LISTS[name]?.(spelledOut.includes(name));
    const { description = "" } = schema;
    const said = {
      description: explained.has(description) || SELF_EVIDENT.test(name) ? undefined : schema.description,
    };
    explained.add(description);
    return [name, { ...(items ? { type: "array", items } : compact(schema)), ...said }];
  });
  return {
    type: "object",
    properties: Object.fromEntries(properties) as JSONObject,
    ...(required.length > 0 && { required }),
  };
}

/** A description would tell a model nothing that the name does not. */
const SELF_EVIDENT = /^(?:url|html|width|height|maxTokens|steps|expect|dialogs|text|selector|timeoutSec|gone)$/;

const COMMON_STEP_FIELDS = ["selector", "value", "url", "key", "name", "optional"];

function steps(spelledOut: boolean): JsonSchema {
  if (spelledOut) return flattened(step, COMMON_STEP_FIELDS);
  const text = { type: "string" } as const;
  const properties = { action: text, selector: text, value: text };
  return { type: "object", description: "As in act.", properties, additionalProperties: true };
}

function expectations(spelledOut: boolean): JsonSchema {
  if (spelledOut) return flattened(expectation, ["text", "within", "url", "selector", "not"]);
  const properties = { type: { type: "string" }, text: { type: "string" } } as const;
  return { type: "object", description: "As in act.", properties, additionalProperties: true };
}

const LISTS: Record<string, (spelledOut: boolean) => JsonSchema> = {
  steps,
  setup: steps,
  expect: expectations,
};

/** One object in place of a union, which some models' tool calling refuses, with each variant named in words. */
function flattened(union: typeof step | typeof expectation, typed: string[]): JsonSchema {
  const { variants, shared } = variantsOf(union);
  const all = [...variants.flatMap(({ fields }) => fields), ...shared];
  const signatures = variants.map(({ fields, ...variant }) =>
    signature({
      ...variant,
      fields:
        fields.length > 6
          ? fields.filter(({ name }) => KEPT.includes(name))
          : fields.filter(({ name }) => !RARE.includes(name)),
    }),
  );
  const types = typed.map((name) => [name, { type: all.find((field) => field.name === name)?.schema.type }]);
  return {
    type: "object",
    description: signatures.join(" ").replaceAll(", ", ","),
    properties: {
      [union.def.discriminator]: { type: "string", enum: variants.map(({ name }) => name) },
      ...Object.fromEntries(types),
    },
    required: [union.def.discriminator],
    additionalProperties: true,
  };
}

const RARE = ["operation", "state", "position", "threshold", "ignore"];
/** What is named of a step that has many options. */
const KEPT = ["name", "fullPage", "selector", "mode", "text", "url_b"];

/** Of a union, the first choice, which is the plainest. */
function compact({ anyOf, description, enum: choices, items, properties, ...schema }: JsonSchema): JsonSchema {
  const type = schema.type ?? (anyOf?.[0] as JsonSchema | undefined)?.type ?? "string";
  const inner = Object.entries(properties ?? {}).map(([name, schema]) => [name, compact(schema as JsonSchema)]);
  return {
    type,
    description,
    enum: choices,
    items: items && compact(items as JsonSchema),
    properties: properties && Object.fromEntries(inner),
  };
}
