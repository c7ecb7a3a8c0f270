import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { S3Client } from "@aws-sdk/client-s3";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { SQSClient } from "@aws-sdk/client-sqs";
import { createGuard, parseAllowHosts } from "../egress/guard.ts";
import { createQueue } from "../jobs/queue.ts";
import type { JobRuntime } from "../jobs/run.ts";
import { createBucket } from "../storage/bucket.ts";
import { S3_CLIENT_OPTIONS, STORE_CLIENT_OPTIONS } from "../storage/client-options.ts";
import { createTable } from "../storage/table.ts";
import { readEnvironment } from "./environment.ts";
import { lambdaTransport } from "./lambda-transport.ts";
import { cachedSecret } from "./secrets.ts";
import { lambdaTelemetry } from "./telemetry.ts";

/** What `api` and `jobs` both run on. */
export function jobRuntime(name: "api" | "jobs"): JobRuntime & { secrets: SecretsManagerClient } {
  const env = readEnvironment(name);
  const sqs = new SQSClient(STORE_CLIENT_OPTIONS);
  const secrets = new SecretsManagerClient(STORE_CLIENT_OPTIONS);
  const linkKeys = cachedSecret(secrets, env.AFTERIMAGE_LINK_KEYS_SECRET);
  const isolated = env.AFTERIMAGE_BROWSER_ISOLATION;
  const browser = lambdaTransport({ functionName: env.AFTERIMAGE_BROWSER_FUNCTION, isolated });
  return {
    secrets,
    table: createTable(new DynamoDBClient(STORE_CLIENT_OPTIONS), env.AFTERIMAGE_TABLE),
    bucket: createBucket(new S3Client(S3_CLIENT_OPTIONS), env.AFTERIMAGE_BUCKET),
    jobQueue: createQueue(sqs, env.AFTERIMAGE_JOBS_QUEUE_URL),
    webhookQueue: createQueue(sqs, env.AFTERIMAGE_WEBHOOKS_QUEUE_URL),
    browser,
    livePages: isolated ? { closer: browser, tries: 3 } : undefined,
    vision: lambdaTransport({
      functionName: env.AFTERIMAGE_VISION_FUNCTION,
      isolated: env.AFTERIMAGE_VISION_ISOLATION,
    }),
    guard: createGuard({ allowHosts: parseAllowHosts(env.AFTERIMAGE_ALLOW_HOSTS) }),
    telemetry: lambdaTelemetry(name),
    linkKeys: async () => (await linkKeys()).match(/[^\s,]+/g) as [string, ...string[]],
  };
}
