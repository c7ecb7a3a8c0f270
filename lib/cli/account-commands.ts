import type { Command } from "commander";
import { type Client, createClient } from "../client/client.ts";
import type { KeyDescription, KeyRequest } from "../contract/resources/accounts.ts";
import { PLANS } from "../contract/resources/plans.ts";
import { clientOptions, type ServiceFlags } from "./flags.ts";
import { dataDirOf, existingService } from "./service.ts";
import { print, printJson } from "./terminal.ts";

const keyLine = ({ id, plan, limit, name = "" }: KeyDescription) => `${id}  ${plan}  ${limit} calls a month  ${name}`;
const issued = (answer: KeyDescription & { key: string; webhookSecret: string }) => [
  keyLine(answer),
  `Key, shown only now: ${answer.key}`,
  `Webhook secret:      ${answer.webhookSecret}`,
];

export function addAccountCommands(program: Command): void {
  clientOptions(program.command("usage"))
    .description("Show this month's usage")
    .action((flags) =>
      ask(
        flags,
        (client) => client.getUsage(),
        ({ plan, usage, resetsAt }) => [
          `${usage.current} of ${usage.limit} calls used on the ${plan} plan. The count resets at ${resetsAt}.`,
        ],
      ),
    );

  const keys = program.command("keys").description("Make, list, change and revoke keys");
  const terms = (command: Command) =>
    clientOptions(command)
      .option("--name <name>", "a label, for your own use")
      .option("--plan <plan>", Object.keys(PLANS).join(", "))
      .option("--limit <n>", "calls a month");
  const termsOf = ({ name, plan, limit }: KeyRequest): KeyRequest => ({ name, plan, limit });

  clientOptions(keys.command("list", { isDefault: true }))
    .description("List the keys (the operator only)")
    .action((flags) => ask(flags, allKeys, ({ keys }) => (keys.length > 0 ? keys.map(keyLine) : ["No keys yet."])));
  terms(keys.command("create"))
    .description("Make a key: a free one, unless you are the operator")
    .action((flags) => ask(flags, (client) => client.createKey(termsOf(flags)), issued));
  terms(keys.command("change <id>"))
    .description("Change a key's name, plan or limit (the operator only)")
    .action((id, flags) =>
      ask(
        flags,
        (client) => client.changeKey(id, termsOf(flags)),
        (changed) => [keyLine(changed)],
      ),
    );
  clientOptions(keys.command("rotate"))
    .description("Replace your own key, keeping its usage and data")
    .action((flags) => ask(flags, (client) => client.rotateKey(), issued));
  clientOptions(keys.command("revoke <id>"))
    .description('Revoke a key (the operator only), or your own as "current"')
    .action((id, flags) =>
      ask(
        flags,
        (client) => client.revokeKey(id),
        (revoked) => [`Revoked ${revoked.id}.`],
      ),
    );
}

async function ask<Answer extends object>(
  flags: ServiceFlags,
  call: (client: Client) => Promise<Answer>,
  lines: (answer: Answer) => string[],
): Promise<void> {
  await using service =
    existingService(flags) ?? (await (await import("./stopped-server.ts")).stoppedServer(dataDirOf(flags), flags.key));
  const answer = await call(createClient(service));
  if (flags.json) printJson(answer);
  else print(lines(answer));
}

async function allKeys(client: Client): Promise<{ keys: KeyDescription[] }> {
  const keys: KeyDescription[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listKeys({ cursor });
    keys.push(...page.keys);
    cursor = page.nextCursor;
  } while (cursor);
  return { keys };
}
