import { InvokeCommand, LambdaClient, type LambdaClientConfig } from "@aws-sdk/client-lambda";
import { ApiError } from "../contract/errors.ts";
import type { Transport } from "../invocation/envelope.ts";

export interface LambdaTarget {
  functionName: string;
  /** The function was created with tenant isolation: an environment then serves one account, or one of its seats. */
  isolated: boolean;
}

/** Lambda gives these before it runs any code: it is throttling, or still preparing the function. */
const NOT_YET = [
  "TooManyRequestsException",
  "ServiceQuotaExceededException",
  "ResourceConflictException",
  "ResourceNotReadyException",
  "CodeArtifactUserPendingException",
];

/** What `busy` promises is that nothing ran. A failure to connect proves that too. */
function neverBegan(error: NodeJS.ErrnoException): boolean {
  if (error instanceof AggregateError) return error.errors.every(neverBegan);
  return NOT_YET.includes(error.name) || error.syscall === "getaddrinfo" || error.syscall === "connect";
}

export function lambdaTransport({ functionName, isolated }: LambdaTarget, config: LambdaClientConfig = {}): Transport {
  return async (Payload, { accountId, seat, deadline }) => {
    // A second attempt would run steps twice. So each call has its own client: a connection kept from an earlier one
    // may have died while this environment was frozen, and its failure could not be told from a lost answer.
    const client = new LambdaClient({ ...config, maxAttempts: 1 });
    const command = new InvokeCommand({
      FunctionName: functionName,
      Payload,
      // Idle environments count toward the function's quota and cannot be ended, so an account has few names.
      TenantId: isolated ? accountId + (seat === undefined ? "" : `:${seat}`) : undefined,
    });
    try {
      const answer = await client.send(command, { abortSignal: deadline.signal });
      const text = answer.Payload?.transformToString() ?? "";
      if (answer.FunctionError) throw new Error(`${functionName} failed: ${text.slice(0, 500)}`);
      return text;
    } catch (cause) {
      if (!neverBegan(cause as Error)) throw cause;
      throw new ApiError("busy", "The service is at capacity, and nothing has run.", { retryAfterSec: 2 }, { cause });
    } finally {
      client.destroy();
    }
  };
}
