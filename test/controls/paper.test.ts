// What PDFs and whole pictures must hold.
import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { block, evaluate, picture, useBrowser } from "../pages/harness.ts";

const web = useBrowser();

async function print(html, more = {}) {
  const text = (await web.api.ok("/pdf", { html: `<!doctype html><body style="margin:0">${html}`, ...more })).toString(
    "latin1",
  );
  const [width, height] = /MediaBox \[0 0 ([\d.]+) ([\d.]+)/.exec(text).slice(1).map(Number);
  return { text, isWide: width > height, pages: text.match(/\/Type \/Page\b/g).length };
}

test("landscape and margin outrank the page's own @page, which holds without them", async () => {
  const page = (rule) => `<style>@page { ${rule} } @page :first { ${rule} }</style>${block("red", 2000)}`;
  expect((await print(page("size: A4"), { landscape: true })).isWide).toBe(true);
  expect((await print(page("size: A4 landscape"), { landscape: false })).isWide).toBe(false);
  expect((await print(page("size: A4 landscape"))).isWide).toBe(true);
  expect((await print(page("margin: 0"), { margin: "3in" })).pages).toBe(4);
  expect((await print(page("margin: 0"), { margin: "3in", scale: 0.5 })).pages).toBe(2);
  expect((await print(page("margin: 3in"), { margin: 0 })).pages).toBe(2);
  expect((await print(page("margin: 3in"))).pages).toBe(4);
});

test("a PDF takes page ranges, a header and a footer", async () => {
  const page = block("red", 5000);
  expect((await print(page, { pageRanges: "1 - 2, 4" })).pages).toBe(3);
  expect((await web.api.call("/pdf", { html: "Hi", pageRanges: "7" })).json.error).toMatch(
    /^pageRanges: names no page/,
  );
  expect((await print(page)).text).not.toContain("/Font");
  const { text } = await print(page, { footerTemplate: "<b class=pageNumber></b>" });
  expect(text).toContain("Arimo-Bold");
});

test("a PDF holds what WebGL drew", async () => {
  const { text } = await print(`<canvas id=c width=8 height=8></canvas><script>
    const gl = c.getContext("webgl"); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`);
  const [, kind, data] = /\/Subtype \/Image(.*?)stream\n(.*?)\nendstream/s.exec(text);
  const bytes = Buffer.from(data, "latin1");
  const colour = kind.includes("DCT") ? (await picture(bytes)).at(4, 4) : inflateSync(bytes).subarray(0, 3).join();
  expect(colour).toMatch(/^(?:red|25\d,\d,\d)$/);
});

test("a full page keeps a hover below the first screen, by style and by script, and so does the page", async () => {
  const page = `<style>#low:hover, #top:hover { background: #0f0 !important }</style>
    ${block("red", 1500, "", "id=top")}
    ${block("red", 100, "", 'id=low onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true"')}
    ${block("blue", 100, "", "id=tip hidden")}${block("red", 300)}`;
  const steps = [
    { action: "hover", selector: "#low" },
    { action: "screenshot", fullPage: true },
    evaluate("[low.matches(':hover'), tip.hidden]"),
    { action: "hover", selector: "#top" },
    evaluate("[low.matches(':hover'), tip.hidden]"),
  ];
  const { outputs, step_results } = await web.sequence(page, steps);
  expect((await picture(Buffer.from(outputs[0].data, "base64"))).column(9)).toBe(
    "red 1500, green 100, blue 100, red 300",
  );
  expect([step_results[2].result, step_results[4].result]).toEqual([
    [true, false],
    [false, true],
  ]);
});

test("a character that no font has is named in a warning, and the shipped scripts are not", async () => {
  const shipped = "Ελλάδα বাংলা தமிழ் မြန်မာ 日本語カ 한국어 عربى → ✓ 👩‍👩‍👧 🇳🇴 ❤️";
  expect((await web.shoot(`<p>${shipped}<p hidden>ᏣᎳᎩ`)).warnings).toEqual([]);
  expect((await web.shoot(`<p>${shipped}<p style="font-family:serif">ᏣᎳ`)).warnings).toEqual([
    { code: "missing_glyph", message: expect.stringContaining("U+13E3, U+13B3") },
  ]);
});
