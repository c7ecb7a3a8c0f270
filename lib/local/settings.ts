import { totalmem } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { type ChromiumSettings, chromiumSettingsFrom } from "../browser/chromium/settings.ts";
import { LOOPBACK_HOSTS, parseAllowHosts } from "../egress/guard.ts";
import { StartupError } from "./startup-error.ts";

export interface LocalSettings {
  /** 0 takes a free one. */
  port: number;
  host: string;
  dataDir: string;
  /** Without one, the data folder's is used. */
  operatorKey?: string;
  allowHosts: string[];
  /** True unless the user gave the list. */
  loopbackOnlyIfNamed: boolean;
  signupOpen: boolean;
  publicUrl?: string;
  logRequests: boolean;
  livePages: number;
  chromium: ChromiumSettings;
}

const PORT = "must be a number from 0 to 65535";
const PAGES = "must be a whole number, 1 or more";
const BYTES_A_PAGE = 512 * 1024 * 1024;

function pagesThatFit(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(2, Math.min(50, Math.floor(bytes / BYTES_A_PAGE)));
}

const environment = z.object({
  PORT: z.coerce.number(PORT).int(PORT).min(0, PORT).max(65_535, PORT).default(3000),
  HOST: z.string().default("127.0.0.1"),
  AFTERIMAGE_DATA_DIR: z.string().default(".afterimage"),
  AFTERIMAGE_API_KEY: z.string().min(20, "must have 20 characters or more").optional(),
  AFTERIMAGE_SIGNUP: z
    .stringbool({
      truthy: ["open", "true", "on", "1"],
      falsy: ["closed", "false", "off", "0"],
      error: "must be open or closed",
    })
    .default(true),
  AFTERIMAGE_PUBLIC_URL: z.url({ protocol: /^https?$/, error: "must be an http or https URL" }).optional(),
  AFTERIMAGE_LIVE_PAGES: z.coerce.number(PAGES).int(PAGES).min(1, PAGES).default(pagesThatFit),
  AFTERIMAGE_LOG_REQUESTS: z.stringbool("must be true or false").default(false),
});

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|::1|\[::1\])$/i.test(host);

/** A variable that is empty counts as unset, except that an empty list of allowed hosts allows none. */
export function localSettingsFrom(env: Record<string, string | undefined>): LocalSettings {
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const { data, error } = environment.safeParse(Object.fromEntries(given));
  if (error)
    throw new StartupError(error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join("\n"));
  const byDefault = isLoopback(data.HOST) ? [...LOOPBACK_HOSTS] : [];
  try {
    return {
      port: data.PORT,
      host: data.HOST,
      dataDir: resolve(data.AFTERIMAGE_DATA_DIR),
      operatorKey: data.AFTERIMAGE_API_KEY,
      allowHosts: env.AFTERIMAGE_ALLOW_HOSTS === undefined ? byDefault : parseAllowHosts(env.AFTERIMAGE_ALLOW_HOSTS),
      loopbackOnlyIfNamed: env.AFTERIMAGE_ALLOW_HOSTS === undefined,
      signupOpen: data.AFTERIMAGE_SIGNUP,
      publicUrl: data.AFTERIMAGE_PUBLIC_URL?.replace(/\/+$/, ""),
      logRequests: data.AFTERIMAGE_LOG_REQUESTS,
      livePages: data.AFTERIMAGE_LIVE_PAGES,
      chromium: chromiumSettingsFrom(env),
    };
  } catch (cause) {
    throw new StartupError((cause as Error).message, { cause });
  }
}
