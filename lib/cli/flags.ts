import { type Command, Option } from "commander";

export interface ServiceFlags {
  server?: string;
  key?: string;
  dataDir?: string;
  json?: boolean;
}

export const collect = (item: string, earlier: string[] = []): string[] => [...earlier, item];

export function serviceOptions(command: Command): Command {
  return command
    .addOption(new Option("--server <url>", "the service to use").env("AFTERIMAGE_URL"))
    .addOption(new Option("--key <key>", "its key").env("AFTERIMAGE_API_KEY"));
}

export function clientOptions(command: Command): Command {
  return serviceOptions(command)
    .addOption(new Option("--data-dir <folder>", "the data folder of a local server").env("AFTERIMAGE_DATA_DIR"))
    .option("--json", "print the API's answer");
}
