import { describe, expect, test } from "vitest";
import { click, evaluate, fill, useBrowser } from "../pages/harness.ts";

const web = useBrowser();
const select = (selector, value) => ({ action: "select", selector, value });
const press = (key, selector = undefined) => ({ action: "press_key", key, selector });
const FILES = [{ name: "a.txt", data: btoa("hello") }];

describe("fields", { concurrent: true }, () => {
  test("text never lands in a field that takes the focus away", async () => {
    const page = (steal) => `<input id=a value=Kim><input id=b onfocus="${steal}">`;
    const once = page("this.onfocus = null; setTimeout(() => a.focus())");
    expect(await web.valueAfter(once, [fill("#b", "Oslo")], "[a.value, b.value]")).toEqual(["Kim", "Oslo"]);
    const steps = [fill("#b", "Oslo", { optional: true }), evaluate("a.value")];
    const { step_results } = await web.sequence(page("a.focus()"), steps);
    expect(step_results).toMatchObject([{ code: "not_actionable" }, { result: "Kim" }]);
  });

  test("fill is heard as keys, and as one change", async () => {
    const page = `<input id=q onkeyup="keys++" onchange="changes++"><button>Go</button><script>keys = changes = 0</script>`;
    const steps = [fill("#q", "5550100"), evaluate("early = changes"), click("button")];
    expect(await web.valueAfter(page, steps, "[keys, early, changes]")).toEqual([1, 1, 1]);
  });

  test("a date presses no button of the form, and leaves the focus in a field without a calendar", async () => {
    const page = `<input id=q oninput="bar.hidden = false"><div id=bar hidden style="position:fixed">
      <button onclick="pressed = true">Apply</button></div><script>pressed = false</script>`;
    const script = "[pressed, document.activeElement.id]";
    expect(await web.valueAfter(page, [fill("#q", "2026-01-31")], script)).toEqual([false, "q"]);
  });

  test("a list of options replaces what was chosen, and is refused where only one fits", async () => {
    const options = "<option>Tea<option selected>Milk<option>Rice</select>";
    const page = `<select multiple id=many>${options}<select id=one>${options}`;
    const script = "[...many.selectedOptions].map(({ value }) => value)";
    expect(await web.valueAfter(page, [select("#many", ["Tea", "Rice"])], script)).toEqual(["Tea", "Rice"]);
    expect(await web.errorsOf(page, [select("#one", ["Tea", "Rice"])])).toEqual([
      "value_rejected: #one takes exactly one option",
    ]);
  });

  test("a tag that cannot be taken away fails a list of options", async () => {
    const page = `<div style="border:1px solid"><span id=tags><div>Old</div></span>
      <input id=q role=combobox aria-expanded=true aria-controls=list style="border:0"></div>
      <div id=list role=listbox><div role=option onclick="tags.innerHTML += '<div>New</div>'">New</div></div>`;
    expect(await web.errorsOf(page, [select("#q", ["New"])])).toEqual(['value_rejected: #q still has "Old" chosen']);
  });

  test("check waits for a switch whose request is pending", async () => {
    const page = `<button id=s role=switch aria-checked=false
      onclick="fetch('/reply?ms=2300', { method: 'POST' }).then(() => (this.ariaChecked = true))">On</button>`;
    expect(await web.valueAfter(page, [{ action: "check", selector: "#s" }], "s.ariaChecked")).toBe("true");
  });

  test("upload takes a button that stays pressed, and the newer picker", async () => {
    const page = `<button id=a aria-pressed=false onclick="f.click()">Attach</button><input id=f type=file hidden>
      <button id=b onclick="showOpenFilePicker().then(async ([one]) => (read = await (await one.getFile()).text()))">Open</button>`;
    const steps = ["#a", "#b"].map((selector) => ({ action: "upload", selector, files: FILES }));
    expect(await web.valueAfter(page, steps, "[f.files[0].name, read]")).toEqual(["a.txt", "hello"]);
  });
});

describe("the clipboard", () => {
  const PAGE = `<button id=api onclick="navigator.clipboard.writeText('ABC-1').then(() => (out.textContent = 'Link copied'))">Copy</button>
    <button id=old onclick="source.select(); document.execCommand('copy')">Copy</button>
    <input id=source value=XYZ-2><textarea id=q></textarea><p id=out>`;
  const READ = "navigator.clipboard.readText().then((read) => [q.value, read])";

  test("a Copy button passes", async () => {
    const request = {
      url: web.site.page(PAGE),
      steps: [click("#api")],
      expect: [{ type: "text", text: "Link copied" }],
    };
    expect((await web.api.ok("/verify", request)).verdict).toBe("pass");
  });

  test("what is copied or cut, in any way, can be pasted in the same call", async () => {
    const paste = press("Control+V", "#q");
    const cut = [fill("#source", "CUT-3"), press("Control+A"), press("Control+X")];
    const steps = [click("#api"), paste, click("#old"), press("Shift+Insert", "#q"), ...cut, paste];
    expect(await web.valueAfter(PAGE, steps, READ)).toEqual(["ABC-1XYZ-2CUT-3", "CUT-3"]);
  });

  test("a live session keeps its own, which no other call can paste or read", async () => {
    const { session_id } = await web.api.ok("/sessions", { live: true });
    await web.sequence(PAGE, [click("#source", { clickCount: 3 }), press("Control+C")], { session_id });
    const keys = ["Control+V", "Cmd+v", "Control+Shift+V", "Shift+Insert"].map((key) => press(key, "#q"));
    const pasting = [...keys, click("#q", { button: "middle" }), evaluate("document.execCommand('paste')")];
    expect(await web.valueAfter(PAGE, pasting, READ)).toEqual(["", ""]);
    expect(await web.valueAfter(PAGE, keys.slice(0, 1), READ, { session_id })).toEqual(["XYZ-2", "XYZ-2"]);
  });
});
