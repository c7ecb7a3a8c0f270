import { describe, expect, test } from "vitest";
import { isKept } from "../../lib/browser/steps/fields/kept-value.ts";
import { block, click, evaluate, fill, useBrowser } from "./harness.ts";

const web = useBrowser();
const step = (action, selector, more = {}) => ({ action, selector, ...more });
const type = (selector, value) => step("type", selector, { value });
const key = (name, selector = undefined) => step("press_key", selector, { key: name });
const COUNTED = "<script>clicks = 0</script>";
const button = (style = "") => `<button id=go onclick=clicks++ style="${style}">Go</button>`;
const like = (...parts) => parts.map((part) => expect.stringMatching(part));

describe("a value read back", () => {
  test.each([
    ["5551234567", "(555) 123-4567"],
    ["5551234567", "+1 555 123 4567"],
    ["1234.5", "$1,234.50"],
    ["1234.5", "1.234,50"],
    ["007", "7"],
    ["de89 3704", "DE893704"],
    ["", "__/__"],
  ])("%s is kept as %s", (wanted, held) => expect(isKept(wanted, held)).toBe(true));

  test.each([
    ["-5", "5"],
    ["1.5", "15"],
    ["abcdef", "abc"],
    ["25", "1025"],
    ["a@b.co", "abco"],
    ["🙂", ""],
    ["", "old"],
    ["new value", "old new value"],
  ])("%s is not kept as %s", (wanted, held) => expect(isKept(wanted, held)).toBe(false));
});

