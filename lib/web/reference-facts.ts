import { expectation } from "../contract/browsing/expectations.ts";
import { pageOptions } from "../contract/browsing/page-options.ts";
import { step } from "../contract/browsing/steps.ts";
import { ERROR_STATUS } from "../contract/errors.ts";
import { operationExamples } from "../contract/examples.ts";
import { type Field, fieldsOf, type JsonSchema, variantsOf } from "../contract/fields.ts";
import { OPERATIONS, type OperationName } from "../contract/operations.ts";
import { ROUTES, type Route } from "../contract/routes.ts";
import { milliseconds } from "../contract/values.ts";
import { guides } from "./guides.ts";
import { curlCommand } from "./written.ts";

export const BASICS = [
  "Every route is under /api/v1, and takes the key in x-api-key or as a Bearer token. POST /api/v1/keys gives a free one where sign-up is open.",
  "A verdict is pass, fail or uncertain, and only pass means that the action worked. next is done, retry (nothing can have been submitted) or escalate (do not act again).",
  'A selector is CSS, which also reaches into frames and shadow roots, or text=Save, role=button[name="Save"] or xpath=…. /inspect gives selectors that match one element each.',
  "A time is in milliseconds, unless its name ends in Sec. A size or a position is in pixels.",
  "An image going in is an image id, a data URI, base64 or a URL. Coming out it is {id, url, width, height}.",
  "Each call opens a fresh browser. To stay logged in, put the login in setup. To stay on the page, /open it and send its session_id.",
  "An error is {error, code, hint, issues, requestId}, with step_results once a step has run. Send an Idempotency-Key, and a repeat gets the first answer without acting again.",
];

/** What `/docs` and `/llms.txt` both say, read from the contract. */
export function referenceFacts(base: string) {
  const examples = operationExamples(base);
  const operations = (Object.keys(OPERATIONS) as OperationName[]).map((name) => {
    const { summary, request, answer } = OPERATIONS[name];
    const fields = fieldsOf(request).filter((field) => !(field.name in pageOptions.shape));
    const [example] = Object.values(examples[name]);
    const curl = example && curlCommand(base, name, JSON.stringify(example.value));
    return { name, summary, fields, answer: fieldsOf(answer), curl };
  });
  return {
    operations,
    guides: guides(base),
    pageOptions: fieldsOf(pageOptions),
    steps: variantsOf(step),
    expectations: variantsOf(expectation),
    routes: Object.values<Route>(ROUTES),
    errors: [...Map.groupBy(Object.entries(ERROR_STATUS), ([, status]) => status)].map(([status, codes]) => {
      return { status, codes: codes.map(([code]) => code).join(", ") };
    }),
  };
}

/** A field's type, then whether it is required or what it defaults to. */
export function shapeOf({ name, required, schema }: Field): string {
  const fallback = schema.default === undefined ? "" : `, default ${JSON.stringify(schema.default)}`;
  const unit = name.endsWith("Sec") ? " seconds" : schema.maximum === milliseconds.maxValue ? " ms" : "";
  return typeOf(schema) + unit + (required ? ", required" : fallback);
}

export function typeOf(schema: JsonSchema): string {
  const { type = "any", enum: choices, items, properties, anyOf, oneOf, maximum, minimum } = schema;
  if (choices && choices.length <= 13) return choices.join(" | ");
  if (oneOf) return oneOf[0]?.properties?.action ? "step" : "expectation";
  if (anyOf) return anyOf.map(typeOf).join(" or ");
  if (items) return `list of ${typeOf(items as JsonSchema)}`;
  if (properties) return `{${Object.keys(properties).join(", ")}}`;
  const bounded = minimum !== undefined && maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return bounded ? `${type} ${minimum} to ${maximum}` : String(type);
}
