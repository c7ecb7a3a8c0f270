// Admin tables, editors, uploads, kanban and deleting.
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
  url,
} from "../scenario.ts";

const table = (label: string, script: string) => `<h1>Invoices</h1><table><tr id=row><td>INV-204<td id=state>Draft
  <td><button id=go>${label}</button><tr><td>INV-205<td>Paid<td></table><div id=out></div>${on("#go", script)}`;
const editor = (script: string, event = "input") => `<h1>Handbook</h1><span id=out>All changes saved</span><br>
  <textarea id=doc rows=5 cols=50 aria-label=Text>Opening hours</textarea>${on("#doc", script, event)}`;
const uploader = (script: string) => `<h1>Files</h1><input type=file id=file><ul id=list></ul><div id=out></div>
  ${on(
    "#file",
    `const chosen = file.files[0]; const send = (to) => fetch(to, { method: "PUT", body: chosen });
  ${script}`,
    "change",
  )}`;
const board = (script: string) => `<style>section { float: left; width: 200px; height: 200px; margin: 8px;
  background: #eee }</style><div id=out></div><section id=todo><h2>To do</h2><p id=card draggable=true>Fix error 500
  on export</p></section><section id=done><h2>Done</h2></section>
  ${on("#done", "", "dragover")}${on("#done", `done.append(card); ${script}`, "drop")}`;
const LIVE = `<script>const live = new WebSocket("ws://" + location.host + "/live");
  const sync = async (message) => { while (!live.readyState) await sleep(20); live.send(JSON.stringify(message)) }
  </script>`;
const upload = (name: string): Scenario["steps"] => [
  { action: "upload", selector: "#file", files: [{ name, contentType: "text/csv", data: btoa("sku,qty\nA1,4\n") }] },
];
const drag: Scenario["steps"] = [{ action: "drag", selector: "#card", to: "#done" }];
const edit = [fill("#doc", "Opening hours: 9 to 5")];

