import type { Readable } from "node:stream";
import { type Statement, statementsFor } from "./policy.ts";
import type { ProcessFacts } from "./process-tree.ts";
import { type Sandbox, startSandbox } from "./sandbox.ts";
import { REGION, type Resource, type Template } from "./template.ts";

export interface FunctionProperties {
  Description: string;
  Handler: string;
  Role: string;
  Timeout: number;
  MemorySize: number;
  Code: { S3Key: string };
  Environment: { Variables: Record<string, string> };
  TenancyConfig?: object;
}

export interface LambdaSettings {
  /** Where every AWS call goes. */
  endpoint: string;
  runtimeClient?: string;
  log?(name: string, line: string): void;
}

export interface LocalFunction extends AsyncDisposable {
  /** As in `functions/`. */
  name: string;
  arn: string;
  folder: string;
  env: Record<string, string>;
  isolated: boolean;
  statements: Statement[];
  /** Those of all its environments. */
  processes(): ProcessFacts[];
  invoke(payload: string, tenantId?: string): Promise<Readable>;
  /** Sends the next invocations to the tenant's second environment, as Lambda may though the first is free. */
  divert(invocations: number): void;
  /** Ends a tenant's environments with no warning, as Lambda does to idle ones. */
  endEnvironments(tenantId: string): Promise<void>;
}

/** Runs a function's staged artifact with nothing but the template's variables and those that Lambda adds. */
export function localFunction(
  template: Template,
  { arn, name: physicalName, properties }: Resource<FunctionProperties>,
  { endpoint, runtimeClient, log }: LambdaSettings,
): LocalFunction {
  const name = properties.Description.replace("Afterimage ", "");
  const folder = template.artifact(properties.Code.S3Key);
  const env = {
    ...properties.Environment.Variables,
    _HANDLER: properties.Handler,
    AWS_REGION: REGION,
    AWS_EXECUTION_ENV: "AWS_Lambda_nodejs24.x",
    AWS_LAMBDA_FUNCTION_NAME: physicalName,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(properties.MemorySize),
    AWS_LAMBDA_INITIALIZATION_TYPE: "on-demand",
    AWS_LAMBDA_LOG_GROUP_NAME: name,
    AWS_LAMBDA_LOG_STREAM_NAME: name,
    AWS_ACCESS_KEY_ID: name,
    AWS_SECRET_ACCESS_KEY: "dummy",
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const settings = { folder, arn, env, timeoutSec: properties.Timeout, runtimeClient };
  const sandboxes = new Map<Sandbox, string | undefined>();
  const environmentsOf = (tenantId?: string) =>
    [...sandboxes.keys()].filter((each) => sandboxes.get(each) === tenantId);
  let diverted = 0;
  return {
    name,
    arn,
    folder,
    env,
    isolated: properties.TenancyConfig !== undefined,
    statements: statementsFor(template, properties.Role),
    processes: () => [...sandboxes.keys()].flatMap((sandbox) => sandbox.processes()),
    async invoke(payload, tenantId) {
      const warm = environmentsOf(tenantId).filter((each) => each.isIdle())[diverted > 0 ? 1 : 0];
      diverted = Math.max(0, diverted - 1);
      const sandbox = warm ?? (await startSandbox({ ...settings, log: (line) => log?.(name, line) }));
      sandboxes.set(sandbox, tenantId);
      return sandbox.invoke(payload);
    },
    divert(invocations) {
      diverted = invocations;
    },
    async endEnvironments(tenantId) {
      for (const sandbox of environmentsOf(tenantId)) {
        sandboxes.delete(sandbox);
        await sandbox[Symbol.asyncDispose]();
      }
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(sandboxes.keys().map((sandbox) => sandbox[Symbol.asyncDispose]()));
    },
  };
}
