import { describe, expect, test } from "vitest";
import { block, click, evaluate, fill, useBrowser } from "./harness.ts";

const web = useBrowser();
const names = ({ elements }) => elements.map(({ text }) => text);
const shadow = (inside, tag = "div") => `<${tag}><template shadowrootmode=open>${inside}</template></${tag}>`;
const TELLS =
  "<script>addEventListener('click', (e) => { e.preventDefault(); top.postMessage(e.composedPath()[0].dataset.is, '*') })</script>";
const HEARS = `${TELLS}<script>hits = []; onmessage = ({ data }) => hits.push(data)</script>`;
const hitsOf = (page, selectors) =>
  web.valueAfter(page, [...selectors.map((selector) => click(selector)), { action: "wait", ms: 100 }], "hits");

describe("selectors", { concurrent: true }, () => {
  test("each form finds the element that a person would mean", async () => {
    const frame = web.other.page(`${TELLS}<button class=pay data-is=framed>Pay</button>`);
    const page = `${HEARS}<button hidden>Save</button><button data-is=draft>Save draft</button><p>Unsaved</p><button data-is=save> SAVE </button>
      <a href=# data-is=dont>Don’t&nbsp;go</a><input type=submit value=Send data-is=send><i role=tab aria-label=Items data-is=tab>☰</i>
      <table><tr><td>Ann<td><button data-is=ann>Edit</button><tr><td>Anna<td><button data-is=anna>Edit</button></table>
      ${shadow(shadow("<button class=deep data-is=deep>Deep</button>"), "my-card")}<iframe id=till src=${frame}></iframe>`;
    const meant = {
      "text=Save": "save",
      "text=draft": "draft",
      'text="Save draft"': "draft",
      "text=Don't go": "dont",
      "text=Send": "send",
      'role=button[name="Save"]': "save",
      "role=tab[name=Items]": "tab",
      "xpath=//tr[2]//button": "anna",
      "//input": "send",
      'tr:has-text("Anna") button': "anna",
      'td:has-text("Ann") + td button': "ann",
      'button:has-text("draft")': "draft",
      'button:text-is("Save"):visible': "save",
      ':text("draft")': "draft",
      'td:text-is("Ann") + td button:visible': "ann",
      ".deep": "deep",
      "my-card button": "deep",
      "text=Deep": "deep",
      ".pay": "framed",
      "#till button": "framed",
      "#till >>> text=Pay": "framed",
    };
    expect(await hitsOf(page, Object.keys(meant))).toEqual(Object.values(meant));
  });

  test("a component's button is found by the words slotted into it", async () => {
    const page = `${HEARS}<x-button data-is=host><template shadowrootmode=open><button><slot></slot></button></template>Save</x-button>`;
    const selectors = ["text=Save", 'role=button[name="Save"]', 'button:has-text("Save")', 'x-button:has-text("Save")'];
    expect(await hitsOf(page, selectors)).toHaveLength(4);
  });

  test("of several matches the first visible one is used, with a warning", async () => {
    const { step_results, warnings } = await web.sequence("<input hidden><input id=a><input>", [
      fill("input", "x"),
      evaluate("a.value"),
    ]);
    expect([step_results[1].result, warnings]).toMatchObject(["x", [{ code: "ambiguous_selector" }]]);
  });

  test("a chain in Playwright's style is refused with the way to write it", async () => {
    await expect(hitsOf(HEARS, ["#list >> text=Ann"])).rejects.toThrow("Write >>> between its parts");
  });

  test.each(["button[", "xpath=//[", "role=button[size=2]", "text=", "#a >>> b:nope >>> c"])(
    "%s is refused before any step runs",
    async (selector) => {
      const { status, json } = await web.api.call("/sequence", { html: "<p>Hi", steps: [click("p"), click(selector)] });
      expect([status, json.issues[0].path]).toEqual([400, "steps[1].selector"]);
    },
  );
});

