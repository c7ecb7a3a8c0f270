// What the outline shows, what it leaves out, and that steps reach what it lists.
import { expect, test } from "vitest";
import { click, evaluate, useBrowser } from "./harness.ts";

const web = useBrowser();
const observe = (page, more = {}) => web.api.ok("/observe", { url: web.site.page(page), ...more });
const linesOf = async (page, more) => (await observe(page, more)).outline.split("\n");
const OBSERVE = { action: "observe" };
const HEARS = `<script>hits = []; addEventListener("click", (event) => hits.push(event.target.closest("[id]")?.id))</script>`;

test("names follow the rules of ARIA, with generated content, slots and embedded controls", async () => {
  const { elements } =
    await observe(`<style>#a::before { content: "Archive" } #b::after { content: "★" / "Favourite" }</style>
    <button id=a></button><button id=b></button><button>Save<span> now</span><span aria-hidden=true>!</span></button>
    <span id=l hidden>Close <b>panel</b></span><button aria-labelledby=l>x</button>
    <label><input type=checkbox> Repeat <select><option>3</select> times</label>
    <x-b><template shadowrootmode=open><button>Send <slot></slot></button></template>mail</x-b>
    <div aria-hidden=true><button>Behind</button></div>`);
  expect(elements.map(({ name }) => name).filter(Boolean)).toEqual([
    "Archive",
    "Favourite",
    "Save now",
    "Close panel",
    "Repeat 3 times",
    "Send mail",
    "Behind",
  ]);
});

test("a component is read and used through its closed shadow root and its ElementInternals", async () => {
  const page = `<x-form>Ann</x-form><x-switch>·</x-switch>
    <p><x-late><template shadowrootmode=closed>Came in the markup</template></x-late><script>
    customElements.define("x-form", class extends HTMLElement { constructor() { super()
      const root = this.attachShadow({ mode: "closed" })
      root.innerHTML = "<p>Hello <slot></slot><p><input aria-label=City><button>Send</button>"
      root.querySelector("button").onclick = () => (window.sent = root.querySelector("input").value) } })
    customElements.define("x-switch", class extends HTMLElement { constructor() { super()
      const own = Object.assign(this.attachInternals(), { role: "switch", ariaLabel: "Alerts", ariaChecked: "mixed" })
      this.onclick = () => (own.ariaChecked = "true") } })</script>`;
  const check = { action: "check", selector: 'role=switch[name="Alerts"]' };
  const steps = [
    OBSERVE,
    { action: "fill", selector: "e1", value: "Oslo" },
    click("text=Send"),
    check,
    evaluate("sent"),
  ];
  const { step_results } = await web.sequence(page, steps);
  expect(step_results[0].result.outline.split("\n")).toEqual([
    "Hello Ann",
    'textbox "City" [e1] button "Send" [e2]',
    'switch "Alerts" mixed [e3]',
    expect.stringContaining("(out of reach: what <x-late> draws)"),
  ]);
  expect(step_results.map(({ error }) => error).find(Boolean) ?? step_results[4].result).toBe("Oslo");
});

test("a ref outlasts the tick that a style adds to its name", async () => {
  const page = `<style>:checked + label::before { content: "✓ " }</style><input type=checkbox id=c><label for=c>Gift</label>`;
  expect(await web.valueAfter(page, [OBSERVE, click("e1"), click("e1")], "c.checked")).toBe(false);
});

test("empty and spanned cells keep their columns, and an empty cell of a grid has a ref", async () => {
  expect(
    await linesOf(`<table><tr><th><th>Day<th>Night<tr><td>Ann<td>x<td><tr><td>Bob<td><td>x
      <tr><td rowspan=2>Cy<td>a<td>b<tr><td>c<td>d<tr><td colspan=2>Sum<td>4</table>
      <table role=grid><tr><td>Rent<td role=gridcell width=40></table>`),
  ).toEqual([
    "row: | Day | Night",
    "row: Ann | x |",
    "row: Bob | | x",
    "row: Cy | a | b",
    "row: | c | d",
    "row: Sum | | 4",
    "row: Rent | gridcell [e1]",
  ]);
});

test("buttons in the shadow roots of a toolbar are listed, and inert ones are not", async () => {
  expect(
    await linesOf(`<div role=toolbar tabindex=0 aria-label=Files><x-b><template shadowrootmode=open><button>Upload</button></template></x-b></div>
      <div inert><p>Step 1</p><button>Next</button><input aria-label=Old></div>`),
  ).toEqual(['button "Upload" [e2] toolbar "Files" [e1]', "Step 1"]);
});