describe("writing", { concurrent: true }, () => {
  test.each(["react", "vue"])("reaches the state of a real %s app", async (app) => {
    const url = web.site.folder(app, `node_modules/todomvc/examples/${app}`);
    const steps = [
      fill("#new-todo", "Buy"),
      type("#new-todo", " milk"),
      key("Enter"),
      step("check", "#todo-list .toggle"),
    ];
    expect(await web.valueAfter(url, steps, "document.querySelector('#todo-list .completed label').textContent")).toBe(
      "Buy milk",
    );
  });

  test("gets past a framework's own record of the value, in every kind of field", async () => {
    const page = `<input id=t><input id=d type=date><input id=r type=range><input id=c type=color><script>state = {};
      const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
      for (const field of document.querySelectorAll("input")) {
        let tracked = field.value;
        Object.defineProperty(field, "value", { get: native.get, set(value) { native.set.call(this, (tracked = value)) } });
        field.oninput = () => field.value !== tracked && (state[field.id] = field.value);
      }</script>`;
    const values = { t: "Zoë 🙂", d: "2026-02-03", r: "75", c: "#ff8800" };
    expect(
      await web.valueAfter(
        page,
        Object.entries(values).map(([id, value]) => fill(`#${id}`, value)),
        "state",
      ),
    ).toEqual(values);
  });

  test("a date and time may be written with a space", async () => {
    const steps = [fill("#d", "2026-02-03 10:00")];
    expect(await web.valueAfter("<input id=d type=datetime-local>", steps, "d.value")).toBe("2026-02-03T10:00");
  });

  test("type appends, key by key, in every kind of field", async () => {
    const page = `<input id=e type=email value=a@b><input id=n type=number value=1><textarea id=t>a\nb</textarea>
      <div id=c contenteditable><p>x</p><p>y</p></div><script>keys = 0; onkeydown = () => keys++</script>`;
    const steps = [type("#e", ".co"), type("#n", "2"), type("#t", "c"), type("#c", "z")];
    expect(await web.valueAfter(page, steps, "[e.value, n.value, t.value, c.innerHTML, keys]")).toEqual([
      "a@b.co",
      "12",
      "a\nbc",
      "<p>x</p><p>yz</p>",
      6,
    ]);
  });

  test("a mask may format the value, even one that only listens to keys, and a code spreads over its boxes", async () => {
    const page = `<input id=m oninput="value = value.replace(/\\D/g, '').replace(/(...)(?=.)/g, '$1-')">
      <input id=k onbeforeinput="return false" onkeypress="value += event.key; return false">
      <p id=code>${'<input maxlength=1 oninput="nextSibling?.focus()">'.repeat(4)}</p>`;
    const read = evaluate("[m.value, k.value, [...code.children].map((box) => box.value).join('')]");
    const { step_results, warnings } = await web.sequence(page, [
      fill("#m", "123456"),
      fill("#k", "42"),
      fill("#code :first-child", "9876"),
      read,
    ]);
    expect([step_results.at(-1).result, warnings.map(({ code }) => code)]).toEqual([
      ["123-456", "42", "9876"],
      ["value_reformatted"],
    ]);
  });

  test("a value that the field does not take fails the step, and a password is not repeated", async () => {
    const page = `<input id=short maxlength=3><input id=stuck value=old oninput="value='old'"><input id=n type=number><input id=d type=date>
      <input id=p type=password maxlength=4><input id=ro readonly><input id=off disabled><select id=s></select><input id=b oninput="value='';blur()">`;
    const values = {
      short: "abcdef",
      stuck: "new",
      n: "ten",
      d: "02/03/2026",
      p: "hunter22",
      ro: "x",
      off: "x",
      s: "x",
      b: "x",
    };
    expect(
      await web.errorsOf(
        page,
        Object.entries(values).map(([id, value]) => fill(`#${id}`, value)),
      ),
    ).toEqual(
      like(
        /"abc".*at most 3/,
        /value_rejected.*"old"/,
        /value_rejected/,
        /give 2026-01-31/,
        /contains something else/,
        /read-only/,
        /disabled/,
        /use select/,
        /value_rejected/,
      ),
    );
  });

  test("a field that is replaced as it takes the focus is still filled", async () => {
    const page = `<p id=box><input onfocus="this.onfocus = null; this.outerHTML = '<input>'"></p>`;
    expect(await web.valueAfter(page, [fill("input", "kept")], "box.firstChild.value")).toBe("kept");
  });

  test("a field that submits by itself gets its value once", async () => {
    const page = `<input oninput="sent++; fetch('/reply', { method: 'POST' }); value = ''"><script>sent = 0</script>`;
    const { step_results } = await web.sequence(page, [fill("input", "123456", { optional: true }), evaluate("sent")]);
    expect(step_results[1].result).toBe(1);
  });

  test("keys and chords are taken as people write them", async () => {
    const steps = [
      key("ctrl+a", "#a"),
      key("Backspace"),
      key("Shift+h"),
      key("i"),
      key("tab"),
      key("Meta+A"),
      key("+"),
      key("Space"),
    ];
    expect(await web.valueAfter("<input id=a value=old><input id=b value=old>", steps, "[a.value, b.value]")).toEqual([
      "Hi",
      "+ ",
    ]);
  });
});

