import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { App } from "./app.ts";
import { APPS } from "./apps/index.ts";

export interface Options {
  apps: [name: string, app: App][];
  only: RegExp;
  /** A file that rows are added to, as JSON lines. */
  out?: string;
  /** A folder for the evidence of each row. */
  evidence?: string;
  skipInstall: boolean;
  playwright: boolean;
  speed: boolean;
  checks: boolean;
  writes: boolean;
  /** A folder for the screenshot of each run of an audit. */
  audit?: string;
  /** Holds a folder for each installed app. */
  installed: string;
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: "string", default: "" },
      out: { type: "string" },
      evidence: { type: "string" },
      "skip-install": { type: "boolean", default: false },
      playwright: { type: "boolean", default: false },
      checks: { type: "boolean", default: false },
      speed: { type: "boolean", default: false },
      writes: { type: "boolean", default: false },
      audit: { type: "string" },
    },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(APPS, name));
  if (unknown) throw new Error(`There is no app "${unknown}". Choose from ${Object.keys(APPS).join(", ")}.`);
  return {
    apps: Object.entries(APPS).filter(([name]) => positionals.length === 0 || positionals.includes(name)),
    only: new RegExp(values.only),
    out: values.out,
    evidence: values.evidence,
    skipInstall: values["skip-install"],
    playwright: values.playwright,
    speed: values.speed,
    checks: values.checks,
    writes: values.writes,
    audit: values.audit,
    installed: resolve(process.env.REAL_APPS_DIR ?? join(tmpdir(), "afterimage-real-apps")),
  };
}
