// What `/docs` and `/llms.txt` say that no schema can.
import { operationExamples } from "../contract/examples.ts";
import { LIMITS } from "../contract/limits.ts";
import type { WebhookEvent } from "../contract/resources/jobs.ts";
import { PLANS } from "../contract/resources/plans.ts";
import { curlCommand } from "./written.ts";

export interface Guide {
  title: string;
  blocks: (string | { code: string })[];
}

const SIGNATURE_CHECK = `import { Webhook } from "standardwebhooks";
// Throws unless the signature is good and under five minutes old. body is the text as it arrived.
const event = new Webhook(webhookSecret).verify(body, headers);`;

export function guides(base: string): Guide[] {
  const event: WebhookEvent = {
    type: "job.completed",
    timestamp: "2027-01-05T10:00:02.114Z",
    data: { id: "job_…", status: "completed", status_url: `${base}/api/v1/jobs/job_…`, verdict: "pass", summary: "…" },
  };
  return [
    {
      title: "Jobs",
      blocks: [
        `A call has ${LIMITS.syncCallSec} seconds. For longer, /verify and /sequence run as a job with async: true. A job too has ${LIMITS.syncCallSec} seconds, unless totalTimeoutSec raises that: to ${PLANS.free.longestJobSec} on the free plan, and ${LIMITS.jobSec} on the others.`,
        { code: curlCommand(base, "verify", JSON.stringify(operationExamples(base).verify.job?.value)) },
        "This answers 202 with job_id and status_url. Read status_url, with the key, until status is completed (output is the answer), failed (error says why) or cancelled. A job's steps never run twice. To list jobs:",
        { code: curlCommand(base, "jobs") },
      ],
    },
    {
      title: "Webhooks",
      blocks: [
        "Give a job a webhookUrl, and that address gets a POST when the job ends. type is job.completed or job.failed. Answer 2xx, or it is sent again, with the same webhook-id, for about a day.",
        { code: JSON.stringify(event, null, 2) },
        "Check its signature with the webhookSecret of GET /api/v1/keys/current. The webhook-signature header is v1, a comma, and the base64 HMAC-SHA256 of {webhook-id}.{webhook-timestamp}.{body}. The HMAC's key is the part of the secret after whsec_, decoded from base64. Any Standard Webhooks library does this:",
        { code: SIGNATURE_CHECK },
      ],
    },
    {
      title: "History",
      blocks: [
        "Each verdict's report is kept for 7 days. List them by verdict, up to 100 at a time, and send the answer's cursor for the next page:",
        { code: curlCommand(base, "reports?verdict=fail&limit=10") },
      ],
    },
  ];
}
