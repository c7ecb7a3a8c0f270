import { z } from "zod";
import { parseAllowHosts } from "../lib/egress/allow-list.ts";

const PREFIX = "afterimage:";

/** On the command line every value is a string; in cdk.json it need not be. */
const toggle = z.union([z.boolean(), z.stringbool()], "Expected true or false");
const whole = (least: number, most: number) => z.coerce.number<number | string>().int().min(least).max(most);
const hosts = z.union([z.string(), z.array(z.string())]).transform((value) => parseAllowHosts(String(value)));

const schema = z
  .strictObject({
    stackName: z.string().default("Afterimage"),
    domainName: z.hostname().toLowerCase().optional(),
    hostedZoneId: z.string().min(1).optional(),
    certificateArn: z.string().startsWith("arn:").optional(),
    signup: z.enum(["open", "closed"]).default("closed"),
    tenantIsolation: toggle.default(true),
    visionIsolation: toggle.default(false),
    singleProcess: toggle.default(false),
    /** Many new accounts may ask for 3,008 at most. Some get only 512: see docs/deploy.md. */
    browserMemoryMb: whole(1536, 10_240).default(3008),
    visionMemoryMb: whole(1536, 10_240).default(2048),
    allowHosts: hosts.default([]),
    alarmEmail: z.email().optional(),
    requestsPerSecond: whole(1, 100_000).default(100),
    jobConcurrency: whole(2, 1000).default(2),
  })
  .refine((options) => Boolean(options.domainName) === Boolean(options.hostedZoneId ?? options.certificateArn), {
    path: ["domainName"],
    message: "A custom domain needs domainName, and with it hostedZoneId or certificateArn",
  });

export type OptionsInput = z.input<typeof schema>;
export type Options = z.output<typeof schema>;

export function parseOptions(input: unknown): Options {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const known = Object.keys(schema.shape).join(", ");
  throw new Error(`The deployment options are wrong:\n${z.prettifyError(parsed.error)}\nThe options are: ${known}.`);
}

export function optionsFromContext(context: Record<string, unknown>): Options {
  const unprefixed = Object.keys(schema.shape).find((name) => name in context);
  if (unprefixed) throw new Error(`Write the option ${unprefixed} as ${PREFIX}${unprefixed}.`);
  const ours = Object.entries(context).filter(([key]) => key.startsWith(PREFIX));
  return parseOptions(Object.fromEntries(ours.map(([key, value]) => [key.slice(PREFIX.length), value])));
}