describe("choosing", { concurrent: true }, () => {
  test("select takes a value or a label, waits for options, and lists them when none fits", async () => {
    const page = `<select id=s onchange="seen.push(value)"><option>-<option value=fr>France<option value=de> Germany </select>
      <script>seen = []; late = () => s.add(new Option("Italy", "it"))</script>`;
    const steps = ["fr", "germany"].map((value) => step("select", "#s", { value }));
    const late = [evaluate("void setTimeout(late, 300)"), step("select", "#s", { value: "Italy" })];
    expect(await web.valueAfter(page, [...steps, ...late], "seen")).toEqual(["fr", "de", "it"]);
    expect(await web.errorsOf(page, [step("select", "#s", { value: "Spain" })])).toEqual(
      like(/no option "Spain". It has: -, France, Germany/),
    );
  });

  test("select opens a list that the page draws itself", async () => {
    const page = `<button role=combobox id=c onclick="l.hidden=false">Pick</button>
      <ul id=l role=listbox hidden onclick="c.textContent=event.target.textContent"><li role=option>Red wine<li role=option>Red</ul>`;
    expect(await web.valueAfter(page, [step("select", "#c", { value: "Red" })], "c.textContent")).toBe("Red");
  });

  test("check ticks custom boxes once, and follows no link in a label", async () => {
    const page = `<label><input id=a type=checkbox hidden>Hidden</label>
      <span style="position:relative"><input id=b type=checkbox style="opacity:0;position:absolute;inset:0">Clear</span>
      <div id=c role=switch aria-checked=false onclick="ariaChecked = ariaChecked != 'true'">Switch</div>
      <label id=terms><input id=d type=checkbox hidden>I <a href=/terms>accept all the terms and conditions</a></label>
      <div id=row><input id=e type=checkbox></div><input id=f type=checkbox checked>`;
    const steps = [
      ...["#a", "#a", "#b", "#c", "#terms", "#row"].map((selector) => step("check", selector)),
      step("uncheck", "#f"),
    ];
    expect(
      await web.valueAfter(page, steps, "[a, b, c, d, e, f].map((box) => box.checked ?? box.ariaChecked).join()"),
    ).toBe("true,true,true,true,true,false");
  });

  test("a box that will not tick, and a radio button to untick, fail", async () => {
    const page = '<input id=a type=checkbox onclick="return false"><input id=r type=radio checked>';
    expect(await web.errorsOf(page, [step("check", "#a"), step("uncheck", "#r")])).toEqual(
      like(/still unchecked/, /radio button/),
    );
  });

  test("upload gives files to a hidden field, or to the chooser that a button opens", async () => {
    const page = `<input id=f type=file hidden onchange="take(this)"><button onclick="Object.assign(document.createElement('input'),
      { type: 'file', onchange() { take(this) } }).click()">Attach</button>
      <script>got = []; take = async ({ files: [file] }) => got.push([file.name, file.type, await file.text()].join())</script>`;
    const files = [{ name: "a.txt", data: btoa("hello") }];
    const steps = [step("upload", "#f", { files }), step("upload", "button", { files }), { action: "wait", ms: 200 }];
    expect(await web.valueAfter(page, steps, "got")).toEqual(Array(2).fill("a.txt,text/plain,hello"));
    expect(await web.errorsOf(page, [step("upload", "#f", { files: [...files, ...files] })])).toEqual(
      like(/only one file/),
    );
  });
});

