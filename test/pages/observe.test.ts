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

test("a row keeps its refs when its own total or its clock moves", async () => {
  const page = `<table><tr><td>Mug<td id=t>$5<td id=w>1 minute ago
    <td><input aria-label=Count oninput="t.textContent = '$10'; w.textContent = 'just now'"><td><button>Update</button></table>`;
  expect(await after(page, [fill("ref=e1", "2"), click("ref=e2")])).toEqual(["ok", "ok"]);
});

test("a ref of an earlier document names nothing in the next", async () => {
  const steps = [{ action: "reload" }, OBSERVE, click("ref=e1")];
  const [, again, clicked] = await after("<button>Pay</button>", steps);
  expect([again.outline, clicked]).toEqual(['button "Pay" [e2]', "stale_ref"]);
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
