import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../lib/browser/chromium/launch.ts";
import { chromiumSettingsFrom } from "../../lib/browser/chromium/settings.ts";
import { listen } from "../egress/loopback.ts";
import { openTab } from "./tab.ts";

const cacheFolder = mkdtempSync(join(tmpdir(), "afterimage-cache-"));
const settings = { ...chromiumSettingsFrom(process.env), cacheFolder };
const profiles = () => readdirSync(join(cacheFolder, "scratch"));
afterAll(() => rmSync(cacheFolder, { recursive: true }));

async function launch(changes = {}) {
  const chromium = await launchChromium({ ...settings, ...changes });
  onTestFinished(chromium.kill);
  return chromium;
}

const aliveInGroup = (group) =>
  String(execFileSync("ps", ["-A", "-o", "pgid=,stat="]))
    .split("\n")
    .filter((line) => Number.parseInt(line, 10) === group && !line.includes("Z")).length;

test("two starts at once on an empty cache both succeed, and leave no draft or profile", async () => {
  const both = await Promise.all([launch(), launch()]);
  await Promise.all(both.map(({ kill }) => kill()));
  expect(profiles()).toEqual([]);
});

test("killing it rejects commands in flight and ends every process", async () => {
  const chromium = await launch();
  const { run } = await openTab(chromium);
  const pending = expect(run("() => { for (;;); }")).rejects.toThrow(/closed/i);
  await chromium.kill();
  await pending;
  await expect.poll(() => aliveInGroup(chromium.pid), { timeout: 30_000 }).toBe(0);
});

test("a killed parent leaves no Chromium, even with a page in a loop, and its profile is swept", async () => {
  const script = `
    import { launchChromium } from "${new URL("../../lib/browser/chromium/launch.ts", import.meta.url)}";
    const { connection, pid } = await launchChromium(${JSON.stringify(settings)});
    const tab = await connection.createSession(await connection.send("Target.createTarget", { url: "about:blank" }));
    await tab.send("Runtime.enable");
    tab.on("Runtime.consoleAPICalled", () => console.log(String(pid)));
    await tab.send("Runtime.evaluate", { expression: "console.log(1); for (;;);" });`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: ["ignore", "pipe", 2] });
  const group = Number(await once(parent.stdout, "data"));
  expect(aliveInGroup(group)).toBeGreaterThan(1);
  parent.kill("SIGKILL");
  await expect.poll(() => aliveInGroup(group), { timeout: 30_000 }).toBe(0);

  expect(profiles()).toHaveLength(1);
  await (await launch()).kill();
  expect(profiles()).toEqual([]);
});

test.runIf(process.platform === "linux")("it inherits no variable and dumps no core", async () => {
  const { pid } = await launch();
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toMatch(/AWS_|VITEST/);
  expect(readFileSync(`/proc/${pid}/limits`, "utf8")).toMatch(/Max core file size +0 +0/);
});

test.runIf(process.platform === "linux" && process.arch === "x64")("it needs no NSS from the system", async () => {
  const { pid } = await launch({ executablePath: undefined });
  const loaded = readFileSync(`/proc/${pid}/maps`, "utf8").match(/\S+lib(nss3|nspr4|softokn3)\.so/g);
  expect(loaded.filter((path) => !path.startsWith(cacheFolder))).toEqual([]);
});

test("the default context reaches nothing", async () => {
  const { url, sockets } = await listen((_, response) => response.end());
  const { connection } = await launch();
  const tab = await connection.createSession(await connection.send("Target.createTarget", { url: "about:blank" }));
  expect((await tab.send("Page.navigate", { url })).errorText).toMatch(/PROXY/);
  expect(sockets.size).toBe(0);
});

test("cross-site and sandboxed frames share the tab's session, and web security is on", async () => {
  const { url, host } = await listen((_, response) => response.end("<p>"));
  const { show, session, run } = await openTab(await launch(), { allowHosts: [host] });
  await show(`<iframe src="${url}"></iframe><iframe sandbox="allow-scripts" srcdoc="x"></iframe>`);
  const { frameTree } = await session.send("Page.getFrameTree");
  expect(frameTree.childFrames.map(({ frame }) => frame.url).sort()).toEqual(["about:srcdoc", `${url}/`]);
  await expect(run((other) => fetch(other), url)).rejects.toThrow("Failed to fetch");
});

test("pages get a mouse and WebGL", async () => {
  const { run } = await openTab(await launch());
  expect(await run(() => matchMedia("(hover: hover) and (pointer: fine)").matches)).toBe(true);
  const drawn = await run(() => {
    const gl = document.createElement("canvas").getContext("webgl2");
    const pixel = new Uint8Array(4);
    gl.clearColor(0, 1, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [...pixel];
  });
  expect(drawn).toEqual([0, 255, 0, 255]);
});

test("a memory hog crashes only its own tab", async () => {
  const chromium = await launch();
  const [hog, other] = [await openTab(chromium), await openTab(chromium)];
  const crashed = new Promise((resolve) => hog.session.once("Inspector.targetCrashed", resolve));
  await hog.run("() => { setTimeout(() => { for (const all = []; ; ) all.push(new Array(1e6).fill(0.5)); }); }");
  await crashed;
  expect(await other.run(() => 1 + 1)).toBe(2);
});

test("as a single process it still draws a page through the proxy", async () => {
  const chromium = await launchChromium({ ...settings, singleProcess: true });
  const { show, session, run } = await openTab(chromium);
  onTestFinished(chromium.kill);
  expect(await show("<h1>One</h1>")).toBeUndefined();
  await run(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  expect((await session.send("Page.captureScreenshot")).data).toMatch(/^iVBOR/);
});

test("a program that cannot start is named, with what to do", () =>
  expect(launch({ executablePath: "/no/such/chrome" })).rejects.toThrow(/AFTERIMAGE_CHROMIUM[\s\S]*no\/such\/chrome/));

test("a cache folder that others can write to is refused", async () => {
  chmodSync(cacheFolder, 0o777);
  onTestFinished(() => chmodSync(cacheFolder, 0o700));
  await expect(launch()).rejects.toThrow("AFTERIMAGE_CACHE_DIR");
});