describe("the pointer", { concurrent: true }, () => {
  const PHONE = { viewportDevice: "iphone_se" };
  const far = block("red", 2000, "width:1500px") + button("margin-left:1200px");
  test.each([
    ["is sliding in", `<style>@keyframes in{from{translate:600px}}</style>${button("animation:in 1s")}`],
    [
      "a script is moving",
      `${button("position:relative")}<script>let x = 0; (function move() { go.style.left = (x += 9) + "px"; x < 400 && requestAnimationFrame(move) })()</script>`,
    ],
    [
      "is drawn afresh at every frame",
      `<p id=box></p><script>(function draw() { box.innerHTML = '${button()}'; requestAnimationFrame(draw) })()</script>`,
    ],
    [
      "jumps away when the pointer arrives",
      `${button()}<script>go.onmouseover = () => (go.style.marginTop = "200px")</script>`,
    ],
    ["is enabled late", `${button()}<script>go.disabled = true; setTimeout(() => (go.disabled = false), 500)</script>`],
    [
      "lies under a sticky header",
      `${block("blue", 400, "position:sticky;top:0")}${block("red", 2000)}${button()}${block("red", 2000)}`,
    ],
    ["has no box of its own", '<a id=go onclick=clicks++ style="display:contents"><b>Go</b></a>'],
    ["is far off, on a phone that zooms out", far, PHONE],
    [
      "is far off, on a phone that pans",
      `<meta name=viewport content="width=device-width,initial-scale=1">${far}`,
      PHONE,
    ],
    [
      "is in a scaled frame",
      `${block("red", 900)}<iframe style="scale:.5" srcdoc='${block("red", 400)}${button().replace("clicks", "top.clicks")}'></iframe>`,
    ],
  ])("clicks once on a button that %s", async (_, page, options = {}) => {
    expect(await web.valueAfter(COUNTED + page, [click("#go")], "clicks", { waitUntil: "load", ...options })).toBe(1);
  });

  test("a press that would land on something else is swallowed", async () => {
    const page = `${COUNTED}<script>wrong = 0</script>${button()}<button id=danger hidden onclick=wrong++ style="position:fixed;inset:0 auto auto 0;width:200px;height:99px">Delete</button>
      <script>go.addEventListener("mousemove", () => { let frames = 0; (function flash() { danger.hidden = ++frames > 30 || frames % 3 > 0; frames <= 30 && requestAnimationFrame(flash) })() }, { once: true })</script>`;
    expect(await web.valueAfter(page, [click("#go")], "[clicks, wrong]")).toEqual([1, 0]);
  });

  test("a click that navigates slowly is sent once, and the next step waits for the new page", async () => {
    let posts = 0;
    const done = web.site.route("/once", (_, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(`<button id=go onclick="document.title='${++posts}'">Go</button>`),
    );
    const page = `<form method=post action="${done}?ms=800"><button id=go>Go</button></form>`;
    expect([await web.valueAfter(page, [click("#go"), click("#go")], "document.title"), posts]).toEqual(["1", 1]);
  });

  test("a failed click names the cause", async () => {
    const page = `<button id=off disabled>A</button><button id=hid hidden>B</button><button id=deaf style="pointer-events:none">C</button>
      <button id=save-changes>Save changes</button><p style="position:relative"><button id=under>D</button><span class=veil style="position:absolute;inset:0">Busy</span>`;
    expect(
      await web.errorsOf(
        page,
        ["#off", "#hid", "#deaf", "#under", "#save-chnages"].map((selector) => click(selector)),
      ),
    ).toEqual(
      like(
        /is disabled/,
        /not visible/,
        /pointer-events/,
        /covered by span.veil \("Busy"\)/,
        /^selector_not_found.*Nearest: #save-changes/,
      ),
    );
  });

  test("hover opens a menu that stays open for the click, and dblclick is one double click", async () => {
    const page = `${COUNTED}<style>li button{display:none} li:hover button{display:block}</style><li>Menu${button()}</li><p ondblclick="clicks += 10">Row</p>`;
    expect(await web.valueAfter(page, [step("hover", "li"), click("#go"), step("dblclick", "p")], "clicks")).toBe(11);
  });

  test("drag carries native data to a zone far below, and leaves the mouse working", async () => {
    const page = `${COUNTED}<p id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>${block("red", 1500)}
      <div id=zone style="height:80px" ondragover="return false" ondrop="got = event.dataTransfer.getData('text')">Zone</div>${button()}`;
    expect(await web.valueAfter(page, [step("drag", "#card", { to: "#zone" }), click("#go")], "[got, clicks]")).toEqual(
      ["card", 1],
    );
  });

  test("drag moves what follows the pointer, to a point of the document", async () => {
    const page = `${block("red", 1500)}<p id=knob style="width:40px;user-select:none" onpointerdown="setPointerCapture(event.pointerId)"
      onpointerup="at = [event.pageX, event.pageY]">Knob</p>${block("red", 900)}`;
    expect(await web.valueAfter(page, [step("drag", "#knob", { to: { x: 300, y: 1600 } })], "at")).toEqual([300, 1600]);
  });

  test("scroll goes to an element, or to a position of the page or of a pane", async () => {
    const page = `<style>html{scroll-behavior:smooth}</style><div id=pane style="height:99px;overflow:auto">${block("red", 900)}</div>${block("red", 3000)}<p>End</p>`;
    expect(
      await web.valueAfter(
        page,
        [step("scroll", "#pane", { y: 50 }), step("scroll", undefined, { y: 400 })],
        "[pane.scrollTop, scrollY]",
      ),
    ).toEqual([50, 400]);
    expect(await web.valueAfter(page, [step("scroll", "text=End")], "scrollY > 2000")).toBe(true);
  });
});

describe("pages and tabs", { concurrent: true }, () => {
  test("steps follow a tab as it opens, and come back when it closes", async () => {
    const popup = web.other.page(
      `<button onclick="opener.postMessage('signed in', '*'); window.close()">Allow</button>`,
    );
    const page = `<button onclick="window.open('${popup}?ms=300')">Sign in</button><script>onmessage = (e) => (document.title = e.data)</script>`;
    expect(await web.valueAfter(page, [click("text=Sign in"), click("text=Allow")], "document.title")).toBe(
      "signed in",
    );
  });

  test("navigate, back and reload get past beforeunload, and report each address", async () => {
    const second = web.site.page("<title>Second</title>", { path: "/second" });
    const first = web.site.page("<input><script>onbeforeunload = (event) => event.preventDefault()</script>");
    const { step_results } = await web.sequence(first, [
      click("input"),
      { action: "navigate", url: "/second" },
      { action: "reload" },
      { action: "back" },
      { action: "back" },
    ]);
    expect(step_results.map(({ url }) => url)).toEqual([first, second, second, first, first]);
    expect([step_results[1].dialogs, step_results[4].error]).toMatchObject([
      [{ kind: "beforeunload", accepted: true }],
      expect.stringContaining("no earlier page"),
    ]);
  });

  test("a download is reported, also from a new tab, and the page stays", async () => {
    const file = web.site.route("/report", (_, response) =>
      response.writeHead(200, { "content-disposition": "attachment; filename=report.csv" }).end("a,b"),
    );
    const page = `<title>Here</title><a id=same href=${file}>Get</a> <a id=blank href=${file} target=_blank>Get</a>`;
    for (const selector of ["#same", "#blank"]) {
      const { step_results } = await web.sequence(page, [click(selector), evaluate("document.title")]);
      expect([step_results[0].downloads, step_results[1].result]).toEqual([
        [{ name: "report.csv", url: file, state: "done", size: 3, file: expect.any(Object) }],
        "Here",
      ]);
    }
  });

  test("steps after a failure are skipped, unless it was optional", async () => {
    const steps = [
      click("#a", { timeout: 0, optional: true }),
      step("wait_for", "p"),
      step("wait_for", "#b", { timeout: 100 }),
      evaluate("1"),
    ];
    const { step_results, steps_completed, outputs } = await web.sequence("<p>Hi", steps);
    expect([step_results.map(({ status }) => status).join(), steps_completed, outputs.map(({ name }) => name)]).toEqual(
      ["error,ok,error,skipped", 1, ["failure"]],
    );
  });

  test("evaluate takes a script in any usual shape", async () => {
    const scripts = {
      "1 + 1": 2,
      "const a = 2; a * 2": 4,
      "return 5": 5,
      "await Promise.resolve(6)": 6,
      "async () => 7": 7,
      "(() => 8)()": 8,
      "function () { return 9 }": 9,
      "() => document.title.trim()": "T",
      "() => String(1).concat(2).toString()": "12",
      "() => ['a'].join('').trim()": "a",
      "{ a: 1 }": { a: 1 },
      null: null,
      "document.querySelectorAll('b')": ["<b>x</b>"],
      "new Map([['k', 1n]])": { k: "1" },
      "fetch('/reply?body=[3]').then((r) => r.json())": [3],
    };
    const { step_results } = await web.sequence(
      "<title>T</title><b>x</b>",
      Object.keys(scripts).map((script) => evaluate(script)),
    );
    expect(step_results.map(({ result, error }) => error ?? result)).toEqual(Object.values(scripts));
  });

  test("a script that throws or never ends fails its step, and the page goes on", async () => {
    const scripts = ["nope()", "Promise.reject(new Error('late'))", "1 +", "new Promise(() => {})", "for (;;);"];
    expect(
      await web.errorsOf("<p>", [
        ...scripts.map((script) => evaluate(script, { timeout: 1000 })),
        evaluate("1", { timeout: 5000 }),
      ]),
    ).toEqual(like(/script_error.*nope/, /script_error.*late/, /SyntaxError/, /^timeout/, /^timeout/, /^ok$/));
  });
});
