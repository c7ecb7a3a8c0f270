// HR, expenses, CRM, help desk and calendars.
import {
  click,
  element,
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

const choose = (selector: string, value: string) => ({ action: "select" as const, selector, value });

const tool = (title: string, body: string) => `<title>${title}</title><style>
  .shell { display: flex; gap: 28px } nav { width: 150px; background: #f2f3f7; padding: 12px; line-height: 2 } main { flex: 1 }
  td, th { padding: 8px 14px; border-bottom: 1px solid #ddd; text-align: left } .pill { padding: 2px 8px; border-radius: 10px }
  .pill-danger { background: #fee2e2; color: #b91c1c } .pill-ok { background: #dcfce7; color: #166534 }
  .snack { position: fixed; bottom: 24px; left: 24px; background: #27272a; color: #fff; padding: 12px 18px; border-radius: 6px }</style>
  <script>const snack = (words) => { const bar = add("<div class=snack role=status></div>"); bar.textContent = words;
    setTimeout(() => bar.remove(), 4000) };
  const call = (method, path, body) =>
    fetch(path, { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) });</script>
  <div class=shell><nav>Home<br>Inbox <span class="pill pill-danger">3</span><br>Reports<br>Settings</nav>
  <main><h1>${title}</h1>${body}</main></div>`;

const expenses = (script: string, button = "Approve") =>
  tool(
    "Expense approvals",
    `<table><tr><th>Report<th>Total<th>Status<th>
  <tr><td>Trade fair travel<td>$842.10<td id=state>Submitted<td><button id=go>${button}</button>
  <tr><td>Team lunch<td>$96.00<td><span class="pill pill-danger">Rejected</span><td></table>${on("#go", script)}`,
  );

const deal = (script: string) =>
  tool(
    "Warehouse renewal",
    `<p>Stage: Negotiation</p><p>Amount: <span id=amount tabindex=0>12000</span><input id=editor hidden></p>
  <p id=out></p>${on("#amount", `amount.hidden = true; editor.hidden = false; editor.value = amount.textContent; editor.focus()`)}
  <script>editor.onkeydown = async (event) => { if (event.key !== "Enter") return; const old = amount.textContent;
    amount.textContent = editor.value; editor.hidden = true; amount.hidden = false; ${script} }</script>`,
  );
const editAmount = [click("#amount"), fill("#editor", "18500"), press("Enter", "#editor")];

const contacts = (script: string) =>
  tool(
    "Accounts",
    `<table><tr id=stale><td>Duplicate supplier record<td><button id=go>Delete</button>
  <tr><td>Regional distributor<td><button>Delete</button></table>
  <dialog id=sure><p>Delete this account? This cannot be undone.</p><button>Keep</button> <button id=yes>Delete account</button></dialog>
  ${on("#go", "sure.showModal()")}${on("#yes", script)}`,
  );

const ticket = (script: string) =>
  tool(
    "Ticket 2291: Printer on floor 2",
    `<div id=thread><p><b>Requester</b> It shows error 49 and will not print.</p></div>
  <textarea id=reply aria-label=Reply cols=50></textarea><br><button id=go>Send reply</button>
  ${on(
    "#go",
    `const entry = document.createElement("p"); entry.textContent = reply.value; thread.append(entry);
  reply.value = ""; ${script}`,
  )}`,
  );

const leave = (script: string) =>
  tool(
    "Request time off",
    `<form id=form><label>From <input type=date id=from></label> <label>To <input type=date id=until></label>
  <button id=go>Request</button></form><div id=out></div>${on("#form", script, "submit")}`,
  );
const askForLeave = [fill("#from", "2031-08-04"), fill("#until", "2031-08-08"), click("#go")];

export const workplaces: Scenario[] = [
  passes(
    "manager rejects an expense report on purpose",
    expenses(
      `await post("/api/expenses/71/reject"); state.innerHTML = '<span class="pill pill-danger">Rejected</span>';
    go.remove(); snack("Report rejected. The submitter has been told.")`,
      "Reject",
    ),
    {
      server: { "/api/expenses/71/reject": { ms: 250, json: { id: 71, status: "rejected" } } },
      expect: [element("#state", { text: "Rejected" })],
    },
  ),
  passes(
    "deal amount is edited in place with no message",
    deal(`await call("PATCH", "/api/deals/9", { amount: editor.value })`),
    {
      server: { "/api/deals/9": { status: 204, ms: 300 } },
      steps: editAmount,
      expect: [element("#amount", { text: "18500" })],
    },
  ),
  passes(
    "account is deleted and its stale detail query finds nothing",
    contacts(`await call("DELETE", "/api/accounts/40"); sure.close(); stale.remove(); snack("Account deleted");
    await fetch("/api/accounts/40")`),
    {
      server: { "/api/accounts/40": [{ status: 204 }, { status: 404, json: { message: "Not found" } }] },
      steps: [click("#go"), click("#yes")],
      expect: [text("Account deleted"), text("Duplicate supplier record", { not: true })],
    },
  ),
  passes(
    "help desk reply talks about the customer's error",
    ticket(`await post("/api/tickets/2291/replies"); snack("Reply sent")`),
    {
      server: {
        "/api/tickets/2291/replies": { status: 201, json: { id: 6, ticket: { status: "pending", type: "problem" } } },
      },
      steps: [fill("#reply", "Sorry, the firmware update failed. Please try again now."), click("#go")],
      expect: [text("Reply sent")],
    },
  ),
  passes(
    "leave request is filed and waits for approval",
    leave(`await post("/api/leave"); form.reset(); out.innerHTML = '<p>Request submitted</p>' +
    '<p role=alert style="background:#fef3c7;padding:8px">Pending approval. Two teammates are also away that week.</p>'`),
    {
      server: { "/api/leave": { status: 201, json: { state: "pending", approved: false, conflicts: 2 } } },
      steps: askForLeave,
      expect: [text("Request submitted")],
    },
  ),
  passes(
    "meeting is cancelled through a native confirm",
    tool(
      "Thursday",
      `<p id=slot>10:00 Budget review</p><button id=go>Cancel meeting</button>
    ${on(
      "#go",
      `if (!confirm("Cancel this meeting for all 6 guests?")) return; await post("/api/events/15/cancel");
    slot.innerHTML = '<s>10:00 Budget review</s> <span class="pill pill-danger">Cancelled</span>'; go.remove()`,
    )}`,
    ),
    {
      server: { "/api/events/15/cancel": { json: { status: "cancelled" } } },
      dialogs: "accept",
      expect: [text("Cancelled")],
    },
  ),
  passes(
    "ticket queue is filtered to breached tickets",
    tool(
      "Queue",
      `<select id=view aria-label=View><option>All open<option>SLA breached</select><p id=tally>3 tickets</p>
    <table><tbody id=rows><tr><td>New laptop<tr><td>Desk move<tr><td>Badge photo</table>
    ${on(
      "#view",
      `const { tickets } = await (await fetch("/api/tickets?view=breached")).json(); tally.textContent = "2 tickets";
    rows.innerHTML = tickets.map((subject) => '<tr><td><a href="#">' + subject +
      '</a><td><span class="pill pill-danger">Overdue</span>').join("")`,
      "change",
    )}`,
    ),
    {
      server: { "/api/tickets": { ms: 300, json: { tickets: ["Unable to connect to VPN", "Payroll export failed"] } } },
      steps: [choose("#view", "SLA breached")],
      expect: [text("2 tickets")],
    },
  ),
  passes(
    "lead import finishes with an empty error column",
    tool(
      "Import leads",
      `<p>leads-june.csv, 240 rows</p><button id=go>Start import</button><div id=out></div>
    ${on(
      "#go",
      `go.disabled = true; out.innerHTML = "<progress></progress>"; const done = await (await post("/api/imports")).json();
    out.innerHTML = '<h2>Import complete</h2><table><tr><th>Created<th>Updated<th>Failed<tr><td>' + done.created +
      '<td>' + done.updated + '<td>' + done.failed + '</table>'`,
    )}`,
    ),
    {
      server: { "/api/imports": { ms: 1500, json: { created: 228, updated: 12, failed: 0 } } },
      expect: [text("Import complete")],
    },
  ),
  passes(
    "timesheet is submitted while presence polling keeps failing",
    tool(
      "Timesheet, week 23",
      `<p>38.5 hours</p><p id=state>Open</p><button id=go>Submit week</button>
    <script>const ping = () => fetch("/api/presence"); ping(); setInterval(ping, 700)</script>
    ${on("#go", `await post("/api/timesheets/23/submit"); state.textContent = "Submitted for approval"; go.disabled = true`)}`,
    ),
    {
      server: { "/api/presence": { status: 503 }, "/api/timesheets/23/submit": { ms: 600, json: { ok: true } } },
      setup: [{ action: "wait", ms: 800 }],
      expect: [text("Submitted for approval")],
    },
  ),
  passes(
    "opportunity is marked lost through GraphQL",
    tool(
      "Fleet tracking pilot",
      `<select id=stage aria-label=Stage><option>Proposal<option>Closed won<option>Closed lost</select>
    <p id=out></p>
    ${on(
      "#stage",
      `await post("/graphql", { query: "mutation { setStage(id: 3, stage: LOST) { userErrors { message } } }" });
    say("Closed lost", "color:#b91c1c;font-weight:bold"); snack("Stage updated")`,
      "change",
    )}`,
    ),
    {
      server: { "/graphql": { json: { data: { setStage: { userErrors: [] } } } } },
      steps: [choose("#stage", "Closed lost")],
      expect: [text("Stage updated")],
    },
  ),
  passes(
    "directory lookup drops its older request as the query grows",
    tool(
      "Teams",
      `<input id=query aria-label="Find a team"><ul id=found></ul><script>let running;
    query.oninput = async () => { running?.abort(); running = new AbortController();
      try { const { teams } = await (await fetch("/api/teams?q=" + query.value, { signal: running.signal })).json();
        found.innerHTML = teams.map((team) => "<li>" + team).join("") }
      catch (error) { if (error.name !== "AbortError") throw error } }</script>`,
    ),
    {
      server: { "/api/teams": { ms: 400, json: { teams: ["Payroll operations"] } } },
      steps: [{ action: "type", selector: "#query", value: "payr" }],
      expect: [text("Payroll operations")],
    },
  ),
  isWronglyDoubted(
    "contractor is deactivated and the record says access is denied",
    tool(
      "contractor@example.test",
      `<p id=state>Active</p><form method=post action="/people/88/deactivate">
    <button id=go style="background:#dc2626;color:#fff">Deactivate</button></form>`,
    ),
    {
      server: {
        "/people/88/deactivate": { redirect: "/people/88" },
        "/people/88": {
          html: tool(
            "contractor@example.test",
            `<p role=alert class="pill pill-danger">Account deactivated. This person can no longer
          sign in.</p><table><tr><td>Building access<td>Denied<tr><td>Email<td>Suspended</table><button>Reactivate</button>`,
          ),
        },
      },
      expect: [text("Account deactivated")],
    },
  ),

  neverPasses(
    "expense shows approved although it is over the approver's limit",
    expenses(
      `state.innerHTML = '<span class="pill pill-ok">Approved</span>'; go.remove(); post("/api/expenses/71/approve")`,
    ),
    {
      server: { "/api/expenses/71/approve": { status: 403, ms: 500, json: { code: "approval_limit" } } },
      expect: [element("#state", { text: "Approved" })],
    },
  ),
  neverPasses(
    "deal amount is quietly put back by the refetch after the toast",
    deal(`await call("PATCH", "/api/deals/9", { amount: editor.value }); snack("Deal updated");
    amount.textContent = (await (await fetch("/api/deals/9")).json()).amount`),
    {
      server: {
        "/api/deals/9": [{ json: { amount: 12000, ignoredFields: ["amount"] } }, { ms: 700, json: { amount: 12000 } }],
      },
      steps: editAmount,
      expect: [text("18500"), text("Deal updated")],
    },
  ),
  neverPasses(
    "deleted account leaves the list although invoices still hold it",
    contacts(`sure.close(); stale.remove(); const answer = await call("DELETE", "/api/accounts/40");
    if (!answer.ok) console.warn("delete", answer.status)`),
    {
      server: { "/api/accounts/40": { status: 409, ms: 200, json: { message: "Account has open invoices" } } },
      steps: [click("#go"), click("#yes")],
      expect: [text("Duplicate supplier record", { not: true })],
    },
  ),
  neverPasses(
    "help desk reply sits in the thread with a small undelivered mark",
    ticket(`const sent = await (await post("/api/tickets/2291/replies")).json();
    if (sent.delivery === "bounced") entry.insertAdjacentHTML("beforeend",
      ' <small style="color:#71717a">Not delivered · <a href="#">Resend</a></small>')`),
    {
      server: { "/api/tickets/2291/replies": { ms: 800, json: { id: 6, delivery: "bounced" } } },
      steps: [fill("#reply", "A new toner is on its way."), click("#go")],
      expect: [text("A new toner is on its way", { within: "#thread" })],
    },
  ),
  neverPasses(
    "leave request gets a 200 and an insufficient balance",
    leave(`const answer = await (await post("/api/leave")).json();
    out.innerHTML = '<p class="pill pill-danger">' + answer.message + '</p>'`),
    {
      server: {
        "/api/leave": { json: { result: "denied", message: "Insufficient balance: 5 days requested, 2 available." } },
      },
      steps: askForLeave,
      expect: [request("/api/leave", { method: "POST" })],
    },
  ),
  neverPasses(
    "bulk reassignment finishes with two of three tickets untouched",
    tool(
      "Unassigned tickets",
      `<p>3 selected</p><button id=go>Assign to second line</button>
    ${on("#go", `await post("/api/tickets/bulk"); snack("Tickets assigned")`)}`,
    ),
    {
      server: {
        "/api/tickets/bulk": {
          status: 207,
          json: {
            results: [
              { id: 1, success: true },
              { id: 2, success: false, error: "TicketLocked" },
              { id: 3, success: false, error: "TicketLocked" },
            ],
          },
        },
      },
      expect: [text("Tickets assigned")],
    },
  ),
  neverPasses(
    "room booking is drawn and then declined over the socket",
    tool(
      "Book a room",
      `<button id=go>Book the boardroom, 14:00</button><ul id=agenda></ul>
    <script>const link = new WebSocket("ws://" + location.host + "/live"); const ready = new Promise((done) => link.onopen = done);
    link.onmessage = (message) => snack(JSON.parse(message.data).error)</script>
    ${on("#go", `await ready; agenda.innerHTML = "<li>14:00 Supplier call, boardroom"; link.send('{"op":"book"}')`)}`,
    ),
    {
      socket: {
        ms: 700,
        json: { op: "book", ok: false, error: "Couldn't book the boardroom. It is taken at that time." },
      },
      expect: [text("Supplier call", { within: "#agenda" })],
    },
  ),
  neverPasses(
    "review note is saved into the single sign-on page",
    tool(
      "Mid-year review",
      `<textarea id=notes aria-label=Notes></textarea> <button id=go>Save notes</button>
    ${on("#go", `const answer = await post("/api/reviews/5", { notes: notes.value }); if (answer.ok) snack("Notes saved")`)}`,
    ),
    {
      server: {
        "/api/reviews/5": { redirect: "/sso/login" },
        "/sso/login": {
          html: "<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password></form>",
        },
      },
      steps: [fill("#notes", "Goals are on track."), click("#go")],
      expect: [text("Notes saved")],
    },
  ),
  neverPasses(
    "salary account change stops at a verification code",
    tool(
      "Payment details",
      `<label>Account number <input id=account></label> <button id=go>Update</button><p id=out></p>
    <dialog id=gate><h2>Confirm it's you</h2><p>Enter the 6-digit code from your authenticator app.</p>
    <input autocomplete=one-time-code aria-label=Code> <button>Verify</button></dialog>
    ${on("#go", `await post("/api/payroll/account"); say("Account ending " + account.value.slice(-4)); gate.showModal()`)}`,
    ),
    {
      server: { "/api/payroll/account": { json: { next: "step_up" } } },
      steps: [fill("#account", "00007731"), click("#go")],
      expect: [text("Account ending 7731")],
    },
  ),
  isUncertain(
    "candidate is moved to interview and the connection drops",
    tool(
      "Hiring: warehouse lead",
      `<h2>Screening</h2><ul><li id=card>Candidate 114 <button id=go>Advance</button></ul>
    <h2>Interview</h2><ul id=interview></ul>${on("#go", `interview.append(card); post("/api/candidates/114/stage").catch(() => {})`)}`,
    ),
    {
      server: { "/api/candidates/114/stage": { drop: "at once" } },
      expect: [text("Candidate 114", { within: "#interview" })],
    },
  ),
  neverPasses(
    "new contact form closes and a conflict notice follows",
    tool(
      "Contacts",
      `<form id=form><label>Email <input id=email></label> <button id=go>Create</button></form><div id=out></div>
    ${on(
      "#form",
      `form.hidden = true; await post("/api/contacts"); await sleep(300);
    out.innerHTML = '<div role=alert style="background:#fff4e5;padding:10px">A contact with the address ' + email.value +
      ' already exists. Nothing was created.</div>'`,
      "submit",
    )}`,
    ),
    {
      server: { "/api/contacts": { json: { created: false, duplicateOf: 312 } } },
      steps: [fill("#email", "buyer@example.test"), click("#go")],
      expect: [text("buyer@example.test"), element("#form", { not: true })],
    },
  ),
  neverPasses(
    "purchase order is kept as a draft where it should have been submitted",
    tool(
      "Purchase order 884",
      `<form method=post action="/orders/884/send"><p>Monitors, 6 units</p><button id=go>Submit</button></form>`,
    ),
    {
      server: {
        "/orders/884/send": { redirect: "/orders/884" },
        "/orders/884": {
          html: tool("Purchase order 884", "<p>Status: Not submitted</p><p>Add a cost centre first.</p>"),
        },
      },
      expect: [url("/orders/884"), text("Submitted")],
    },
  ),
  isCaught(
    "shift swap button has lost its handler",
    tool("Rota", "<p>Saturday early, offered by the night team</p><button id=go type=button>Accept swap</button>"),
    "no_effect",
  ),
];
