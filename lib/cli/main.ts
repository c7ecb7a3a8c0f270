#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { VERSION } from "../contract/version.ts";
import { addAccountCommands } from "./account-commands.ts";
import { collect, serviceOptions } from "./flags.ts";
import { EXIT, explain } from "./terminal.ts";

const program = new Command("afterimage")
  .description("Tells an AI agent whether its browser action worked.")
  .version(VERSION)
  .addHelpText("after", "\nExit status: 0 pass, 1 fail, 2 error, 3 uncertain.")
  .exitOverride();

program
  .command("serve")
  .description("Run the service on this machine")
  .option("--port <port>", "the port to listen on (PORT, or 3000)")
  .option("--host <host>", "the address to listen on (HOST, or 127.0.0.1)")
  .option("--data-dir <folder>", "where keys, images and jobs are kept (AFTERIMAGE_DATA_DIR, or .afterimage)")
  .action(async (flags) => (await import("./serve.ts")).serve(flags));

serviceOptions(program.command("mcp"))
  .description("Serve the MCP tools on standard input and output")
  .option("--cdp <url>", "work in your own running Chrome, at this debugging address")
  .option("--headed", "use an installed Chrome, in a window that you can watch and use")
  .option("--profile <name>", "keep sign-ins from run to run, under this name")
  .option("--env <name[@host]>", "let the model type this variable by its name, and only on that host", collect)
  .option("--dir <folder>", "the working folder, for uploads, downloads and screenshots")
  .addOption(
    new Option("--writes <mode>", "ask you before each write is sent, or send none").choices(["hold", "block"]),
  )
  .option("--print-config", "print an MCP client's configuration for this command, with absolute paths")
  .action(async (flags) =>
    flags.printConfig
      ? (await import("./mcp/config.ts")).printConfig(flags)
      : (await import("./mcp/serve.ts")).serveMcp(flags),
  );

// Their flags are read from the schemas, which `serve` need not wait for.
if (process.argv[2] !== "serve") (await import("./operation-commands.ts")).addOperationCommands(program);
addAccountCommands(program);

// As under `| head`: the reader has what it wants, and the service must still be stopped and the status given.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  // Commander has said what was wrong, but would exit with the 1 that means "fail".
  if (!(error instanceof CommanderError)) explain(error, process.argv.includes("--json"));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT.error;
}
// A webhook's receiver may still be holding its connection, so the process would not end by itself.
process.stdout.write("", () => process.exit());
