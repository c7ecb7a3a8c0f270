import { Webhook } from "standardwebhooks";
import type { WebhookEvent } from "../contract/resources/jobs.ts";
import { AfterimageError } from "./errors.ts";

/**
 * The event in a webhook, if it was signed with this secret in the last five minutes. `body` must be the bytes or
 * the text that arrived, not JSON that was parsed and written again.
 */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): WebhookEvent {
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const named = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  const webhook = new Webhook(secret.trim());
  try {
    return webhook.verify(text, named as Record<string, string>) as WebhookEvent;
  } catch (cause) {
    const error = `The webhook could not be verified: ${(cause as Error).message}.`;
    throw new AfterimageError({ code: "invalid_signature", error }, { cause });
  }
}
