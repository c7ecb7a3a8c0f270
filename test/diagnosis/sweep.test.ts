import { expect, test } from "vitest";
import { sweepAnswer } from "../../lib/contract/diagnosis/sweep.ts";
import { skipAhead } from "../support/clock.ts";
import { filesHolding } from "../support/files-holding.ts";
import { codesOf, serviceAndSite } from "../support/running.ts";
import { endedJob } from "../support/until.ts";

const { api, site } = await serviceAndSite();
const onPhone = async (html, more = {}) =>
  (await api.ok("/sweep", { urls: [site.page(html)], widths: [375], ...more })).pages[0];
const named = (list) => list.map(({ kind, selector }) => `${kind} ${selector}`);

test("each kind of layout fault names the element to mend, also below the first screen", async () => {
  const { layout } = await onPhone(`<div style="height:900px"></div>
    <div style="display:flex"><div><p>Prices</p><div id=wide style="width:700px">Basic</div></div></div>
    <nav id=row style="display:flex">${'<a style="flex:0 0 150px">Link</a>'.repeat(3)}</nav>
    <button id=narrow style="width:60px;overflow:hidden;white-space:nowrap">Export the report</button>
    <p>First line</p><p id=pulled style="margin-top:-34px">Second line</p>
    <p style="position:relative"><button id=buy>Buy</button><span style="position:absolute;inset:0"></span></p>
    <img id=logo src=/missing.png width=80 height=40 alt=Logo><p id=total>Total: $NaN</p>`);
  expect(named(layout)).toEqual([
    "overflow #wide",
    "overflow #row",
    "clipped #narrow",
    "overlap #pulled",
    "covered #buy",
    "broken_image #logo",
    "broken_value #total",
  ]);
  expect(layout[0].box).toMatchObject({ x: 8, width: 700 });
});

test("what a page does on purpose is no fault", async () => {
  const { layout } = await onPhone(`<header style="position:sticky;top:0;background:#fff">Shop</header>
    <a href=#m style="position:absolute;left:-999px">Skip</a>
    <span style="position:absolute;width:1px;height:1px;overflow:hidden">Only for screen readers</span>
    <div style="overflow-x:auto"><table style="width:900px"><tr><td>Wide<td>table</table></div>
    <p style="width:90px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A long file name.pdf</p>
    <p style="position:relative">Inbox<b style="position:absolute;left:20px;background:#06c">31</b></p>
    <label style="position:relative"><input type=checkbox><i style="position:absolute;inset:0"></i> Agree</label>
    <p>Why is <code>NaN</code> unequal to itself? In C, reading past the end of an array is undefined behaviour.</p>
    <div style="height:20px;overflow:auto">One<br>Two<br>Three</div><div>After the list</div>
    <aside style="position:fixed;top:0;left:100%;width:200px">Drawer</aside>
    <div style="height:1500px"></div><a href=/terms>Terms</a>
    <div style="position:fixed;inset:auto 0 0;height:90px;background:#eee">We use cookies <button>Fine</button></div>`);
  expect(layout).toEqual([]);
});

test("a second sweep names what an edit changed, and not what it pushed aside or what inherits from it", async () => {
  let [css, note, price] = ["", "", "4"];
  const url = site.route("/edited", (_, response) =>
    response.setHeader("content-type", "text/html").end(`<!doctype html><style>${css}</style>${note}
      <section id=card><h2>Basic</h2><p>For <b>one</b> person</p></section><p id=price>$${price}</p>
      <ul><li>A<li>B<li>C</ul><img src=/missing.png width=20 height=20>`),
  );
  const urls = [url, site.page("<h1>About")];
  const { id } = await api.ok("/sweep", { urls, widths: [375] });
  [css, note, price] = ["#card { color: red; font-size: 20px } li { padding-top: 9px }", "<p id=note>Sale</p>", "NaN"];
  const { pages, summary, reportUrl } = sweepAnswer.parse(await api.ok("/sweep", { since: id }));
  expect(pages.map(({ changed }) => changed)).toEqual([true, false]);
  expect(pages[0].changes.map(({ box: _, text: __, ...change }) => change)).toEqual([
    { kind: "added", selector: "#note" },
    {
      kind: "style",
      selector: "#card",
      styles: { color: ["rgb(0, 0, 0)", "rgb(255, 0, 0)"], "font-size": ["16px", "20px"] },
    },
    { kind: "style", selector: "ul > li:nth-of-type(1)", styles: { "padding-top": ["0px", "9px"] }, count: 3 },
    { kind: "text", selector: "#price", textBefore: "$4" },
  ]);
  expect(pages[0].layout.map((fault) => [fault.kind, fault.new])).toEqual([
    ["broken_image", undefined],
    ["broken_value", true],
  ]);
  expect(summary).toContain("2 faults (1 new) on /edited");
  const sheet = await (await fetch(reportUrl)).text();
  expect([sheet.match(/<image /g).length, sheet.match(/<rect /g).length]).toEqual([2, 6]);
});

test("a page that does not load or that throws says so, the others are swept, and each URL costs a call", async () => {
  const owner = await api.newAccount();
  const dropped = site.route("/dropped", (request) => request.socket.destroy());
  const throwing = site.page("<h1>Hi</h1>\n<script>fetch('/reply?status=500'); missing()</script>");
  const { job_id } = await owner.ok("/sweep", { urls: [dropped, throwing], async: true });
  const { pages } = (await endedJob(owner, job_id)).output;
  expect(pages.map(({ image, problems }) => [!!image, codesOf(problems)])).toEqual([
    ...Array(2).fill([false, ["navigation_failed"]]),
    ...Array(2).fill([true, ["page_error", "request_failed"]]),
  ]);
  expect(pages[2].problems[0].source).toMatchObject({ line: 2 });
  expect((await owner.ok("/usage")).usage.current).toBe(2);
});

test("a sweep has its session's sign-in, leaves a live page as it is, and stores no secret", async () => {
  const signIn = `document.cookie = 'user=kim'; sessionStorage.tab = 'one'; localStorage.token = 'fir-cone-7215'`;
  const { session_id } = await api.ok("/open", { url: site.page(`<input value=Draft><script>${signIn}</script>`) });
  const shows = "<p id=o></p><script>o.append([document.cookie, sessionStorage.tab, localStorage.token, NaN])</script>";
  const { layout } = await onPhone(shows, { session_id });
  expect(layout[0].text).toBe("user=kim,one,[hidden],NaN");
  expect((await api.ok("/observe", { session_id })).outline).toContain("Draft");
  await api.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  expect(filesHolding(api.dataDir, "one,fir-cone-7215")).toEqual([]);
});

test("accessibility adds axe-core's serious findings", async () => {
  const { layout } = await onPhone("<html lang=en><title>Shop</title><input id=q>", { accessibility: true });
  expect(layout).toMatchObject([{ kind: "accessibility", selector: "#q", detail: expect.stringContaining("label") }]);
});

test("another account's sweep, and one that has expired, are refused at no cost", async () => {
  const [owner, other] = [await api.newAccount(), await api.newAccount()];
  const { id: since } = await owner.ok("/sweep", { urls: [site.page("Hi")], widths: [375] });
  const refused = { code: "not_found", error: expect.stringContaining("since:") };
  expect((await other.call("/sweep", { since })).json).toMatchObject(refused);
  expect((await other.ok("/usage")).usage.current).toBe(0);
  skipAhead(7 * 24 * 3600 * 1000 + 1000);
  expect((await owner.call("/sweep", { since })).json).toMatchObject(refused);
});
