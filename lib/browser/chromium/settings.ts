import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";

export interface ChromiumSettings {
  /** For hosts that cannot run Chromium's helper processes. Such a browser survives only one context. */
  singleProcess: boolean;
  noSandbox: boolean;
  /** The host stops every process between calls, as Lambda does, so nothing can be prepared then. */
  frozenBetweenCalls: boolean;
  /** A Chrome or Chromium to run in place of the packaged one. */
  executablePath?: string;
  /** Where to look for an installed Chrome when the packaged one cannot run. */
  searchPath: string[];
  /** Holds the unpacked browser, the font cache and the profiles. */
  cacheFolder: string;
  /** Where a Lambda artifact keeps Chromium and the fonts. Without it they come from their npm packages. */
  assetsFolder?: string;
  /** Those of `DISPLAY_VARIABLES` that are set. */
  display: Record<string, string>;
  /** An installed Chrome, with windows. */
  headed?: boolean;
}

/** What a program needs to open a window on Linux. */
export const DISPLAY_VARIABLES = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

export function chromiumSettingsFrom(env: Record<string, string | undefined>): ChromiumSettings {
  const taskRoot = env.LAMBDA_TASK_ROOT;
  const cacheRoot = taskRoot ? tmpdir() : env.XDG_CACHE_HOME || join(homedir(), ".cache");
  // Chromium gets a home folder of its own, and X11 would look there.
  const withDefaults: typeof env = { XAUTHORITY: env.DISPLAY && join(homedir(), ".Xauthority"), ...env };
  const display = DISPLAY_VARIABLES.flatMap((name) => (withDefaults[name] ? [[name, withDefaults[name]]] : []));
  return {
    display: Object.fromEntries(display),
    singleProcess: isOn(env, "AFTERIMAGE_SINGLE_PROCESS"),
    noSandbox: isOn(env, "AFTERIMAGE_NO_SANDBOX") || Boolean(taskRoot) || process.getuid?.() === 0,
    frozenBetweenCalls: isOn(env, "AFTERIMAGE_FROZEN_BETWEEN_CALLS") || Boolean(taskRoot),
    executablePath: env.AFTERIMAGE_CHROMIUM || undefined,
    searchPath: env.PATH?.split(":").filter(Boolean) ?? [],
    cacheFolder: resolve(env.AFTERIMAGE_CACHE_DIR || join(cacheRoot, "afterimage")),
    assetsFolder: taskRoot ? join(taskRoot, "assets") : undefined,
  };
}

function isOn(env: Record<string, string | undefined>, name: string): boolean {
  const value = env[name]?.trim() ?? "";
  if (/^(1|true|yes|on)$/i.test(value)) return true;
  if (/^(0|false|no|off|)$/i.test(value)) return false;
  throw new Error(`${name} is "${value}". Set it to true or false.`);
}
