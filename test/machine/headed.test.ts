import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { chromiumSettingsFrom } from "../../lib/browser/chromium/settings.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { until } from "../support/until.ts";
import { click, evaluate, toolsOn } from "./machine.ts";

const isInstalled = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
const serviceWith = (env) => startService({ chromium: chromiumSettingsFrom({ PATH: process.env.PATH, ...env }) });

async function startDisplay() {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]);
  onTestFinished(() => void xvfb.kill());
  return `:${String(await once(xvfb.stdout, "data")).trim()}`;
}

test.runIf(process.platform === "linux")("with no display or no Chrome, the answer says what to install", async () => {
  await using noDisplay = await serviceWith({});
  await using noChrome = await serviceWith({ DISPLAY: ":0", PATH: "" });
  const opening = { html: "Hi", headed: true };
  expect((await noDisplay.call("/open", opening)).json.error).toContain("apt-get install xvfb");
  expect((await noChrome.call("/open", opening)).json.error).toContain("apt-get install chromium");
  expect((await (await noChrome.newAccount()).call("/open", opening)).json.code).toBe("forbidden");
});

test.runIf(["Xvfb", "chromium", "xdotool"].every(isInstalled))(
  "a challenge is put to the person, and the next call goes on from what they did in the window",
  async () => {
    const DISPLAY = await startDisplay();
    const person = (...words) => execFileSync("xdotool", words, { env: { ...process.env, DISPLAY } });
    await using site = await startSite();
    await using service = await serviceWith({ DISPLAY });
    const seen = [];
    site.route("/seen", (request, response) => seen.push(request.url.split("?")[1]) && response.end());
    site.page(
      `<h1>Inbox</h1><button onclick="this.after(' Sent')">Send</button><script>fetch("/seen?inbox")</script>`,
      { path: "/inbox" },
    );
    site.page(
      `<form action=/inbox onsubmit="navigator.sendBeacon('/seen?asking'); return confirm('Trust this device?')">
       <label>Verification code <input name=code autocomplete=one-time-code style="width: 1000px; height: 600px"></label></form>`,
      { path: "/code" },
    );
    const use = toolsOn(service, { headed: true });
    const { session_id } = await use("open", { url: site.page("<a href=/code>Continue</a>") });
    const asked = await use("act", { session_id, steps: [evaluate("navigator.userAgent"), click("a")] });
    expect(asked.step_results[0].result).not.toContain("Headless");
    expect(asked).toMatchObject({ outcome: "asks", summary: expect.stringContaining("Ask the person") });

    person("mousemove", "600", "500", "click", "1", "type", "481516\n");
    // Chrome takes no key for a dialog's first moments.
    await until(() => seen.includes("asking"), 20);
    await until(() => seen.includes("inbox") || void person("key", "Return"), 20);
    const sent = await use("act", {
      session_id,
      steps: [click("text=Send")],
      expect: [{ type: "text", text: "Sent" }],
    });
    expect(sent).toMatchObject({ verdict: "pass", outline: expect.stringContaining("# Inbox") });
    expect((await use("screenshot", { session_id })).image).toMatchObject({ width: 1280, height: 720 });
  },
);
