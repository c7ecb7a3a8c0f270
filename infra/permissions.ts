import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { FunctionName } from "../lib/aws/environment.ts";
import type { Area } from "../lib/storage/layout.ts";
import { exempt } from "./exemptions.ts";
import type { Functions } from "./functions.ts";
import type { Stores } from "./stores.ts";

interface Needs {
  table?: ("GetItem" | "PutItem" | "UpdateItem" | "DeleteItem" | "Query")[];
  objects?: Partial<Record<"GetObject" | "PutObject" | "DeleteObject", Area[]>>;
  invokes?: FunctionName[];
  sendsTo?: ("jobs" | "webhooks" | "undelivered")[];
  secrets?: ("operatorKey" | "linkKeys")[];
}

/** Everything each function may do, besides writing its own log and consuming its own queue. */
const NEEDS: Record<FunctionName, Needs> = {
  api: {
    table: ["GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query"],
    objects: {
      GetObject: [
        "actions",
        "images",
        "files",
        "pinned",
        "sessions",
        "inbox",
        "outbox",
        "outputs",
        "reports",
        "replays",
        "sweeps",
      ],
      PutObject: ["actions", "pinned", "sessions", "inbox", "requests", "reports", "replays", "sweeps"],
      DeleteObject: ["actions", "images", "pinned", "sessions", "inbox", "outbox", "requests", "reports"],
    },
    invokes: ["browser", "vision"],
    sendsTo: ["jobs", "webhooks"],
    secrets: ["operatorKey", "linkKeys"],
  },
  jobs: {
    table: ["GetItem", "PutItem", "UpdateItem"],
    objects: {
      GetObject: ["images", "pinned", "sessions", "inbox", "outbox", "outputs", "requests", "sweeps"],
      PutObject: ["actions", "sessions", "inbox", "outputs", "reports", "sweeps"],
      DeleteObject: ["sessions", "inbox", "outbox", "requests"],
    },
    invokes: ["browser", "vision"],
    sendsTo: ["webhooks"],
    secrets: ["linkKeys"],
  },
  webhooks: { table: ["GetItem", "UpdateItem"], sendsTo: ["undelivered"] },
  // These two run strangers' pages and decode strangers' files.
  browser: { objects: { PutObject: ["images", "files", "outbox", "progress"] } },
  vision: { objects: { PutObject: ["images", "outbox"] } },
};

export function grantPermissions(functions: Functions, stores: Stores): void {
  const { table, bucket, jobs, webhooks } = stores;
  const queues = { jobs: jobs.queue, webhooks: webhooks.queue, undelivered: webhooks.deadLetters };

  for (const [name, needs] of Object.entries(NEEDS)) {
    const { role } = functions[name as FunctionName];
    const allow = (actions: string[] = [], resources: string[] = []) => {
      if (actions.length && resources.length) role?.addToPrincipalPolicy(new PolicyStatement({ actions, resources }));
    };
    const tableActions = needs.table?.map((action) => `dynamodb:${action}`);
    allow(tableActions, [table.tableArn]);
    for (const [action, areas] of Object.entries(needs.objects ?? {})) {
      const prefixes = areas.map((area) => bucket.arnForObjects(`${area}/*`));
      allow([`s3:${action}`], prefixes);
    }
    // Without this, S3 answers 403 instead of 404 for an object that is missing.
    if (needs.objects?.GetObject) allow(["s3:ListBucket"], [bucket.bucketArn]);
    for (const target of needs.invokes ?? []) allow(["lambda:InvokeFunction"], [functions[target].functionArn]);
    for (const queue of needs.sendsTo ?? []) allow(["sqs:SendMessage"], [queues[queue].queueArn]);
    for (const secret of needs.secrets ?? []) allow(["secretsmanager:GetSecretValue"], [stores[secret].secretArn]);
    if (role && needs.objects) {
      exempt(role, {
        "AwsSolutions-IAM5": "Object names are made at run time, so access is by prefix. Actions are exact.",
      });
    }
  }
}
