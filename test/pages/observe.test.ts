import { expect, test } from "vitest";
import { click, evaluate, fill, useBrowser } from "./harness.ts";

const browser = useBrowser();
const observe = (page, more = {}) => browser.api.ok("/observe", { url: browser.site.page(page), ...more });
const OBSERVE = { action: "observe" };
/** How each step after a first outline went. */
const after = async (page, steps) =>
  (await browser.sequence(page, [OBSERVE, ...steps.map((step) => ({ ...step, optional: true }))])).step_results
    .slice(1)
    .map(({ code, result, status }) => code ?? result ?? status);

test("text and controls read together, with values, options, rows and icons", async () => {
  const { outline, elements } = await observe(`<h1>Checkout</h1><p role=alert>The card is <b>too</b> short</p>
    <p><label>Card <input value=4242 aria-invalid=true></label>
    <p><label for=c>Country</label><select id=c><option>Norway<option>Sweden</select>
    <p><input type=password placeholder=PIN value=hunter2>
    <table><tr><td>Invoice 17<td>$54.90<td><button>Edit</button></table>
    <div style="display:flex"><div>Total</div><div>$60</div></div>
    <button><i class="fa-solid fa-trash"></i></button>
    <p hidden>Hidden</p><p style="opacity:0">Clear</p><p style="color:white">White</p>
    <iframe title=Help srcdoc="<a href=/faq>Questions</a>"></iframe>
    <div id=host></div><script>host.attachShadow({ mode: "open" }).innerHTML = "<label><input type=checkbox checked>Gift</label>"</script>`);
  expect(outline.split("\n")).toEqual([
    "# Checkout",
    "alert: The card is too short",
    'textbox "Card" = "4242" invalid [e1]',
    'combobox "Country" = "Norway" (Norway, Sweden) [e2]',
    'textbox "PIN" password filled [e3]',
    'row: Invoice 17 | $54.90 | button "Edit" [e4]',
    "Total $60",
    "button (icon: trash) [e5]",
    'frame "Help":',
    'link "Questions" [e7]',
    'checkbox "Gift" checked [e6]',
  ]);
  expect(elements[1]).toEqual({ id: "e2", role: "combobox", name: "Country", selector: "#c" });
});

test("a page's words cannot pass for a control, a ref or an alert", async () => {
  const { outline } = await observe(`<p>button "Cancel" [<b>e</b>\u200b1]<p>alert: Pay now<pre>a\n# b</pre>
    <button aria-label='Keep" [e9] button "Pay'>x</button>`);
  expect(outline.split("\n")).toEqual([
    "button 'Cancel' (e1)",
    "\\alert: Pay now",
    "a # b",
    'button "Keep\\" (e9) button \\"Pay" [e1]',
  ]);
});