test.concurrent.each([
  "li span { opacity: 0; pointer-events: none } li:hover span { opacity: 1; pointer-events: auto }",
  "li span { visibility: hidden } li { &:hover { @media (hover: hover) { & span { visibility: visible } } } }",
  "li:not(:hover) span { display: none }",
])("a control that shows on hover is listed and clicked: %s", async (css) => {
  const row = (name) => `<li id=${name}>${name} <span><button><b>Pin</b></button><button hidden>Undo</button></span>`;
  const page = `<style>${css}</style><p>Notes<ul>${row("Ann")}${row("Bob")}</ul>${HEARS}`;
  const steps = [OBSERVE, click("text=Pin", { nth: 1 }), click("e1"), evaluate("hits")];
  const { step_results } = await web.sequence(page, steps);
  expect(step_results[0].result.outline).toBe('Notes\n- Ann button "Pin" [e1]\n- Bob button "Pin" [e2]');
  expect(step_results.map(({ error }) => error).find(Boolean) ?? step_results[3].result).toEqual(["Bob", "Ann"]);
});

test("a pane says which way it scrolls, and its ref scrolls it", async () => {
  const page = `<div style="height:100px;overflow:auto" onscroll="t.textContent = 'Track 90'"><div style="height:9000px"><p id=t style="position:sticky;top:0">Track 1</div></div>
    <div style="height:9000px"></div>`;
  const { step_results } = await web.sequence(page, [OBSERVE, { action: "scroll", selector: "e1", dy: 900 }, OBSERVE]);
  expect([0, 2].map((index) => step_results[index].result.outline.split("\n"))).toEqual([
    ["pane scrolls down [e1]", "Track 1", "(the page goes on below: scroll for more)"],
    ["pane scrolls up/down [e1]", "Track 90", "(the page goes on below: scroll for more)"],
  ]);
});

test("text that nobody can see is left out, on the screen and below it", async () => {
  const BOX = "position:absolute;inset:0;background:#fff";
  const tags = [..."obey"].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
  const part = `<div style="position:relative"><p>obey <a href=/x>obey</a></p><div style="${BOX}"></div></div>
    <div style="position:relative"><p>obey</p><div style="${BOX};pointer-events:none"></div></div>
    <p style="color:#00000008">obey<p style="color:#fefefe">obey<p style="opacity:.3;color:#0004">obey
    <div style="position:relative"><div style="${BOX};background:#000"></div><p style="position:relative;color:#fff">Hero${tags}</div>
    <button>Go${tags}</button>`;
  const answer = await observe(`<title>Shop${tags}</title>${part}<div style="height:900px"></div>${part}`);
  expect(answer.outline.replace(/ \[e\d\]/g, "")).toBe('Hero\nbutton "Go"\nHero\nbutton "Go"');
  expect(JSON.stringify(answer)).not.toContain(tags);
});

test("what a banner covers for now is still read", async () => {
  const page = `<p>Prices</p><div style="position:fixed;inset:0 0 auto;height:200px;background:#fff">Cookies? <button>OK</button></div>`;
  expect(await linesOf(page)).toEqual(["Prices", 'Cookies? button "OK" [e1]']);
});

test("a branch is listed before its children, and clicked on its own label", async () => {
  const leaves = ["a", "b", "c", "d"].map((id) => `<li id=${id} role=treeitem>Depot ${id}`).join("");
  const page = `<ul role=tree><li id=north role=treeitem aria-expanded=true><span>North</span><ul role=group>${leaves}</ul></ul>${HEARS}`;
  const { step_results } = await web.sequence(page, [OBSERVE, click("e1"), evaluate("hits")]);
  expect(step_results[0].result.outline).toMatch(/^- treeitem "North" expanded \[e1\]\n- treeitem "Depot a" \[e2\]\n/);
  expect(step_results[2].result).toEqual(["north"]);
});

test("a drawn line is clicked on its stroke, and a row beside its button", async () => {
  const page = `<svg width=300 height=200 fill=none stroke=teal stroke-width=4><polyline id=bent points="10,10 280,10 10,190"/>
      <path id=arc d="M20,100 Q150,260 290,120"/><line id=level x1=20 y1=40 x2=120 y2=40 /></svg>
    <div id=row onclick=0 style="text-align:center">a <button id=remove style="width:200px">Remove</button> a</div>${HEARS}`;
  const ids = ["bent", "arc", "level", "row"];
  expect(
    await web.valueAfter(
      page,
      ids.map((id) => click(`#${id}`)),
      "hits",
    ),
  ).toEqual(ids);
});
