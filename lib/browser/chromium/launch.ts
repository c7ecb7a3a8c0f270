import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { openCacheFolder, scratchFolder } from "./cache-folder.ts";
import { chromiumFlags } from "./flags.ts";
import { prepareFonts } from "./fonts.ts";
import { type Chromium, startProcess } from "./process.ts";
import type { ChromiumSettings } from "./settings.ts";
import { unpackChromium } from "./unpack.ts";

export type { Chromium };

const INSTALLED_NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];
const MAC_APPS = ["Google Chrome", "Chromium"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

const INSTALL_ADVICE =
  "Install Chrome or Chromium (Debian: apt-get install chromium; macOS: brew install --cask google-chrome), " +
  "or set AFTERIMAGE_CHROMIUM to its path.";
const DISPLAY_ADVICE =
  "Run it on a desktop, with DISPLAY or WAYLAND_DISPLAY set. On a server, install Xvfb (Debian: apt-get install xvfb), " +
  "start it under xvfb-run, and look in through VNC.";
const SANDBOX_ADVICE =
  "Chromium's sandbox cannot start here, as in most containers and on Ubuntu since 23.10. Install Google Chrome, " +
  "which brings its own, or set AFTERIMAGE_NO_SANDBOX=true if you trust the pages you will open.";

/** Starts the Chromium named in the settings; otherwise the packaged one; and where that cannot run, an installed one. */
export async function launchChromium(settings: ChromiumSettings): Promise<Chromium> {
  if (process.platform === "win32") throw new Error("Afterimage runs on Linux and macOS. On Windows, use WSL.");
  const { headed, display } = settings;
  if (headed && process.platform === "linux" && !display.DISPLAY && !display.WAYLAND_DISPLAY)
    throw new Error(`No window can be opened. ${DISPLAY_ADVICE}`);
  await openCacheFolder(settings.cacheFolder);
  const fonts = await prepareFonts(settings);
  const failures: string[] = [];
  for await (const { program, env } of candidates(settings)) {
    const profile = await scratchFolder(settings.cacheFolder);
    const fontconfig = { FONTCONFIG_FILE: join(fonts, "fonts.conf"), XDG_CACHE_HOME: fonts };
    try {
      const flags = chromiumFlags(settings, profile);
      // Without a character set, a download whose name is not ASCII is called "download".
      const own = { HOME: profile, LC_CTYPE: "C.UTF-8", ...fontconfig, ...(headed && display) };
      return await startProcess({ program, flags, profile, env: { ...own, ...env } });
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  throw new Error([`No browser could be started. ${adviceFor(failures.join())}`, ...failures].join("\n"));
}

function adviceFor(output: string): string {
  if (/missing X server|failed to connect to Wayland/i.test(output)) return DISPLAY_ADVICE;
  if (/sandbox|namespace/i.test(output)) return SANDBOX_ADVICE;
  if (output.includes("libsqlite3")) return "Install SQLite's library (Debian: apt-get install libsqlite3-0).";
  return INSTALL_ADVICE;
}

async function* candidates(settings: ChromiumSettings): AsyncGenerator<{ program: string; env?: object }> {
  const { executablePath, searchPath } = settings;
  if (executablePath) {
    const onPath = searchPath.map((folder) => join(folder, executablePath)).find(existsSync);
    return yield { program: onPath ?? resolve(executablePath) };
  }
  // The packaged one cannot draw a window.
  if (process.platform === "linux" && process.arch === "x64" && !settings.headed) {
    const folder = await unpackChromium(settings);
    // NSS loads this library, which needs the system's SQLite, at the first HTTPS page. Better to fail at the start.
    const env = { LD_LIBRARY_PATH: join(folder, "lib"), LD_PRELOAD: "libsoftokn3.so" };
    yield { program: join(folder, "chromium"), env };
  }
  const onPath = INSTALLED_NAMES.flatMap((name) => searchPath.map((folder) => join(folder, name)));
  for (const program of [...MAC_APPS, ...onPath].filter(existsSync)) yield { program };
}