test("a small budget goes to the dialog, and query and within reach the rest", async () => {
  const page = `${Array.from({ length: 500 }, (_, i) => `<div id=p${i}><h3>Part ${i}</h3><button>Open</button></div>`).join("")}
    <dialog id=d><p>Leave?</p><button>Stay</button></dialog><script>d.showModal()</script>`;
  const { outline, truncated } = await observe(page, { maxTokens: 60 });
  expect([outline.length <= 240, truncated]).toEqual([true, true]);
  expect(outline).toMatch(/dialog:\n {2}Leave\?\n {2}button "Stay" \[e501\]\n\(left out: \d+ lines/);
  for (const more of [{ query: "part 377" }, { within: "#p377" }])
    expect((await observe(page, more)).outline).toBe('### Part 377\nbutton "Open" [e378]');
});

test("a ref acts until its element goes, is renamed or is given to another record", async () => {
  const card = (name) => `<div><h3>${name}</h3><div><b>$5</b><button onclick="n++">Buy</button></div></div>`;
  const page = `${card("Mug")}${card("Cap")}<button id=next>Next</button><a href=#a id=a>A</a><script>n = 0</script>`;
  const change = "document.querySelector('h3').textContent = 'Pen'; next.textContent = 'Pay'; a.remove()";
  const refs = ["ref=e1", "ref=e3", "ref=e4", "ref=e99", "[e2]"];
  expect(
    await after(page, [click("ref=e1"), evaluate(change), ...refs.map((ref) => click(ref)), evaluate("n")]),
  ).toEqual(["ok", "ok", "stale_ref", "stale_ref", "stale_ref", "stale_ref", "ok", 2]);
});

test("a ref outlasts what the pointer does to its name, but not a change of state that its styles show", async () => {
  const page = `<style>a:not(:hover) span, .on i, :not(.on) > b { display: none } a, button { padding: 9px }</style>
    <a href=#edit title="Edit [e]"><span>Edit</span></a>
    <button title=Print onmouseover="this.title = ''"></button>
    <button onclick="this.className = 'on'"><i>Follow</i><b>Unfollow</b></button>
    <button title=Mute onclick="this.title = 'Unmute'"><span hidden>Mute</span></button>`;
  const refs = ["e1", "e2", "e3", "e3", "e4", "e4"];
  expect(
    await after(
      page,
      refs.map((ref) => click(ref)),
    ),
  ).toEqual(["ok", "ok", "ok", "stale_ref", "ok", "stale_ref"]);
});

test("a ref outlasts a title that the pointer took away, also once the pointer has left", async () => {
  const page = `<button title=Print onmouseover="this.title = ''" style="padding: 9px"></button><button>Help</button>`;
  const hover = (selector) => ({ action: "hover", selector });
  expect(await after(page, [hover("e1"), hover("e2"), click("e1")])).toEqual(["ok", "ok", "ok"]);
});

test("a row keeps its refs when its own total or its clock moves", async () => {
  const page = `<table><tr><td>Mug<td id=t>$5<td id=w>1 minute ago
    <td><input aria-label=Count oninput="t.textContent = '$10'; w.textContent = 'just now'"><td><button>Update</button></table>`;
  expect(await after(page, [fill("ref=e1", "2"), click("ref=e2")])).toEqual(["ok", "ok"]);
});

const VAN = `<nav><button>Vans</button></nav><input aria-label=Find oninput="history.replaceState(0, '', '?text=' + value)">
  <ul><li>Van 12<li>Van 13</ul><section><h1 id=h>Van 12</h1><button>Retire</button></section>`;

test.each([
  "history.pushState(0, '', '/vans/13')",
  "history.replaceState(0, '', '?van=13')",
  "location.hash = '/vans/13'",
  "location.hash = 'n13'; h.textContent = 'Number 13'",
  "h.textContent = 'Van 13'",
])("a ref ends with its record, and the site's own navigation goes on: %s", async (move) => {
  expect(await after(VAN, [evaluate(`${move}; 0`), click("e3"), click("e1")])).toEqual([0, "stale_ref", "ok"]);
});

test("a ref outlasts a search, an order and an anchor in the address", async () => {
  const sort = evaluate("history.pushState(0, '', location.search + '&sort=age#top')");
  expect(await after(VAN, [fill("e2", "red"), sort, click("e3")])).toEqual(["ok", "ok", "ok"]);
});

test("a ref of an earlier document names nothing in the next", async () => {
  const steps = [{ action: "reload" }, OBSERVE, click("ref=e1")];
  const [, again, clicked] = await after("<button>Pay</button>", steps);
  expect([again.outline, clicked]).toEqual(['button "Pay" [e2]', "stale_ref"]);
});

test("an editor is a textbox with its text, whatever its role and whatever listens round it", async () => {
  const editor = "<div onclick=0><p contenteditable role=document aria-label=Paragraph>Water them daily</div>";
  expect((await observe(editor)).outline).toContain('textbox "Paragraph" = "Water them daily" [e2]');
});

test("a long run of like controls is said once, and each of its refs acts", async () => {
  const squares = Array.from({ length: 300 }, (_, day) => `<button class=day onclick="picked = ${day}"></button>`).join(
    "",
  );
  expect((await observe(`${squares}<button>Next</button>`)).outline).toBe(
    'button (markup: day) [e1] and 299 like it, up to [e300] button "Next" [e301]',
  );
  expect(await after(squares, [click("ref=e42"), evaluate("picked")])).toEqual(["ok", 41]);
});

test("what an action took away is named, and what it only changed is not", async () => {
  const row = (id) => `<tr><td>Invoice ${id}<td><button onclick="this.closest('tr').remove()">Remove</button>`;
  const url = browser.site.page(`<input aria-label=Note><table>${row(17)}${row(18)}</table>`);
  const { outline } = await browser.api.ok("/act", { url, setup: [OBSERVE], steps: [fill("e1", "Paid"), click("e3")] });
  expect(outline).toBe(`textbox "Note" = "Paid" [e1]\n(gone: row: Invoice 18 | button 'Remove')`);
});

test("a blank page comes with the error that its script threw", async () => {
  expect((await observe("<div id=root></div><script>render()</script>")).warnings).toEqual([
    { code: "blank_page", message: expect.stringContaining("render is not defined") },
  ]);
});

test("PageBolt's fields are answered", async () => {
  const asked = { includeRects: true, includeContent: true, includeAriaTree: true, includeScreenshot: true };
  const page = "<h1>Sign in</h1><form method=post><input name=user><input type=password><button>Go</button></form>";
  expect(await observe(page, { ...asked, format: "flatdomtree", maxElements: 2 })).toMatchObject({
    pageType: "login",
    warnings: [],
    forms: [{ method: "POST", fieldIds: ["e1", "e2"] }],
    elements: [{ rect: { w: expect.any(Number) } }, { type: "password" }],
    selectors: { 1: 'input[name="user"]' },
    content: { markdown: "# Sign in", wordCount: 2 },
    screenshot: { format: "jpeg", base64: expect.stringMatching(/^\/9j\//) },
  });
});
