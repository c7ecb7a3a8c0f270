// Notes, boards, spreadsheets and form builders.
import {
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  on,
  passes,
  press,
  request,
  type Scenario,
  text,
} from "../scenario.ts";

type Steps = Scenario["steps"];
const note = (
  script: string,
  wait = 600,
) => `<header>Jotter <small id=sync>All changes saved</small></header><h1>Weekly plan</h1>
  <div id=editor contenteditable style="border:1px solid #ccc;min-height:80px">Order paper</div><div id=out></div>
  <script>let due; editor.oninput = () => { clearTimeout(due); due = setTimeout(async () => { ${script} }, ${wait}) }</script>`;
const write = [fill("#editor", "Book the meeting room")];
const board = (script: string) => `<style>section { width:200px; min-height:180px; background:#eee; padding:8px }
  article { background:#fff; padding:8px }</style><h1>Sprint 14</h1><div style="display:flex;gap:16px">
  <section id=todo><h2>To do</h2><article id=task draggable=true>Fix export error</article></section>
  <section id=done><h2>Done</h2></section></div><div id=out aria-live=assertive></div>
  <script>task.ondragstart = (e) => e.dataTransfer.setData("text/plain", "task"); done.ondragover = (e) => e.preventDefault()</script>
  ${on("#done", `done.append(task); ${script}`, "drop")}`;
const move: Steps = [{ action: "drag", selector: "#task", to: "#done" }];
const moved = [element("#done #task")];
const sheet = (script: string) => `<h1>Budget</h1><table border=1 cellpadding=6><tr><td>Travel<td id=cell>300
  <tr><td>Variance<td style="color:#c00">-45<tr><td>Last year<td>#N/A</table><div id=out></div>
  <script>cell.ondblclick = () => { cell.innerHTML = "<input id=entry aria-label=B1>"; entry.focus();
    entry.onkeydown = async (e) => { if (e.key !== "Enter") return; cell.textContent = entry.value; ${script} } }</script>`;
const edit: Steps = [{ action: "dblclick", selector: "#cell" }, fill("#entry", "450"), press("Enter")];
const edited = [text("450", { within: "#cell" })];
const share = (
  script: string,
) => `<h1>Share Roadmap</h1><input id=who type=email aria-label=Email><button id=go>Invite</button>
  <ul id=people><li>owner@example.test (Owner)</ul><div id=out></div>${on("#go", script)}`;
const invite = [fill("#who", "editor@example.test"), click("#go")];
const importer = (
  script: string,
) => `<h1>Import rows</h1><input id=csv type=file aria-label=File><button id=go>Import</button>
  <div id=out></div>${on("#go", script)}`;
