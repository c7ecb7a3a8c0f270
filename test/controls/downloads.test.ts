import { basename } from "node:path";
import { expect, test } from "vitest";
import { fileHolds, textOfFile } from "../../lib/text/file-text.ts";
import { click, evaluate, useBrowser } from "../pages/harness.ts";

const web = useBrowser();
const CSV = "id,total\n17,54.90\n";
const STARTED = [{ type: "text", text: "Started" }];

const link = (href, more = "download") =>
  `<a id=go href="${href}" ${more} onclick="out.textContent = 'Started'">Export</a><p id=out>`;
const scripted = (href, name = "") =>
  `<button id=go onclick="Object.assign(document.createElement('a'), { href: ${href}, download: '${name}' }).click();
    out.textContent = 'Started'">Export</button><p id=out>`;
const verify = (page, expectations, more = {}) =>
  web.api.ok("/verify", { url: web.site.page(page), steps: [click("#go")], expect: expectations, ...more });
const serve = (path, body, headers = {}) =>
  web.site.route(path, (_, answer) => answer.writeHead(200, headers).end(body));

test.each([
  ["a slow link", () => link(`${serve("/orders.csv", CSV, { "content-type": "text/csv" })}?ms=700`)],
  ["a script's blob", () => scripted(`window.URL.createObjectURL(new Blob(['id,total\\n17,54.90\\n']))`, "orders.csv")],
  [
    "a new tab",
    () => link(serve("/export", CSV, { "content-disposition": "attachment; filename=orders.csv" }), "target=_blank"),
  ],
])("a download from %s is kept, and can be expected", async (_, page) => {
  const answer = await verify(page(), [{ type: "download", name: "Orders*.CSV", text: "54.90" }]);
  expect(answer.verdict, answer.summary).toBe("pass");
  const [download] = answer.step_results[0].downloads;
  expect(download).toMatchObject({ name: "orders.csv", state: "done", size: CSV.length });
  expect(await (await fetch(download.file.url)).text()).toBe(CSV);
});

test("a page is served only as an attachment, by its own link, which no report holds", async () => {
  const answer = await verify(scripted("'data:text/html,<script>1</script>'", "Übersicht 1.html"), STARTED);
  const { url } = answer.step_results[0].downloads[0].file;
  expect(Object.fromEntries((await fetch(url)).headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment; filename*=UTF-8''%C3%9Cbersicht%201.html",
    "x-content-type-options": "nosniff",
  });
  expect((await fetch(url.replace(/x(\d+)\./, "x9$1."))).status).toBe(404);
  expect((await fetch(url.replace("/files/", "/images/"))).status).toBe(404);
  expect(await (await fetch(answer.reportUrl)).text()).not.toContain(basename(url));
});

test.each([
  ["a link that answers 404", () => link("/missing.csv"), /GET \/missing.csv answered 404/],
  ["a script's link that answers 500 late", () => scripted("'/reply?status=500&ms=700'"), /download of .* failed/],
  [
    "a file that breaks off",
    () =>
      link(
        web.site.route("/cut.csv", (_, answer) =>
          answer.writeHead(200, { "content-length": 9000 }).write(CSV.repeat(100), () => answer.destroy()),
        ),
      ),
    /download of "cut.csv" failed/,
  ],
])("%s does not pass, whatever the page says", async (_, page, cause) => {
  const answer = await verify(page(), STARTED);
  expect(answer).toMatchObject({ verdict: "uncertain", problems: [{ rule: "failed-download" }] });
  expect(answer.summary).toMatch(cause);
  expect(answer.step_results[0].downloads[0]).toMatchObject({ state: "failed" });
});

test.each([
  [CSV, { name: "*.pdf" }, "fail", /"a.csv" was downloaded/],
  [CSV, { text: "4.90" }, "fail", /does not contain "4.90"/],
  ["%PDF-1.7 54.90", { text: "54.90" }, "uncertain", /could not be read as text/],
  ["", {}, "uncertain", /is empty/],
])("a file of %j, expected as %j, gives %s", async (body, wanted, verdict, says) => {
  const answer = await verify(link(serve("/a.csv", body)), [{ type: "download", ...wanted }], { timeoutSec: 1.5 });
  expect([answer.verdict, answer.summary]).toEqual([verdict, expect.stringMatching(says)]);
});

test("a link that a router cancels is not waited for", async () => {
  const page = `${link("/a.csv")}<script>navigation.onnavigate = (event) => event.preventDefault()</script>`;
  expect(await verify(page, STARTED)).toMatchObject({ verdict: "pass", settled: true });
});

test("past 20 MB a call keeps no more files, and the next call does", async () => {
  const page = scripted("window.URL.createObjectURL(new Blob([new Uint8Array(12e6)]))", "big.bin");
  const { session_id } = await web.api.ok("/sessions", { live: true });
  const steps = [click("#go"), click("#go"), evaluate("0")];
  const { step_results, warnings } = await web.sequence(page, steps, { session_id });
  const downloads = step_results.flatMap((step) => step.downloads ?? []);
  expect(downloads.map(({ state, file }) => [state, !!file])).toEqual([
    ["done", true],
    ["too_large", false],
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(["too_large"]);
  const again = await web.api.ok("/sequence", { session_id, steps: [click("#go")] });
  expect(again.step_results[0].downloads).toMatchObject([{ state: "done", size: 12e6 }]);
});

test.each([
  ["17,54.90", "54.90", true],
  ["17,154.90", "54.90", false],
  ["Total: 1,234.50", "1,234.50", true],
  [`${"x ".repeat(32_766)}needle`, "needle", true],
  [`${"x ".repeat(32_765)}needles and pins`, "needle", false],
])("words are found whole in a file (%#)", (content, text, found) => {
  expect(fileHolds(content, text)).toBe(found);
});

test("a byte order mark goes before the declared charset, and an unknown charset is UTF-8", () => {
  const files = [
    [Buffer.from("Zoë", "latin1"), "ISO-8859-1"],
    [Buffer.from("\ufeffZoë", "utf16le"), undefined],
    [Buffer.from("\ufeffZoë"), "windows-1252"],
    [Buffer.from("Zoë"), "binary"],
  ];
  expect(files.map(([bytes, charset]) => textOfFile(bytes, charset))).toEqual(["Zoë", "Zoë", "Zoë", "Zoë"]);
});

const cities = (type) =>
  serve("/cities.csv", Buffer.from("1;\xce\xec\xf1\xea\n", "latin1"), {
    "content-type": type,
    "content-length": 7,
    "content-disposition": "attachment",
  });
const CYRILLIC = "text/csv; charset=windows-1251";

test.each([
  ["a link", () => link(cities(CYRILLIC), ""), "fail"],
  ["a download link", () => link(cities(CYRILLIC)), "fail"],
  ["a new tab", () => link(cities(CYRILLIC), "target=_blank"), "fail"],
  [
    "a fetched blob",
    () => scripted(`window.URL.createObjectURL(await (await fetch('${cities(CYRILLIC)}')).blob())`, "a.csv"),
    "fail",
  ],
  ["a server that declares no charset", () => link(cities("text/csv")), "uncertain"],
])("text in a legacy charset is not taken for absent in a file from %s", async (_, page, verdict) => {
  const expectations = [{ type: "download" }, { type: "download", text: "Омск", not: true }];
  const html = page().replace(/onclick="(Object.*?)"/s, 'onclick="(async () => { $1 })()"');
  expect((await verify(html, expectations, { timeoutSec: 0.7 })).verdict).toBe(verdict);
});