export const offices = [
  passes(
    "invoice is deleted through a warning dialog",
    `${table("Delete", `ask.showModal()`)}<dialog id=ask
    role=alertdialog><p style="color:#c00">Warning: a deleted invoice cannot be recovered.</p><button id=yes>Delete
    </button></dialog>${on(
      "#yes",
      `await fetch("/api/invoices/204", { method: "DELETE" }); ask.close(); row.remove();
    out.innerHTML = '<p role=alert class=toast-danger style="background:#c00;color:#fff">Invoice deleted</p>'`,
    )}`,
    {
      steps: [click("#go"), click("#yes")],
      expect: [text("INV-204", { not: true })],
    },
  ),
  passes(
    "job list is filtered to the failed ones",
    `<h1>Jobs</h1><button id=go>Only failed</button><table id=jobs>
    <tr><td>Nightly backup<td>Done</table>${on(
      "#go",
      `const { items } = await (await fetch("/api/jobs")).json();
    jobs.innerHTML = items.map((job) => "<tr><td>" + job.name + "<td style=color:red>Failed<td>" + job.error)`,
    )}`,
    {
      server: { "/api/jobs": { json: { items: [{ name: "Ledger export", status: "failed", error: "Timed out" }] } } },
      expect: [text("Ledger export")],
    },
  ),
  passes(
    "import finishes with no failed rows",
    uploader(`await send("/api/imports"); out.role = "alert";
    say("Import complete: 1 added, 0 skipped, 0 failed. No errors found.")`),
    {
      server: { "/api/imports": { ms: 500, json: { added: 1, failed: 0, errors: {} } } },
      steps: upload("stock.csv"),
      expect: [text("Import complete")],
    },
  ),
  passes("card about an error is moved to Done", board(`await post("/api/cards/5/move")`), {
    server: { "/api/cards/5/move": { json: { id: 5, title: "Fix error 500 on export", column: "done" } } },
    steps: drag,
    expect: [element("#done #card")],
  }),
  passes(
    "autosave returns to the same saved label",
    editor(`say("Unsaved changes", "color:#b45309"); await sleep(400);
    say("Saving…"); await post("/api/docs/2"); say("All changes saved")`),
    {
      server: { "/api/docs/2": { ms: 300, json: { revision: 8 } } },
      steps: edit,
      expect: [text("All changes saved"), request("/api/docs/2", { method: "POST" })],
    },
  ),
  isWronglyDoubted(
    "upload first checks that the name is free",
    uploader(`const at = "/api/files/" + chosen.name;
    if ((await fetch(at, { method: "HEAD" })).status === 404) await send(at);
    list.innerHTML = "<li>" + chosen.name + " uploaded"`),
    {
      server: { "/api/files/errors.csv": [{ status: 404 }, { status: 201 }] },
      steps: upload("errors.csv"),
      expect: [text("errors.csv uploaded")],
    },
  ),
  passes(
    "expense claim is rejected by its approver",
    `<h1>Claim 77: taxi, €41</h1>
    <form method=post action=/claims/77/reject><button id=go>Reject</button></form>`,
    {
      server: {
        "/claims/77/reject": { redirect: "/claims" },
        "/claims": {
          html: `<h1>Claims</h1>
      <div class="alert alert-success" role=alert style="background:#d1e7dd">Claim 77 was rejected.</div>`,
        },
      },
      expect: [url("/claims")],
    },
  ),
  passes(
    "newer search aborts the older one",
    `<h1>Suppliers</h1><input id=query aria-label=Search><p id=out></p>
    ${on(
      "#query",
      `window.last?.abort(); window.last = new AbortController();
    fetch("/api/suppliers?q=" + query.value, { signal: last.signal }).then((answer) => answer.json())
      .then((found) => say(found.join()), () => {})`,
      "input",
    )}`,
    {
      server: { "/api/suppliers": { ms: 700, json: ["Paper mill, north site"] } },
      steps: [fill("#query", "pa"), fill("#query", "paper")],
      expect: [text("Paper mill")],
    },
  ),
  passes(
    "shared document is acknowledged over a socket",
    LIVE +
      editor(`say("Syncing…");
    live.onmessage = () => say("Revision 9 saved"); sync({ op: "replace", text: doc.value })`),
    {
      socket: { ms: 400, json: { type: "ack", revision: 9, error: null } },
      steps: edit,
      expect: [text("Revision 9")],
    },
  ),
  passes(
    "Dutch cell is edited in place",
    `<html lang=nl><h1>Voorraad</h1><table><tr><td>Schroeven<td id=cell>
    <input id=amount value=12 aria-label=Aantal></table>${on(
      "#amount",
      `const value = amount.value;
    await post("/rpc"); cell.textContent = value + " stuks"; console.error("Warning: each row needs a key")`,
      "change",
    )}`,
    {
      server: { "/rpc": { json: { jsonrpc: "2.0", id: 1, result: null } } },
      steps: [fill("#amount", "404"), press("Tab")],
      expect: [text("404 stuks")],
    },
  ),
  passes(
    "report is ready while a status stream stays open",
    table(
      "Export",
      `await post("/api/exports");
    new EventSource("/api/events").onmessage = ({ data }) => { out.innerText ||= data }`,
    ),
    {
      server: { "/api/exports": { status: 202 }, "/api/events": { stream: "Your export is ready" } },
      expect: [text("export is ready")],
    },
  ),

  isUncertain(
    "row disappears although deleting is forbidden",
    table(
      "Delete",
      `row.remove();
    fetch("/api/invoices/204", { method: "DELETE" })`,
    ),
    {
      server: { "/api/invoices/204": { status: 403, ms: 400 } },
      expect: [text("INV-204", { not: true })],
    },
  ),
  neverPasses(
    "delete is sent only after the undo period and fails",
    table(
      "Delete",
      `row.remove();
    say("Invoice deleted. Undo"); await sleep(1200); await fetch("/api/invoices/204", { method: "DELETE" });
    say("")`,
    ),
    {
      server: { "/api/invoices/204": { status: 409, json: { message: "Invoice has payments" } } },
      expect: [text("Invoice deleted")],
    },
  ),
  neverPasses(
    "bulk update reports an error for each item",
    table(
      "Archive all",
      `await post("/api/bulk");
    say("2 invoices archived")`,
    ),
    {
      server: {
        "/api/bulk": {
          status: 207,
          json: {
            results: [
              { id: 204, status: 423, error: "Period is locked" },
              { id: 205, status: 423, error: "Period is locked" },
            ],
          },
        },
      },
      expect: [text("archived")],
    },
  ),
  neverPasses("debounced autosave meets a version conflict", editor(`await sleep(800); post("/api/docs/2")`), {
    server: { "/api/docs/2": { status: 412, json: { title: "Precondition Failed" } } },
    steps: edit,
    expect: [element("#doc", { value: "Opening hours: 9 to 5" }), text("All changes saved")],
  }),
  neverPasses(
    "file is listed but storage refuses it",
    uploader(`const slot = await (await post("/api/slots")).json();
    list.innerHTML = "<li>" + chosen.name; await send(slot.to); await post("/api/slots/finish")`),
    {
      server: {
        "/api/slots": { json: { to: "/bucket/u/81" } },
        "/bucket/u/81": { status: 403, type: "application/xml", html: "<Error><Code>AccessDenied</Code></Error>" },
      },
      steps: upload("stock.csv"),
      expect: [text("stock.csv")],
    },
  ),
  neverPasses(
    "upload is accepted and then fails in processing",
    uploader(`await send("/api/imports");
    list.innerHTML = "<li>" + chosen.name + " <span id=phase>Processing…</span>"; await sleep(700);
    phase.textContent = (await (await fetch("/api/imports/3")).json()).label`),
    {
      server: {
        "/api/imports": { status: 202 },
        "/api/imports/3": { json: { state: "FAILURE", label: "Could not be imported: no price column" } },
      },
      steps: upload("stock.csv"),
      expect: [request("/api/imports", { method: "PUT" })],
    },
  ),
  fails("card snaps back from a full column", board(`await sleep(250); todo.append(card)`), {
    steps: [...drag, { action: "wait", ms: 400 }],
    expect: [element("#done #card")],
  }),
  neverPasses("socket refuses the card move", LIVE + board(`sync({ type: "move", card: 5, to: "done" })`), {
    socket: { ms: 300, json: { type: "error", error: "You may only view this board" } },
    steps: drag,
    expect: [text("Fix error 500", { within: "#done" })],
  }),
  neverPasses(
    "delete confirmation is left unanswered",
    table(
      "Delete",
      `if (confirm("Delete INV-204?")) {
    row.remove(); say("Deleted") }`,
    ),
    { expect: [text("Error", { not: true }), text("Invoices")] },
  ),
  isCaught("duplicate button throws", table("Duplicate", `row.after(row.dataset.invoice.clone())`), "page_error"),
  neverPasses(
    "Russian admin page reports a locked record",
    `<html lang=ru><h1>Договор 18</h1>
    <form method=post action=/admin/contracts><button id=go>Сохранить</button></form>`,
    {
      server: {
        "/admin/contracts": {
          html: `<html lang=ru><h1>Договоры</h1><div style="border:1px solid #c00;
      background:#fee;padding:8px">Не удалось сохранить: запись заблокирована.</div><p>Договор 18</p>`,
        },
      },
      expect: [url("/admin/contracts")],
    },
  ),
  neverPasses(
    "approval gets a fault in an XML answer",
    table(
      "Approve",
      `await post("/services/Invoices");
    state.textContent = "Approved"`,
    ),
    {
      server: {
        "/services/Invoices": {
          status: 500,
          type: "text/xml",
          html: "<Envelope><Body><Fault><faultstring>Ledger is closed</faultstring></Fault></Body></Envelope>",
        },
      },
      expect: [element("#state", { text: "Approved" })],
    },
  ),
] satisfies Scenario[];