describe("inspect", { concurrent: true }, () => {
  test("lists an open dialog and its controls, then what is in view, then the rest", async () => {
    const page = `<button style="position:absolute;top:2000px">Far</button><button>Near</button><button hidden>Hidden</button>
      <dialog id=d aria-label=Pay><iframe srcdoc="<button>Card</button>"></iframe><button>Close</button></dialog><script>d.showModal()</script>`;
    const found = await web.inspect(page);
    expect(found.elements.map(({ name, state }) => `${name}${state.covered ? " covered" : ""}`)).toEqual([
      "Pay",
      "Close",
      "Card",
      "Near covered",
      "Far",
    ]);
    expect(found.dialogs).toMatchObject([{ kind: "modal", selector: "#d" }]);
    expect(await web.inspect(page, { limit: 2 })).toMatchObject({ elements: { length: 2 }, truncated: true });
    expect(names(await web.inspect(page, { query: "FAR", limit: 1 }))).toEqual(["Far"]);
  });

  test("gives names, states and places, and never a password", async () => {
    const page = `<form id=f method=post action=/go><label>Email <input name=email value=a@b aria-invalid=true></label><input type=password value=hunter22 aria-label=Secret>
      <input type=checkbox checked disabled title=Agree></form><input form=f placeholder=Note><details><summary>More</summary><a href=/x>Inside</a></details>
      <button style="position:absolute;left:30px;top:3000px;width:50px;height:20px"><img alt=Bin></button><script>scrollTo(0, 500)</script>`;
    const found = await web.inspect(page);
    expect(Object.fromEntries(found.elements.map(({ name, ...rest }) => [name, rest]))).toMatchObject({
      Email: { role: "textbox", selector: 'input[name="email"]', state: { value: "a@b", invalid: true } },
      Agree: { state: { checked: true, disabled: true } },
      More: { state: { expanded: false } },
      Bin: { text: "Bin", rect: { x: 30, y: 3000, width: 50, height: 20 } },
    });
    expect(found.forms).toMatchObject([{ method: "POST", action: `${web.site.origin}/go`, fields: { length: 4 } }]);
    expect(JSON.stringify(found)).not.toMatch(/hunter22|Inside/);
  });

  test("describes the page, its status and its console", async () => {
    const page = `<html lang=fr><title>Perdu</title><meta name=description content=Rien><h2>Titre</h2><a href=/a>Lien</a><img alt=Logo src=/l.png width=9 height=9>
      <p role=alert>Erreur</p><script>console.warn("low", 3); alert("Salut"); boom()</script>`;
    expect(await web.inspect(web.site.page(page, { status: 404 }), { includeConsole: true })).toMatchObject({
      title: "Perdu",
      metadata: { description: "Rien", lang: "fr", httpStatusCode: 404 },
      headings: [{ level: 2, text: "Titre" }],
      links: [{ text: "Lien", href: `${web.site.origin}/a` }],
      images: [{ alt: "Logo" }],
      alerts: [{ text: "Erreur" }],
      dialogs: [{ kind: "alert", text: "Salut" }],
      console: {
        messages: expect.arrayContaining([
          expect.objectContaining({ type: "warn", text: "low 3" }),
          expect.objectContaining({ type: "pageerror" }),
        ]),
      },
    });
  });

  test("lists what only a script makes clickable, and not the containers that delegate", async () => {
    const page = `<div id=app><div id=a>Listener</div><span id=b>Property</span><p style="cursor:pointer"><b>Pointer</b></p><p>Plain</p><button>Real</button></div>
      <script>for (const each of [a, app, document.body]) each.addEventListener("click", () => {}); b.onclick = () => {}</script>`;
    expect(names(await web.inspect(page))).toEqual(["Listener", "Property", "Pointer", "Real"]);
  });

  test("its selectors tell twins apart across nested shadow roots and frames, and ignore ids that change", async () => {
    const twin = (name) => `<button id=go data-is=${name}>Go</button>`;
    const inner = web.site.page(TELLS + twin("inner") + shadow(twin("inner-shadow")));
    const outer = web.other.page(`${TELLS}${twin("outer")}<iframe src=${inner} height=80></iframe>`);
    const url =
      web.site.page(`${HEARS}${twin("top")}${shadow(twin("shadow") + shadow(twin("nested")))}${shadow(`<iframe src=${outer} width=400></iframe>`)}
      <p><button class=r data-is=first>Row</button><button class=r data-is=second>Row</button></p>
      <script>for (const row of document.querySelectorAll(".r")) row.id = "b" + crypto.randomUUID()</script>`);
    const selectors = (await web.inspect(url)).elements.map(({ selector }) => selector);
    expect(await hitsOf(url, selectors)).toEqual([
      "top",
      "shadow",
      "nested",
      "first",
      "second",
      "outer",
      "inner",
      "inner-shadow",
    ]);
    const expectations = selectors.map((selector) => ({ type: "element", selector, count: 1 }));
    expect((await web.api.ok("/verify", { url, expect: expectations })).verdict).toBe("pass");
  });

  test("reads a page of 50,000 nodes", async () => {
    const rows = Array.from(
      { length: 10_000 },
      (_, row) => `<div><span>Row ${row}</span><a href=#>Open</a><button><i>Edit ${row}</i></button></div>`,
    );
    const url = web.site.page(rows.join("") + block("red", 10));
    const found = await web.inspect(url, { query: "edit 9999" });
    expect([names(found), found.links.length, found.truncated]).toEqual([["Edit 9999"], 500, true]);
    expect(await web.valueAfter(url, [click(found.elements[0].selector)], "document.activeElement.innerText")).toBe(
      "Edit 9999",
    );
  });
});