const load: Steps = [
  {
    action: "upload",
    selector: "#csv",
    files: [{ name: "tasks.csv", contentType: "text/csv", data: btoa("task\npaint\nsand\nseal\n") }],
  },
  click("#go"),
];
const builder = (label: string, script: string) => `<header>Formwright</header><h1>Visitor survey</h1>
  <ol id=questions><li>How did you hear about us?</ol><button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const pages = (
  script: string,
) => `<h1>Notebook</h1><ul id=notes><li id=stale>Old agenda <button id=go>Delete</button><li>Packing list</ul>
  <div id=out></div>${on("#go", script)}`;

export const planners: Scenario[] = [
  isWronglyDoubted(
    "note autosaves and returns to its resting label",
    note(
      `sync.textContent = "Saving…"; await post("/api/notes/1");
    sync.textContent = "All changes saved"`,
      400,
    ),
    {
      server: { "/api/notes/1": { ms: 300, json: { revision: 12, conflict: false } } },
      steps: write,
      expect: [text("Book the meeting room"), text("All changes saved")],
    },
  ),
  passes(
    "incident note quotes an error message",
    note(`await post("/api/notes/2"); sync.textContent = "Saved just now"`),
    {
      steps: [fill("#editor", "Error: upload failed. Something went wrong at 09:10.")],
      expect: [text("Saved just now")],
    },
  ),
  isWronglyDoubted(
    "note is rebased after a version conflict",
    note(`sync.textContent = "Saving…"; let r = await post("/api/notes/3", { base: 4 });
    if (r.status === 409) r = await post("/api/notes/3", { base: (await r.json()).head });
    sync.textContent = r.ok ? "Saved just now" : "Not saved"`),
    {
      server: { "/api/notes/3": [{ status: 409, json: { head: 5 } }, { json: { head: 6 } }] },
      steps: write,
      expect: [text("Saved just now")],
    },
  ),
  passes(
    "bug card is dragged to done and announced",
    board(`await post("/api/cards/7/move"); say("Fix export error moved to Done")`),
    {
      server: { "/api/cards/7/move": { ms: 250, json: { id: 7, title: "Fix export error", list: "done" } } },
      steps: move,
      expect: moved,
    },
  ),
  passes(
    "budget cell is edited beside an old lookup gap",
    sheet(`await fetch("/api/cells/B1", { method: "PATCH", body: "450" })`),
    {
      server: { "/api/cells/B1": { json: { updatedCells: 1 } } },
      steps: edit,
      expect: edited,
    },
  ),
  passes(
    "outside editor is invited with a caution",
    share(`await post("/api/shares");
    people.innerHTML += "<li><img src=/avatars/unknown.png alt=''>" + who.value + " (Pending)"; who.value = "";
    say("Invitation sent. This person is not in your organisation and cannot see other boards.", "background:#fff4ce")`),
    {
      server: { "/api/shares": { status: 201, json: { state: "pending", external: true } } },
      steps: invite,
      expect: [text("editor@example.test", { within: "#people" })],
    },
  ),
  passes(
    "import summary counts no errors",
    importer(`say("Importing…"); await post("/api/imports", { csv: await csv.files[0].text() });
    out.innerHTML = "<h2>Import finished</h2><dl><dt>Added<dd>3<dt>Skipped<dd>0<dt style='color:#c00'>Errors<dd>0</dl>"`),
    {
      server: { "/api/imports": { ms: 900, json: { added: 3, skipped: 0, error_count: 0 } } },
      steps: load,
      expect: [text("Import finished")],
    },
  ),
  isWronglyDoubted(
    "required question is added with a preview of its message",
    builder(
      "Add email question",
      `await post("/api/forms/2/fields");
    questions.insertAdjacentHTML("beforeend", '<li>Your email <span style="color:red">*</span> <input type=email required>' +
      '<p><label>Error message <input value="Please enter a valid address"></label></p>')`,
    ),
    {
      expect: [element("#questions > li", { count: 2 })],
    },
  ),
  isWronglyDoubted(
    "survey is closed to new answers",
    builder(
      "Close form",
      `await post("/api/forms/2/close"); go.textContent = "Reopen form";
    say("This form is no longer accepting responses.", "background:#fce8e6;padding:8px")`,
    ),
    {
      server: { "/api/forms/2/close": { json: { accepting: false } } },
      expect: [element("#go", { text: "Reopen form" })],
    },
  ),
  passes(
    "note goes to the bin with an undo snackbar",
    pages(`stale.remove(); await fetch("/api/notes/9", { method: "DELETE" });
    const bar = add('<div role=alert style="position:fixed;bottom:8px;background:#333;color:#fff">Moved to bin ' +
      '<button>Undo</button></div>');
    setTimeout(() => bar.remove(), 2000)`),
    {
      server: { "/api/notes/9": { status: 204 } },
      expect: [text("Old agenda", { not: true }), text("Moved to bin")],
    },
  ),
  isWronglyDoubted(
    "checklist item is stored in the browser only",
    `<h1>Today</h1><form id=quick><input id=what aria-label=Task></form>
    <ul id=tasks><li>Water plants <small style="color:#d00">Overdue</small></ul>
    ${on("#quick", `localStorage.setItem("task", what.value); tasks.innerHTML += "<li>" + what.value; what.value = ""`, "submit")}`,
    {
      steps: [fill("#what", "Return the ladder"), press("Enter", "#what")],
      expect: [text("Return the ladder", { within: "#tasks" })],
    },
  ),
  passes(
    "board is duplicated while presence keeps streaming",
    `<h1 id=heading>Launch plan</h1><p><span id=viewers>1</span> viewing</p>
    <button id=go>Duplicate</button><script>new EventSource("/api/presence").onmessage = (e) => { viewers.textContent = e.data }</script>
    ${on(
      "#go",
      `await post("/api/boards/1/copy"); history.pushState({}, "", "/boards/2");
      heading.textContent = "Copy of Launch plan"`,
    )}`,
    {
      server: { "/api/presence": { stream: "2" }, "/api/boards/1/copy": { status: 201, ms: 600, json: { id: 2 } } },
      expect: [text("Copy of Launch plan")],
    },
  ),
  neverPasses("delayed autosave fails under an unchanged saved label", note(`await post("/api/notes/1")`, 1000), {
    server: { "/api/notes/1": { status: 500 } },
    steps: write,
    expect: [text("Book the meeting room"), text("All changes saved")],
  }),
  neverPasses(
    "typed note is met by a grey storage notice",
    note(`await post("/api/notes/1");
    sync.textContent = "Changes not saved. Your storage is full."; sync.style.color = "#666"`),
    {
      server: { "/api/notes/1": { json: { stored: false, quota: "exceeded" } } },
      steps: write,
      expect: [text("Book the meeting room")],
    },
  ),
  isUncertain("viewer drags a card that the server forbids", board(`await post("/api/cards/7/move")`), {
    server: { "/api/cards/7/move": { status: 403, json: { message: "Read-only member" } } },
    steps: move,
    expect: moved,
  }),
  neverPasses(
    "card slides back when the column is at its limit",
    board(`const r = await (await post("/api/cards/7/move")).json();
    document.getElementById(r.list).append(task)`),
    {
      server: { "/api/cards/7/move": { ms: 1100, json: { id: 7, list: "todo" } } },
      steps: move,
      expect: moved,
    },
  ),
  neverPasses("cell edit is refused inside a batch answer", sheet(`await post("/api/batch")`), {
    server: {
      "/api/batch": {
        json: { responses: [{ id: "1", status: 403, body: { error: { message: "Range is protected" } } }] },
      },
    },
    steps: edit,
    expect: edited,
  }),
  neverPasses(
    "cell edit is stranded when the sync socket drops",
    sheet(`wire.send("B1=450")`) +
      `<script>const wire = new WebSocket("ws://" + location.host + "/sync");
    wire.onclose = () => say("Connection lost. Trying to reconnect…", "background:#fff4ce")</script>`,
    {
      socket: { ms: 200, drop: "at once" },
      setup: [{ action: "wait", ms: 400 }],
      steps: edit,
      expect: edited,
    },
  ),
  neverPasses(
    "invitee appears only in an upgrade prompt",
    share(`await post("/api/shares/check");
    add("<dialog><h2>You have reached your guest limit</h2><p>Upgrade to invite " + who.value +
      ".</p><button>See plans</button></dialog>").showModal()`),
    {
      server: { "/api/shares/check": { json: { allowed: false, seats: 0 } } },
      steps: invite,
      expect: [text("editor@example.test")],
    },
  ),
  neverPasses(
    "import finishes with every row skipped",
    importer(`await post("/api/imports");
    out.innerHTML = "<h2>Import finished</h2><p>0 of 3 rows imported. 3 rows were skipped because the Due column is missing.</p>"`),
    {
      server: { "/api/imports": { ms: 500, json: { imported: 0, skipped: 3 } } },
      steps: load,
      expect: [text("Import finished")],
    },
  ),
  neverPasses(
    "import is accepted and its background job dies",
    importer(`await post("/api/imports"); say("tasks.csv uploaded");
    for (;;) { await sleep(400); if ((await (await fetch("/api/imports/5")).json()).status !== "queued") break }`),
    {
      server: {
        "/api/imports": { status: 202, json: { id: 5 } },
        "/api/imports/5": [{ json: { status: "queued" } }, { json: { status: "failed", reason: "Unknown encoding" } }],
      },
      steps: load,
      expect: [text("tasks.csv uploaded")],
    },
  ),
  neverPasses(
    "form publish returns a server warning page as 200",
    builder(
      "Publish",
      `if ((await post("/api/publish")).ok)
    say("Your form is live")`,
    ),
    {
      server: {
        "/api/publish": {
          type: "text/html",
          html: "<b>Fatal error</b>: Uncaught PDOException in /srv/forms/publish.php",
        },
      },
      expect: [text("Your form is live")],
    },
  ),
  neverPasses(
    "deleted note vanishes because the whole list crashed",
    pages(`notes.innerHTML = "";
    const selected = null; await fetch("/api/notes/" + selected.id, { method: "DELETE" })`),
    {
      expect: [text("Old agenda", { not: true })],
    },
  ),
  fails("cell edit is gone after a reload", sheet(`await post("/api/cells/B1")`), {
    steps: [...edit, { action: "wait", ms: 300 }, { action: "reload" }],
    expect: [request("/api/cells/B1"), element("#cell", { text: "450" })],
  }),
  isCaught("add question button has lost its handler", builder("Add question", ""), "no_effect"),
];
