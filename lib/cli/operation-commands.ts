import type { Command } from "commander";
import { createClient } from "../client/client.ts";
import { OPERATIONS } from "../contract/operations.ts";
import { clientOptions, collect, type ServiceFlags } from "./flags.ts";
import type { CommandName } from "./operations.ts";
import { plain } from "./plain-text.ts";
import { requestOptions } from "./requests/request-flags.ts";
import { STEP_WORDS } from "./requests/step-words.ts";
import { requireService } from "./service.ts";
import { print, printJson } from "./terminal.ts";

const TARGET = "a URL, an HTML file, a session's id, or a request in a JSON or YAML file (- for standard input)";

const ARGUMENTS: Record<CommandName, (command: Command) => Command> = {
  open: (command) =>
    command.argument("[target]", TARGET).option("--profile <name>", "keep sign-ins from run to run, under this name"),
  act: (command) =>
    command
      .argument("[target]", TARGET)
      .argument("[steps...]", `as in: fill e7 4242 click e12. The actions are: ${STEP_WORDS}`)
      .option("--text <text>", "expect this text: short for --expect", collect),
  observe: (command) => command.argument("[target]", TARGET).argument("[query]", "keep the lines with these words"),
  verify: (command) =>
    command
      .argument("[targets...]", TARGET)
      .option("--click <selector>", "click this: short for --steps", collect)
      .option("--text <text>", "expect this text: short for --expect", collect)
      .option("-o, --out <folder>", "save the screenshots here")
      .option("--update-baselines", "write the files that looksLike names, instead of comparing with them")
      .option("--profile <name>", "begin signed in, as this profile is")
      .option("--junit <file>", "write a JUnit report"),
  screenshot: (command) =>
    command.argument("[target]", TARGET).option("-o, --out <file>", "screenshot.png unless given"),
  inspect: (command) => command.argument("[target]", TARGET),
  sequence: (command) =>
    command.argument("[target]", TARGET).option("-o, --out <folder>", "where outputs go; this folder unless given"),
  diff: (command) =>
    command
      .argument("<a>", "an image, a URL or an HTML file; or alone, a request in a JSON or YAML file")
      .argument("[b]", "what to compare it with")
      .option("-o, --out <file>", "save b with the changes boxed, as PNG"),
  log: (command) => command.argument("<session>").argument("[request]", "a request to show in full, such as r12"),
  sweep: (command) =>
    command
      .argument("[urls...]", "the pages; or alone, a request in a JSON or YAML file")
      .option("-o, --out <folder>", "save the screenshots here"),
  audit: (command) =>
    command
      .argument("[target]", TARGET)
      .option("--click <selector>", "click this: short for --steps", collect)
      .option("--text <text>", "a success shows this text: short for --expect", collect)
      .option("-o, --out <folder>", "save the screenshots here"),
  "find-text": (command) =>
    command.argument("[target]", `an image, ${TARGET}`).argument("[query]", "the words to find"),
};

export function addOperationCommands(program: Command): void {
  for (const name of Object.keys(ARGUMENTS) as CommandName[]) {
    const { summary, request } = OPERATIONS[name];
    const command = clientOptions(ARGUMENTS[name](program.command(name).description(summary)));
    command
      .option("--var <name=value>", "fill in this variable in request files and in steps, and hide its value", collect)
      .option(
        "--env <name[@host]>",
        "the same, from this environment variable; with a host, typed only there",
        collect,
      );
    const fields = requestOptions(command, request);
    command.action(async () => (await import("./run.ts")).run(name, command.args, fields(), command.opts()));
  }
  clientOptions(program.command("export <session> <file>"))
    .description("Save what a session did as a check: .yaml, .json, or .spec.ts for Playwright")
    .option("--force", "overwrite the file, in place of numbering the new one")
    .action(async (id, file, flags) => (await import("./machine/export.ts")).exportCheck(id, file, flags));
  clientOptions(program.command("close <session>")).description("End a session, and close its page").action(close);
}

async function close(id: string, flags: ServiceFlags): Promise<void> {
  const client = createClient(requireService(flags));
  const warnings = await (await import("./machine/in-session.ts")).beforeClosing(id, client);
  const answer = await client.deleteSession(id);
  for (const { message } of warnings) console.error(plain(message));
  if (flags.json) printJson(answer);
  else print([`Closed ${id}.`]);
}
