import type { z } from "zod";
import type { expectation } from "../contract/browsing/expectations.ts";
import type { step } from "../contract/browsing/steps.ts";

export type { AnswerOf, InputOf } from "../contract/operations.ts";
export type { JobAnswer, WebhookEvent } from "../contract/resources/jobs.ts";
export { type CallOptions, type Client, createClient, type WaitOptions } from "./client.ts";
export { AfterimageError, type ClientErrorCode } from "./errors.ts";
export type { Connection } from "./send.ts";
export { verifyWebhook } from "./webhook.ts";

export type Step = z.input<typeof step>;
export type Expectation = z.input<typeof expectation>;
