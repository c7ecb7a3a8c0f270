import { z } from "zod";
import { PLANS, type PlanName } from "./plans.ts";

export const planName = z.enum(Object.keys(PLANS) as PlanName[]);

export const keyRequest = z.object({
  name: z.string().trim().max(200).optional().describe("A label, for your own use."),
  plan: planName.optional().describe("Operator only."),
  limit: z.int().min(0).max(PLANS.local.callsPerMonth).optional().describe("Calls a month. Operator only."),
});
export type KeyRequest = z.output<typeof keyRequest>;

const liveSessions = z.boolean().optional().describe("Whether a session is live unless it says otherwise.");
export const ownKeyRequest = z.object({ liveSessions });
export type OwnKeyRequest = z.output<typeof ownKeyRequest>;

export const keyDescription = z.object({
  id: z.string().describe("Names the account, and stays the same when the key is rotated."),
  name: z.string().optional(),
  plan: planName,
  limit: z.number().describe("Calls a month."),
  createdAt: z.string(),
  liveSessions,
});
export type KeyDescription = z.infer<typeof keyDescription>;

export const currentKey = keyDescription.extend({ webhookSecret: z.string() });
export const issuedKey = currentKey.extend({ key: z.string().describe("Shown only this once.") });

export const pageQuery = z.object({
  cursor: z.string().max(100).optional().describe("The nextCursor of the page before."),
});
export const nextCursor = z.string().optional().describe("Present when there may be more.");

export const keyList = z.object({ keys: z.array(keyDescription), nextCursor });

export const usageAnswer = z.object({
  plan: planName,
  usage: z.object({ current: z.number(), limit: z.number(), remaining: z.number() }),
  workingTime: z.object({ usedSec: z.number(), limitSec: z.number() }).describe("Errors use it too."),
  resetsAt: z.string(),
});
