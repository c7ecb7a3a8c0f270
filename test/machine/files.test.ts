import { mkdir, readdir, readFile, symlink, truncate, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { confine, readInside } from "../../lib/cli/machine/folders.ts";
import { fileNameOf } from "../../lib/cli/machine/saving.ts";
import { BIN, envFor, runNode } from "../interfaces/programs.ts";
import { serviceAndSite } from "../support/running.ts";
import { click, folder, startMcp, toolsOn } from "./machine.ts";

const { api, site } = await serviceAndSite();

const file = site.route("/list", (_, response) =>
  response.writeHead(200, { "content-disposition": 'attachment; filename="list.csv"' }).end("a,b"),
);
const url = site.page(`<a href="${file}">Export</a><p id=o></p>
  <input type=file onchange="files[0].text().then((text) => o.textContent = files[0].name + ' has ' + text)">`);
const uploading = (files) => ({ url, steps: [{ action: "upload", selector: "input", files }] });

test("a path that leads out of the working folder is refused, by any way", async () => {
  const [work, other] = [await folder({ "in.txt": "in" }), await folder({ "out.txt": "out" })];
  await symlink(other, join(work, "door"));
  await symlink(join(other, "out.txt"), join(work, "link.txt"));
  await symlink(join(other, "new.png"), join(work, "dangling.png"));
  await symlink("in.txt", join(work, "alias.txt"));
  const outside = [
    join(other, "out.txt"),
    `../${basename(other)}/out.txt`,
    "door/out.txt",
    "door/new/x.png",
    "link.txt",
  ];
  for (const path of [...outside, `file://${other}/out.txt`, `${work}-beside/x`])
    await expect(confine([work], path), path).rejects.toThrow("outside the working folder");
  await expect(confine([work], "dangling.png")).rejects.toThrow("broken symbolic link");
  expect(String(await readInside([work], " ./absent/../alias.txt ", 10))).toBe("in");
  expect(String(await readInside([work, other], "out.txt", 10))).toBe("out");
});

test("the home folder as the working folder does not open its hidden files", async () => {
  const home = await folder({ ".netrc": "secret", "notes.txt": "notes" });
  await mkdir(join(home, ".projects"));
  vi.stubEnv("HOME", home);
  try {
    await expect(confine([home], "~/.netrc")).rejects.toThrow("hidden files");
    expect(await confine([home], "~/notes.txt")).toBe(join(home, "notes.txt"));
    expect(await confine([join(home, ".projects")], "a.txt")).toBe(join(home, ".projects/a.txt"));
  } finally {
    vi.unstubAllEnvs();
  }
});

test("whatever a server calls a file, its name is one visible part of a path", () => {
  const pieces = fc.oneof(fc.constantFrom("..", "/", "\\", ".", "\0", "\u202e", " ", "界".repeat(90)), fc.string());
  const isPlain = (name) => /^[^./\\\0\s][^/\\\0]*$/.test(name) && Buffer.byteLength(name) <= 240;
  fc.assert(
    fc.property(fc.array(pieces), (parts) => isPlain(fileNameOf(parts.join("")))),
    { seed: 1 },
  );
  expect(fileNameOf("../Rechnung März.pdf")).toBe("Rechnung März.pdf");
});

test("a file is uploaded by its path, however the step is written, and a missing or large one runs nothing", async () => {
  const work = await folder({ "menu.txt": "soup", "big.bin": "" });
  await truncate(join(work, "big.bin"), 3_500_000);
  const use = toolsOn(api, { workingFolder: work });
  const loose = { url, Steps: JSON.stringify({ Action: "Upload", selector: "input", files: "menu.txt" }) };
  for (const input of [uploading([{ path: "menu.txt" }]), loose])
    expect((await use("act", input)).outline).toContain("menu.txt has soup");
  await expect(use("act", uploading([{ path: "none.txt" }]))).rejects.toThrow("no such file");
  await expect(use("act", uploading([{ path: "big.bin" }]))).rejects.toThrow("too large");
  expect((await api.call("/act", uploading([{ path: join(work, "menu.txt") }]))).status).toBe(400);
});

test("a download and a screenshot are saved beside a file of the same name, never over it", async () => {
  const work = await folder({ "logo.png": "mine" });
  await mkdir(join(work, "downloads"));
  await writeFile(join(work, "downloads/list.csv"), "mine");
  const use = toolsOn(api, { workingFolder: work });
  const acted = await use("act", { url, steps: [click("a"), { action: "screenshot", path: "logo.png" }] });
  const paths = [acted.step_results[0].downloads[0].path, acted.step_results[1].result.image.path];
  expect(paths).toEqual([join(work, "downloads/list-2.csv"), join(work, "logo-2.png")]);
  const read = (name) => readFile(join(work, name), "utf8");
  expect(await Promise.all(["downloads/list-2.csv", "downloads/list.csv", "logo.png"].map(read))).toEqual([
    "a,b",
    "mine",
    "mine",
  ]);

  for (const width of [200, 300]) await use("screenshot", { url, width, path: "shots/home.jpg" });
  expect(await sharp(join(work, "shots/home.jpg")).metadata()).toMatchObject({ format: "jpeg", width: 300 });
  await expect(use("screenshot", { url, path: "run.sh" })).rejects.toThrow("ends in .png");
});

test("a downloads folder that is a link to elsewhere gets nothing, and the answer keeps the file's link", async () => {
  const [work, other] = [await folder(), await folder()];
  await symlink(other, join(work, "downloads"));
  const acted = await toolsOn(api, { workingFolder: work })("act", { url, steps: [click("a")] });
  expect(acted).toMatchObject({ warnings: [{ code: "not_saved" }], step_results: [{ downloads: [{ file: {} }] }] });
  expect(await readdir(other)).toEqual([]);
});

test.each(["legacy", "auto"])("a client's roots are open, and / is no working folder (%s)", async (mode) => {
  const [root, other] = [await folder({ "menu.txt": "soup" }), await folder({ "menu.txt": "other" })];
  const { use } = await startMcp(api, [], { roots: [root], mode });
  const { steps } = uploading([{ path: "menu.txt" }]);
  const acted = await use("act", { url, steps: [...steps, click("a")] });
  expect([acted.outline, await readdir(join(root, "downloads"))]).toEqual([
    expect.stringContaining("has soup"),
    ["list.csv"],
  ]);
  expect(await use("act", uploading([{ path: join(other, "menu.txt") }]))).toMatchObject({
    isError: true,
    code: "invalid_request",
  });
});

test("the act command uploads, downloads and takes a screenshot by path", async () => {
  const cwd = await folder({ "menu.txt": "soup" });
  const words = ["upload", "input", "menu.txt", "click", "a", "screenshot", "now.png"];
  const { stdout } = await runNode([BIN, "act", url, ...words], { cwd, env: envFor(api) });
  expect(stdout).toMatch(/menu\.txt has soup.*Saved \S+downloads\/list\.csv\nSaved \S+now\.png/s);
});
