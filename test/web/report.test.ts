import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { renderReport } from "../../lib/web/report/render.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";
import { click, evaluate, fill, visit } from "./visitor.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const save = (fault) =>
  service.ok("/verify", {
    url: `${service.origin}/demo?fault=${fault}`,
    steps: [
      { action: "fill", selector: "#name", value: "Zoë" },
      { action: "click", selector: "#save", timeout: fault === "covered" ? 500 : null },
    ],
    expect: [{ type: "text", text: "Settings saved" }],
    timeoutSec: ["error", "dead"].includes(fault) ? 2 : 20,
  });

test.each([
  ["", "pass"],
  ["slow", "pass"],
  ["silent", "uncertain"],
  ["error", "fail"],
  ["dead", "fail"],
  ["covered", "fail"],
])("saving on the demo page with the fault '%s' gives %s", async (fault, verdict) => {
  expect((await save(fault)).verdict).toBe(verdict);
});

test("a report shows its verdict and evidence on a phone, and its slider works under its policy", async () => {
  const { reportUrl, summary, changes } = await save("silent");
  const look = `(async () => ({
    text: document.body.innerText,
    boxes: document.querySelectorAll("rect").length,
    shown: document.getElementById("before").getAttribute("width"),
    overflow: document.documentElement.scrollWidth - innerWidth,
    styled: getComputedStyle(document.querySelector("header")).borderRadius,
    widths: await Promise.all([...document.querySelectorAll("image")].map(async ({ href }) => {
      const image = Object.assign(new Image(), { src: href.baseVal });
      await image.decode();
      return image.naturalWidth;
    })),
  }))()`;
  const steps = [{ action: "press_key", key: "End", selector: "input" }, evaluate(look)];
  const { result } = (await service.ok("/sequence", { url: reportUrl, width: 360, steps })).step_results[1];
  expect(result).toMatchObject({
    boxes: changes.regions.length,
    shown: "100%",
    overflow: 0,
    styled: "8px",
    widths: [1280, 1280],
  });
  for (const words of ["Uncertain", summary, "request failed", "Settings saved"]) expect(result.text).toContain(words);
});

test("a page's text stays text in its report", async () => {
  const words = `</title></svg><img src=x onerror="document.title='ran'">`;
  const write = evaluate(`void (document.body.textContent = document.title = ${JSON.stringify(words)})`);
  const { reportUrl } = await service.ok("/verify", {
    html: "<p>",
    steps: [write],
    expect: [{ type: "text", text: words }],
  });
  const look = evaluate("[document.images.length, document.body.innerText]");
  const { step_results } = await service.ok("/sequence", { url: reportUrl, bypassCSP: true, steps: [look] });
  expect(step_results[0].result).toEqual([0, expect.stringContaining(words)]);
  expect((await fetch(reportUrl)).headers.get("content-security-policy")).toContain("default-src 'none'");
});

test("the slider's labels stand over their own halves, and an arrow key moves it a twentieth", async () => {
  const { reportUrl } = await save("");
  const shown = evaluate(`document.getElementById("before").getAttribute("width")`);
  const labels = evaluate(`(({ x, width }) => [...sides.children].map((label) => {
    const { left, right } = label.getBoundingClientRect();
    return [label.innerText, ...[left, right].map((edge) => Math.round((100 * (edge - x)) / width))];
  }))(comparison.getBoundingClientRect())`);
  const steps = [
    click("#comparison"),
    shown,
    { action: "press_key", key: "ArrowRight", selector: "#slider" },
    shown,
    labels,
  ];
  const [middle, moved, order] = await visit(service, reportUrl, steps);
  expect([middle, moved].map((share) => Math.round(Number.parseFloat(share)))).toEqual([50, 55]);
  expect(order).toEqual([
    ["Before", 0, 55],
    ["After", 55, 100],
  ]);
});

const STORY = `<input id=pin type=password aria-label=PIN><p id=private></p><div id=toast role=status></div>
<button id=send onclick="private.textContent = 'Balance 4711'; toast.textContent = 'Sending'; fetch('/reply?ms=300&status=503&key=1', { method: 'POST' })
  .then(() => toast.textContent = 'Not sent: ' + pin.value)">Send it</button>`;

test("the timeline tells each step with what came of it, and nothing that was typed or masked", async () => {
  await using site = await startSite();
  const url = site.page(STORY);
  const { reportId, reportUrl } = await service.ok("/verify", {
    url,
    setup: [fill("#pin", "hunter-two"), { action: "press_key", key: "x", selector: "#send" }],
    steps: [click("#send"), { action: "wait", ms: 500 }, { ...click("#absent"), timeout: 50 }, click("#send")],
    mask: ["#private"],
    allow: [{ url: "/reply" }],
  });
  const { timeline } = await service.ok(`/reports/${reportId}`);
  expect(timeline).toMatchObject([
    { action: "fill", phase: "setup", target: "#pin", events: [] },
    { action: "press_key" },
    { action: "click", target: "#send", label: "Send it", status: "ok" },
    { action: "wait", target: "500 ms" },
    { target: "#absent", status: "error" },
    { status: "skipped" },
  ]);
  const of = (kind) => timeline[2].events.filter((event) => event.kind === kind);
  expect(of("request")).toMatchObject([{ text: "POST /reply", status: 503, failed: true }]);
  expect(of("request")[0].ms).toBeGreaterThan(250);
  expect(of("message")).toMatchObject([
    { text: "Sending", gone: true },
    { text: "Not sent: [hidden]", gone: false },
  ]);
  expect(timeline[1].target).not.toBe("x");
  const page = await (await fetch(reportUrl)).text();
  for (const words of [url, "<time", "came and went", "answered 503", "did not count", "Rule "])
    expect(page).toContain(words);
  expect(page).not.toMatch(/hunter-two|Balance 4711/);
});

test("a field inside its label is named without its value", async () => {
  const html = "<label>Name <input value=Kim></label>";
  const { reportId } = await service.ok("/act", { html, steps: [fill("input", "Lee")] });
  expect((await service.ok(`/reports/${reportId}`)).timeline[0].label).toBe("Name");
});

test("a click on no element is told by its point, and not by the whole page's text", async () => {
  const { reportId } = await service.ok("/act", { html: "<p>Hello", steps: [{ action: "click", x: 40, y: 300 }] });
  const [{ target, label }] = (await service.ok(`/reports/${reportId}`)).timeline;
  expect([target, label]).toEqual(["(40, 300)", undefined]);
});

test("a report with its pictures inline is one file that needs no server", async () => {
  const { reportId, images } = await service.ok("/verify", {
    html: "<p>Hello",
    width: 200,
    height: 100,
    inlineImages: true,
  });
  for (const image of Object.values(images)) image.url = `data:image/png;base64,${image.data}`;
  const file = renderReport({ ...(await service.ok(`/reports/${reportId}`)), images });
  expect(file).not.toContain(service.origin);
  expect(file).toContain(`<image href="${images.after.url}"`);
  const bundling = { bundle: true, write: false, metafile: true, platform: "neutral" } as const;
  const { inputs } = (await build({ ...bundling, entryPoints: ["lib/web/report/render.ts"] })).metafile;
  expect(Object.keys(inputs).filter((path) => !/^(?:lib\/web\/|dist\/web|node_modules\/hono\/)/.test(path))).toEqual(
    [],
  );
});
